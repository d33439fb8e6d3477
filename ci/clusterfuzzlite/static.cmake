# Makes find_library take static libraries.
set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
