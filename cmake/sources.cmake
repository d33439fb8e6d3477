# Which source files a build takes. Their names say it, so a new file needs no edit here.
#   NAME_posix.c, NAME_linux.c, NAME_macos.c, NAME_windows.c   only on those systems
#   NAME_elsewhere.c                                           on every system but Linux
#   LIBRARY/*.c, without_LIBRARY.c                             only with, and only without, that optional library
if(WIN32)
    set(other_systems "posix|linux|macos")
elseif(APPLE)
    set(other_systems "linux|windows")
else()
    set(other_systems "macos|windows|elsewhere")
endif()

# Sets `result` to this system's files among those that match the patterns.
function(profvet_sources result)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    list(FILTER files EXCLUDE REGEX "_(${other_systems})\\.c$")
    set(${result} ${files} PARENT_SCOPE)
endfunction()

function(profvet_choose_sources list library is_present)
    if(is_present)
        list(FILTER ${list} EXCLUDE REGEX "(^|/)without_${library}\\.c$")
    else()
        list(FILTER ${list} EXCLUDE REGEX "(^|/)${library}/")
    endif()
    set(${list} ${${list}} PARENT_SCOPE)
endfunction()
