set(PROFVET_FUZZING_ENGINE "$ENV{LIB_FUZZING_ENGINE}" CACHE STRING
    "A library or flag that gives fuzz targets their main; without one they replay files")
option(PROFVET_FUZZ "Build the fuzz targets without the tests" OFF)
if(NOT PROFVET_TESTS AND NOT PROFVET_FUZZ AND NOT PROFVET_FUZZING_ENGINE)
    return()
endif()

# Coverage of the checks and of the mutator would only slow the search and mislead it.
function(leave_uncovered library)
    if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
        target_compile_options(${library} PRIVATE -fno-sanitize=fuzzer-no-link)
    endif()
endfunction()

# For the functions that a library takes over with PVF_WRAP.
function(wrap_calls library)
    list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
    target_link_options(${library} INTERFACE ${ARGN})
endfunction()

add_library(fuzz_support STATIC harness/binaries.c harness/content.c harness/dialects.c harness/properties.c
                                harness/session.c mutator/edits.c mutator/layer.c mutator/mutator.c
                                mutator/script.c)
target_include_directories(fuzz_support PUBLIC .)
target_link_libraries(fuzz_support PUBLIC profvet_command dep::z)
leave_uncovered(fuzz_support)

# A compiled file for each way to run a target. Both are built always, so that both are linted.
add_library(fuzz_replay OBJECT harness/replay.c)
add_library(fuzz_libfuzzer OBJECT mutator/libfuzzer.c)
add_library(fuzz_afl OBJECT mutator/afl.c)
foreach(library fuzz_replay fuzz_libfuzzer fuzz_afl)
    target_link_libraries(${library} PUBLIC fuzz_support)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    include(steps.cmake)
endif()
include(command/command.cmake)

if(CMAKE_POSITION_INDEPENDENT_CODE)
    add_library(profvet-mutator MODULE)
    target_link_libraries(profvet-mutator PRIVATE fuzz_afl)
    target_link_options(profvet-mutator PRIVATE -Wl,--exclude-libs,ALL)
    set_target_properties(profvet-mutator PROPERTIES PREFIX "")
endif()

set(format_raw PV_RAW)
set(format_indexed PV_INDEXED)
set(format_instr-text PV_INSTR_TEXT)
set(format_sample-text PV_SAMPLE_TEXT)
set(format_binary PV_SAMPLE_BINARY)
set(format_compact PV_SAMPLE_COMPACT)
set(format_extbinary PV_SAMPLE_EXTBINARY)
set(format_gcov PV_SAMPLE_GCOV)
set(corpus ${PROJECT_SOURCE_DIR}/corpus)

# Replays a target's seeds, its regression inputs and what campaigns have found.
function(add_replay_test name seeds)
    list(TRANSFORM seeds PREPEND ${corpus}/)
    if(EXISTS ${corpus}/regressions/${name})
        list(APPEND seeds ${corpus}/regressions/${name})
    endif()
    set(archive ${corpus}/fuzzed/${name}.zip)
    if(EXISTS ${archive})
        set(folder ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${archive})
        file(REMOVE_RECURSE ${folder})
        file(MAKE_DIRECTORY ${folder})
        execute_process(COMMAND ${CMAKE_COMMAND} -E tar xf ${archive} WORKING_DIRECTORY ${folder})
        list(APPEND seeds ${folder})
    endif()
    add_test(NAME fuzz/replay-${name} COMMAND fuzz-${name} ${seeds})
endfunction()

function(add_fuzz_target name source dictionary)
    if(name IN_LIST left_out)
        return()
    endif()
    add_executable(fuzz-${name} targets/${source}.c)
    target_link_libraries(fuzz-${name} PRIVATE ${parts_${name}})
    if(PROFVET_COUNT_STEPS)
        count_steps(fuzz-${name})
    endif()
    add_dependencies(fuzz-targets fuzz-${name})
    if(DEFINED format_${name})
        target_compile_definitions(fuzz-${name} PRIVATE FUZZED_FORMAT=${format_${name}})
    endif()
    if(NOT PROFVET_FUZZING_ENGINE)
        target_link_libraries(fuzz-${name} PRIVATE fuzz_replay)
        add_replay_test(${name} "${ARGN}")
        return()
    endif()
    separate_arguments(engine UNIX_COMMAND "${PROFVET_FUZZING_ENGINE}")
    target_link_libraries(fuzz-${name} PRIVATE fuzz_support ${engine})
    # fuzz/campaign links it again with each fault.
    set_target_properties(fuzz-${name} PROPERTIES C_LINKER_LAUNCHER
                          "${CMAKE_CURRENT_SOURCE_DIR}/driver/record-link;${CMAKE_CURRENT_BINARY_DIR}/fuzz-${name}.link")
    if(NOT name MATCHES "^(lists|demangle|dwarf|object|mapping)$") # the mutator is for profiles
        target_link_libraries(fuzz-${name} PRIVATE fuzz_libfuzzer)
    endif()
    if(CMAKE_CXX_COMPILER_LOADED)
        set_target_properties(fuzz-${name} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
endfunction()

# An engine that comes as a library may be written in C++.
if(PROFVET_FUZZING_ENGINE AND DEFINED ENV{CXX})
    enable_language(CXX)
endif()

add_custom_target(fuzz-targets)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS targets.txt)
file(STRINGS targets.txt rows REGEX "^[a-z]")
foreach(row IN LISTS rows)
    separate_arguments(row)
    add_fuzz_target(${row})
endforeach()

if(PROFVET_TESTS)
    add_executable(test_fuzz_mutator tests/test_mutator.c)
    target_link_libraries(test_fuzz_mutator PRIVATE fuzz_afl profvet_harness)
    add_test(NAME fuzz/mutator COMMAND test_fuzz_mutator)
endif()

# This target calls the demangler below its public face, to count steps.
target_include_directories(fuzz-demangle PRIVATE ${PROJECT_SOURCE_DIR}/lib)
