# cpack runs this on the staged tree. It moves files to where Debian looks for them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/profvet/LICENSE ${share}/doc/profvet/copyright)
execute_process(COMMAND gzip -9 --no-name ${share}/man/man1/profvet.1 COMMAND_ERROR_IS_FATAL ANY)
