# No installed file holds the prefix, so --prefix works at install time and the tree can be moved afterwards.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(staged ${PROJECT_BINARY_DIR}/to-install)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/profvet)

install(TARGETS profvet_library EXPORT profvet INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET profvet_shared)
    install(TARGETS profvet_shared EXPORT profvet INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
install(DIRECTORY lib/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT profvet NAMESPACE profvet:: FILE profvet-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${staged}/profvet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/profvet-config.cmake ${staged}/profvet-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(WIN32)
    set(md5_flag -lbcrypt)
elseif(NOT APPLE)
    set(md5_flag -lmd)
endif()
configure_file(cmake/profvet.pc.in ${staged}/profvet.pc @ONLY)
install(FILES ${staged}/profvet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROFVET_COMMAND)
    return()
endif()

install(TARGETS profvet)
install(FILES docs/profvet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES docs/install.md TYPE DOC)
install(FILES completions/profvet.bash RENAME profvet DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completions/profvet.zsh RENAME _profvet DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# In a folder of its own, so that it takes the place of LLVM's tools only for those who ask.
file(RELATIVE_PATH command_from_link ${CMAKE_INSTALL_FULL_LIBEXECDIR}/profvet ${CMAKE_INSTALL_FULL_BINDIR}/profvet)
foreach(tool llvm-profdata llvm-cov)
    file(CREATE_LINK ${command_from_link} ${staged}/${tool} SYMBOLIC)
    install(FILES ${staged}/${tool} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/profvet)
endforeach()
