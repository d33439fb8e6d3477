# Links the command with the static form of every library, the C library included.
set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
option(PROFVET_SHARED "Build the shared library" OFF)
# The map says whose code a program holds, and so whose notices go with it.
add_link_options(-static LINKER:--gc-sections LINKER:-Map=${PROJECT_BINARY_DIR}/$<TARGET_PROPERTY:NAME>.map)

# Which of these elfutils and libarchive need depends on how they were built. The linker takes nothing from the others.
foreach(name z zstd lzma bz2 nettle)
    find_library(PROFVET_${name}_LIBRARY ${name})
    if(PROFVET_${name}_LIBRARY)
        string(APPEND CMAKE_C_STANDARD_LIBRARIES " ${PROFVET_${name}_LIBRARY}")
    endif()
endforeach()
