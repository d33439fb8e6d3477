# Each FOLDER/test_NAME.c or FOLDER/test_NAME.py is the ctest entry FOLDER/NAME.
profvet_find_library(cmocka cmocka.h libcmocka-dev)
find_package(Threads REQUIRED)
# The system's Python has the system's pytest, which another python3 on PATH may lack.
find_program(PROFVET_PYTHON python3 HINTS $ENV{PROFVET_PYTHON_FOLDER} /usr/bin DOC "A Python that has pytest")

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(profvet_harness STATIC ${sources})
target_include_directories(profvet_harness PUBLIC . ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(profvet_harness PRIVATE PVT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(profvet_harness PUBLIC profvet_command profvet_generator dep::cmocka dep::z Threads::Threads)
target_compile_options(profvet_harness INTERFACE -Wno-unused-parameter) # cmocka passes its state to every test

# In a cross build the Python tests get a script that runs the command in the emulator. Beside it, as beside the
# command itself, they find the libraries.
set(command $<TARGET_FILE:profvet>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    set(command ${PROJECT_BINARY_DIR}/emulated/profvet)
    set(script emulated.in)
    if(WIN32)
        set(script wine.in)
    endif()
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
    foreach(program profvet profvet_without_elfutils profvet_without_libarchive)
        configure_file(support/${script} ${PROJECT_BINARY_DIR}/emulated/${program} @ONLY)
    endforeach()
    file(CREATE_LINK ../lib ${PROJECT_BINARY_DIR}/emulated/lib SYMBOLIC)
endif()

file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.py)
list(FILTER paths EXCLUDE REGEX "_(${other_systems})\\.(c|py)$")
if(PROFVET_SANITIZE OR CMAKE_CROSSCOMPILING)
    list(FILTER paths EXCLUDE REGEX "^install/") # they link this build's libraries into ordinary native programs
endif()
if(APPLE)
    message(STATUS "Left out: the tests api/allocation*, since Apple's linker has no --wrap")
    list(FILTER paths EXCLUDE REGEX "^api/test_allocation")
endif()
if(NOT TARGET fuzz-command) # fuzz/command/command.cmake has said why
    list(REMOVE_ITEM paths fuzz/test_targets.py)
endif()
foreach(path IN LISTS paths)
    string(REGEX REPLACE "/test_(.*)\\.(c|py)$" "/\\1" name ${path})
    if(path MATCHES "\\.c$")
        string(MAKE_C_IDENTIFIER test_${name} program)
        add_executable(${program} ${path})
        target_link_libraries(${program} PRIVATE profvet_harness)
        add_test(NAME ${name} COMMAND ${program})
    else()
        add_test(NAME ${name} COMMAND ${PROFVET_PYTHON} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/${path})
        # ctest hides the output of a test that passes, so a file with any skip is shown as skipped.
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                                                ENVIRONMENT "PROFVET=${command};PROFVET_SYSTEM=${CMAKE_SYSTEM_NAME}")
    endif()
    if(name MATCHES "^(toolchains|install)/")
        set_tests_properties(${name} PROPERTIES LABELS ${CMAKE_MATCH_1})
    elseif(name MATCHES "threads")
        set_tests_properties(${name} PROPERTIES LABELS threads)
    endif()
endforeach()

if(TARGET test_api_allocation)
    foreach(program test_api_allocation test_api_allocation_analysis)
        target_link_options(${program} PRIVATE
                            LINKER:--wrap=pv_arena_alloc_slowly,--wrap=pv_arena_zeroed,--wrap=pv_arena_copy)
    endforeach()
endif()
