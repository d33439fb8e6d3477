# find_package(profvet) defines profvet::static, profvet::shared if that library was built, and profvet::profvet, which
# is the shared library if there is one.
include("${CMAKE_CURRENT_LIST_DIR}/profvet-targets.cmake")

# Only the static library needs these, so one that is missing is left for the linker to report.
foreach(profvet_dependency z md)
    if(NOT TARGET dep::${profvet_dependency})
        find_library(PROFVET_${profvet_dependency}_LIBRARY ${profvet_dependency})
        add_library(dep::${profvet_dependency} INTERFACE IMPORTED)
        if(PROFVET_${profvet_dependency}_LIBRARY)
            target_link_libraries(dep::${profvet_dependency} INTERFACE "${PROFVET_${profvet_dependency}_LIBRARY}")
        else()
            target_link_libraries(dep::${profvet_dependency} INTERFACE ${profvet_dependency})
        endif()
    endif()
endforeach()
unset(profvet_dependency)

if(NOT TARGET profvet::profvet)
    add_library(profvet::profvet INTERFACE IMPORTED)
    if(TARGET profvet::shared)
        target_link_libraries(profvet::profvet INTERFACE profvet::shared)
    else()
        target_link_libraries(profvet::profvet INTERFACE profvet::static)
    endif()
endif()
