option(PROFVET_SHARED "Build the shared library as well as the static one" ON)

profvet_find_library(z zlib.h zlib1g-dev)
if(WIN32)
    set(md5_library bcrypt)
elseif(NOT APPLE)
    profvet_find_library(md md5.h libmd-dev)
    set(md5_library dep::md)
endif()

profvet_sources(sources *.c)
add_library(profvet_objects OBJECT ${sources})
set_target_properties(profvet_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(profvet_objects PRIVATE include .)
# Pairing up the members of a cursor that was just written stalls the processor at every field.
target_compile_options(profvet_objects PRIVATE -fno-tree-slp-vectorize -fno-semantic-interposition)
target_link_libraries(profvet_objects PRIVATE dep::z ${md5_library})

function(profvet_add_library target kind)
    string(TOLOWER ${kind} name)
    add_library(${target} ${kind} $<TARGET_OBJECTS:profvet_objects>)
    add_library(profvet::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME profvet EXPORT_NAME ${name})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE dep::z ${md5_library})
endfunction()

profvet_add_library(profvet_library STATIC)
if(PROFVET_SHARED)
    set(export_list ${CMAKE_CURRENT_SOURCE_DIR}/profvet.map)
    profvet_add_library(profvet_shared SHARED)
    # The soname's number is not the project's: it stays for as long as older programs run.
    set_target_properties(profvet_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${export_list})
    # For a DLL, GNU's linker takes the list of exports from the same script.
    target_link_options(profvet_shared PRIVATE LINKER:--version-script=${export_list} LINKER:-Bsymbolic-functions)
endif()

if(PROFVET_SHARED AND BUILD_SHARED_LIBS)
    add_library(profvet::profvet ALIAS profvet_shared)
else()
    add_library(profvet::profvet ALIAS profvet_library)
endif()

if(PROFVET_TESTS)
    foreach(example build gate merge validate)
        add_executable(example-${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.c)
        target_link_libraries(example-${example} PRIVATE profvet::$<IF:$<BOOL:${PROFVET_SHARED}>,shared,static>)
    endforeach()
endif()
