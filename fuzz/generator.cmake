add_library(profvet_generator STATIC fuzz/generator.c fuzz/generator_instr.c fuzz/generator_memprof.c
                                     fuzz/generator_memprof_raw.c fuzz/generator_sample.c)
target_include_directories(profvet_generator PUBLIC fuzz PRIVATE lib)
target_link_libraries(profvet_generator PUBLIC profvet_command)

add_executable(profvet-generate fuzz/generator_main.c)
target_link_libraries(profvet-generate PRIVATE profvet_generator)
