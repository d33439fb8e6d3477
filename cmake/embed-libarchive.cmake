# The shared libarchive has every format, so each run would load libxml2, ICU and libstdc++ with it. From the static one
# the linker takes only the readers that profvet calls. This points dep::archive at that one, where it can be linked.
option(PROFVET_EMBED_LIBARCHIVE "Link libarchive's static library if there is one, which starts faster" ON)
get_filename_component(folder ${PROFVET_archive_LIBRARY} DIRECTORY)
set(static_libarchive ${folder}/libarchive.a)
if(NOT PROFVET_EMBED_LIBARCHIVE OR NOT EXISTS ${static_libarchive})
    return()
endif()

# Which of these the readers need depends on how libarchive was built.
set(needed "")
foreach(name z lzma zstd bz2 nettle iconv)
    find_library(PROFVET_${name}_LIBRARY ${name})
    if(PROFVET_${name}_LIBRARY)
        list(APPEND needed ${PROFVET_${name}_LIBRARY})
    endif()
endforeach()

set(trial ${CMAKE_CURRENT_BINARY_DIR}/libarchive-trial)
file(WRITE ${trial}/main.c [[
#include <archive.h>
int main(void) {
    struct archive *reader = archive_read_new();
    return archive_read_support_format_zip_seekable(reader) | archive_read_support_filter_zstd(reader);
}
]])
try_compile(links ${trial} ${trial}/main.c LINK_LIBRARIES ${static_libarchive} ${needed}
            CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PROFVET_archive_INCLUDE_DIR})
if(links)
    set_target_properties(dep::archive PROPERTIES IMPORTED_LOCATION ${static_libarchive}
                                                  INTERFACE_LINK_LIBRARIES "${needed}")
else()
    message(STATUS "libarchive.a lacks a library that it needs, so profvet will load the shared one and start slower. "
                   "On Debian or Ubuntu, install liblzma-dev, libzstd-dev, libbz2-dev and nettle-dev.")
endif()
