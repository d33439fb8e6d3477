cmake_minimum_required(VERSION 3.16)
project(profvet VERSION 0.1.0 LANGUAGES C)

option(PROFVET_WERROR "Treat compiler warnings as errors" OFF)
option(PROFVET_TESTS "Build the tests (needs cmocka and pytest)" OFF)
set(PROFVET_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes -Werror=unused-result)
if(PROFVET_WERROR)
    add_compile_options(-Werror)
endif()
if(PROFVET_SANITIZE)
    add_compile_options(-fsanitize=${PROFVET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${PROFVET_SANITIZE})
endif()

# Defines the target dep::NAME, so that the build needs no pkg-config.
function(profvet_find_library name header debian_package)
    find_path(${name}_INCLUDE_DIR ${header})
    find_library(${name}_LIBRARY ${name})
    if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
        message(FATAL_ERROR "lib${name} was not found. On Debian or Ubuntu, install ${debian_package}.")
    endif()
    add_library(dep::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(dep::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                                  INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

enable_testing()
add_subdirectory(lib)
add_subdirectory(convert)
include(fuzz/generator.cmake)
add_subdirectory(fuzz)
if(PROFVET_TESTS)
    add_subdirectory(tests)
endif()
