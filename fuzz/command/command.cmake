# What the targets `command` and `dwarf` need beyond the others. They take over calls to the GNU C library by name, and
# `command` judges output with jansson and expat.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ stdio.h PROFVET_HAS_GLIBC)
find_library(PROFVET_jansson_LIBRARY jansson)
find_library(PROFVET_expat_LIBRARY expat)
if(NOT PROFVET_HAS_GLIBC OR PROFVET_STATIC_COMMAND OR NOT PROFVET_jansson_LIBRARY OR NOT PROFVET_expat_LIBRARY)
    message(STATUS "The fuzz targets command and dwarf are left out: they need glibc, libjansson and libexpat")
    set(left_out command dwarf)
    return()
endif()
profvet_find_library(jansson jansson.h libjansson-dev)
profvet_find_library(expat expat.h libexpat1-dev)

add_library(fuzz_scratch OBJECT command/mapped_copy.c command/scratch.c)
target_link_libraries(fuzz_scratch PUBLIC fuzz_support)
wrap_calls(fuzz_scratch stat64 lstat64 access opendir mkdir unlink remove rename move_to_free_name linkat readlink realpath
           map_descriptor unmap_bytes)

add_library(fuzz_main OBJECT ${PROJECT_SOURCE_DIR}/convert/main.c)
target_compile_definitions(fuzz_main PRIVATE main=pvf_command_main)
target_compile_options(fuzz_main PRIVATE -Wno-missing-prototypes)
set_target_properties(fuzz_main PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # the linter sees main.c as the command has it
target_link_libraries(fuzz_main PUBLIC profvet_command)

add_library(fuzz_process OBJECT command/printed.c command/process.c command/script.c command/vocabulary.c)
target_link_libraries(fuzz_process PUBLIC fuzz_support dep::jansson dep::expat)
wrap_calls(fuzz_process guard_outputs ignore_ending_signals tune_allocator prepare_standard_streams is_terminal
           takes_escape_codes usable_processors usable_memory milliseconds fsync compile_expression parse_command_line
           pv_context_new)

leave_uncovered(fuzz_scratch)
leave_uncovered(fuzz_process)
set(parts_dwarf fuzz_scratch)
set(parts_command fuzz_scratch fuzz_process fuzz_main)
