profvet_find_library(z zlib.h zlib1g-dev)
profvet_find_library(md md5.h libmd-dev)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(profvet_library STATIC ${sources})
set_target_properties(profvet_library PROPERTIES OUTPUT_NAME profvet)
target_include_directories(profvet_library PUBLIC include PRIVATE .)
# Pairing up the members of a cursor that was just written stalls the processor at every field.
target_compile_options(profvet_library PRIVATE -fno-tree-slp-vectorize)
target_link_libraries(profvet_library PRIVATE dep::z dep::md)
