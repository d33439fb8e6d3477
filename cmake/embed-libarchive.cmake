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
foreach(name z lzma zstd bz2 nettle iconv bcrypt)
    find_library(PROFVET_${name}_LIBRARY ${name})
    if(PROFVET_${name}_LIBRARY)
        list(APPEND needed ${PROFVET_${name}_LIBRARY})
    endif()
endforeach()

# The trial names every reader that the command's source does, so that both link or neither.
file(READ ${PROJECT_SOURCE_DIR}/convert/input/containers/libarchive/unpack.c source)
string(REGEX MATCHALL "archive_read_(support|open)_[a-z0-9_]+" functions "${source}")
list(JOIN functions ", (any_function)" functions)
set(trial ${CMAKE_CURRENT_BINARY_DIR}/libarchive-trial)
file(WRITE ${trial}/main.c "#include <archive.h>
typedef void (*any_function)(void);
any_function volatile used[] = {(any_function)${functions}};
int main(void) { return !used[0]; }
")
try_compile(PROFVET_STATIC_LIBARCHIVE_LINKS ${trial} ${trial}/main.c LINK_LIBRARIES ${static_libarchive} ${needed}
            CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PROFVET_archive_INCLUDE_DIR})
if(NOT PROFVET_STATIC_LIBARCHIVE_LINKS)
    message(STATUS "libarchive.a lacks a library that it needs, so profvet will load the shared one and start slower. "
                   "On Debian or Ubuntu, install liblzma-dev, libzstd-dev, libbz2-dev and nettle-dev.")
    return()
endif()
set_target_properties(dep::archive PROPERTIES IMPORTED_LOCATION ${static_libarchive} INTERFACE_LINK_LIBRARIES "${needed}")

# The command now holds libarchive's code, whose licence asks for its notice. These are Debian's and Homebrew's places.
find_file(PROFVET_LIBARCHIVE_NOTICE NAMES share/doc/libarchive-dev/copyright COPYING
          PATHS ${PROFVET_archive_INCLUDE_DIR}/.. NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(PROFVET_INSTALL AND PROFVET_LIBARCHIVE_NOTICE)
    include(GNUInstallDirs)
    get_filename_component(notice ${PROFVET_LIBARCHIVE_NOTICE} REALPATH)
    install(FILES ${notice} RENAME libarchive-notice TYPE DOC)
endif()
