option(PROFVET_ELFUTILS "Read DWARF debug info, through libdw" ON)
if(PROFVET_ELFUTILS)
    find_path(PROFVET_dw_INCLUDE_DIR elfutils/libdw.h)
    find_library(PROFVET_dw_LIBRARY dw)
    find_library(PROFVET_elf_LIBRARY elf)
    if(NOT PROFVET_dw_INCLUDE_DIR OR NOT PROFVET_dw_LIBRARY OR NOT PROFVET_elf_LIBRARY)
        message(WARNING "libelf or libdw was not found, so profvet will refuse to read debug info. "
                        "On Debian or Ubuntu, install libelf-dev and libdw-dev.")
        set(PROFVET_ELFUTILS OFF)
    endif()
endif()

option(PROFVET_LIBARCHIVE "Read compressed files and archives, through libarchive" ON)
if(PROFVET_LIBARCHIVE)
    find_path(PROFVET_archive_INCLUDE_DIR archive.h)
    find_library(PROFVET_archive_LIBRARY archive)
    if(NOT PROFVET_archive_INCLUDE_DIR OR NOT PROFVET_archive_LIBRARY)
        message(WARNING "libarchive was not found, so profvet will refuse compressed files and archives. "
                        "On Debian or Ubuntu, install libarchive-dev.")
        set(PROFVET_LIBARCHIVE OFF)
    endif()
endif()

# All but main, so that tests and fuzz targets can link it.
profvet_sources(sources *.c)
list(REMOVE_ITEM sources main.c)
profvet_choose_sources(sources elfutils ${PROFVET_ELFUTILS})
profvet_choose_sources(sources libarchive ${PROFVET_LIBARCHIVE})
add_library(profvet_command STATIC ${sources})
target_include_directories(profvet_command PUBLIC .)
target_link_libraries(profvet_command PUBLIC profvet_library dep::z)

if(PROFVET_ELFUTILS)
    profvet_find_library(elf gelf.h libelf-dev)
    profvet_find_library(dw elfutils/libdw.h libdw-dev)
    target_link_libraries(profvet_command PUBLIC dep::dw dep::elf dep::z)
endif()

if(PROFVET_LIBARCHIVE)
    profvet_find_library(archive archive.h libarchive-dev)
    include(${PROJECT_SOURCE_DIR}/cmake/embed-libarchive.cmake)
    target_link_libraries(profvet_command PUBLIC dep::archive dep::z)
endif()

find_package(Threads REQUIRED)
target_link_libraries(profvet_command PUBLIC Threads::Threads)

add_executable(profvet main.c)
target_link_libraries(profvet PRIVATE profvet_command)
set_target_properties(profvet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The command as a build without each optional library has it. A function that a stand-in lacks clashes with the real
# one.
if(PROFVET_TESTS)
    profvet_sources(stand_ins without_*.c)
    foreach(stand_in IN LISTS stand_ins)
        get_filename_component(name ${stand_in} NAME_WE)
        add_executable(profvet_${name} main.c ${stand_in})
        target_link_libraries(profvet_${name} PRIVATE profvet_command)
        set_target_properties(profvet_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    endforeach()
endif()
