# cpack runs this on the staged tree. It moves files to where Debian looks for them, and adds those that it requires.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/profvet)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

# A package points to Debian's copy of the Apache licence, and holds only what follows that.
file(READ ${doc}/LICENSE licence)
string(FIND "${licence}" "---- LLVM Exceptions" start)
string(SUBSTRING "${licence}" ${start} -1 exceptions)
file(WRITE ${doc}/copyright "Copyright the profvet project.

profvet is under the Apache License, version 2.0, with the exceptions below.
On Debian, that licence is in /usr/share/common-licenses/Apache-2.0.

${exceptions}")
file(REMOVE ${doc}/LICENSE)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "profvet (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Release ${CPACK_PACKAGE_VERSION}. The project's commits say what has changed.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(CHMOD ${doc}/copyright ${doc}/changelog PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
execute_process(COMMAND gzip -9 --no-name ${share}/man/man1/profvet.1 ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)
