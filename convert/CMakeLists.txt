option(PROFVET_ELFUTILS "Read ELF files and their debug info, through libelf and libdw" ON)
if(PROFVET_ELFUTILS)
    find_path(PROFVET_dw_INCLUDE_DIR elfutils/libdw.h)
    find_library(PROFVET_dw_LIBRARY dw)
    find_library(PROFVET_elf_LIBRARY elf)
    if(NOT PROFVET_dw_INCLUDE_DIR OR NOT PROFVET_dw_LIBRARY OR NOT PROFVET_elf_LIBRARY)
        message(WARNING "libelf or libdw was not found, so profvet will refuse every option that takes an ELF file. "
                        "On Debian or Ubuntu, install libelf-dev and libdw-dev.")
        set(PROFVET_ELFUTILS OFF)
    endif()
endif()

# All but main, so that tests and fuzz targets can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/convert/main\\.c$")
list(FILTER sources EXCLUDE REGEX "/elf/[^/]*$")
add_library(profvet_command STATIC ${sources} input/elf/common.c)
target_include_directories(profvet_command PUBLIC .)
target_link_libraries(profvet_command PUBLIC profvet_library dep::z)

if(PROFVET_ELFUTILS)
    profvet_find_library(elf gelf.h libelf-dev)
    profvet_find_library(dw elfutils/libdw.h libdw-dev)
    file(GLOB sources CONFIGURE_DEPENDS input/elf/*.c)
    list(FILTER sources EXCLUDE REGEX "/(common|without_elfutils)\\.c$")
    target_sources(profvet_command PRIVATE ${sources})
    target_link_libraries(profvet_command PUBLIC dep::dw dep::elf dep::z)
else()
    target_sources(profvet_command PRIVATE input/elf/without_elfutils.c)
endif()

find_package(Threads REQUIRED)
target_link_libraries(profvet_command PUBLIC Threads::Threads)

add_executable(profvet main.c)
target_link_libraries(profvet PRIVATE profvet_command)
set_target_properties(profvet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The command as a build without elfutils has it. A function that the stand-in lacks clashes with the real one.
if(PROFVET_TESTS)
    add_executable(profvet_without_elfutils main.c input/elf/without_elfutils.c)
    target_link_libraries(profvet_without_elfutils PRIVATE profvet_command)
    set_target_properties(profvet_without_elfutils PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
