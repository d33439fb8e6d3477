profvet_find_library(jansson jansson.h libjansson-dev)
profvet_find_library(iberty libiberty/libiberty.h libiberty-dev)
profvet_find_library(inih ini.h libinih-dev)
profvet_find_library(elf gelf.h libelf-dev)

# All but main, so that tests and fuzz targets can link it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(profvet_command STATIC ${sources})
target_include_directories(profvet_command PUBLIC .)
target_link_libraries(profvet_command PUBLIC profvet_library dep::jansson dep::iberty dep::inih dep::elf dep::z)

find_package(Threads REQUIRED)
target_link_libraries(profvet_command PUBLIC Threads::Threads)

add_executable(profvet main.c)
target_link_libraries(profvet PRIVATE profvet_command)
set_target_properties(profvet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
