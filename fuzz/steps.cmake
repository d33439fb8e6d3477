# See harness/steps.h.
option(PROFVET_COUNT_STEPS "Make the fuzz targets count their work. No other program links in such a build" OFF)

add_library(fuzz_steps OBJECT harness/colliding_hashes.c harness/exact_vectors.c harness/steps.c)
target_include_directories(fuzz_steps PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(fuzz_steps PRIVATE -fno-sanitize=all)
target_link_libraries(fuzz_steps PUBLIC fuzz_support)
wrap_calls(fuzz_steps __sanitizer_cov_trace_pc memcpy memmove memset __asan_memcpy __asan_memmove __asan_memset strlen
           memchr pv_demangle_symbol pv_vec_grow pv_begin_trials pv_try_reading pv_may_write_lines gather_paths
           pv_cache_find)

function(count_steps program)
    target_compile_definitions(${program} PRIVATE LLVMFuzzerTestOneInput=pvf_counted_target)
    target_link_libraries(${program} PRIVATE fuzz_steps)
endfunction()

if(PROFVET_COUNT_STEPS)
    target_compile_options(profvet_objects PRIVATE -fsanitize-coverage=trace-pc)
    target_compile_options(profvet_command PRIVATE -fsanitize-coverage=trace-pc)
endif()

if(PROFVET_TESTS AND NOT PROFVET_FUZZING_ENGINE)
    add_executable(fuzz-slow tests/slow_target.c)
    target_compile_options(fuzz-slow PRIVATE -fsanitize-coverage=trace-pc)
    target_link_libraries(fuzz-slow PRIVATE fuzz_replay)
    count_steps(fuzz-slow)
endif()
