# What the compiler and the linker need on systems other than Linux.
if(APPLE)
    add_compile_definitions(st_mtim=st_mtimespec) # POSIX's name for it
elseif(WIN32)
    add_compile_definitions(_WIN32_WINNT=0x0a00 WIN32_LEAN_AND_MEAN) # Windows 10
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
        # gcc spills 32-byte vectors as if the stack were aligned for them, which on Windows it is not (bug 54412).
        add_compile_options(-Wa,-muse-unaligned-vector-move)
    endif()
    add_link_options(LINKER:--stack,8388608) # the first thread's, as THREAD_STACK_SIZE
endif()
