/* POSIX's strerror_r, and not glibc's. */
#undef _GNU_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the standard's name */

#include "os/file.h"

#include <string.h>

const char *pv_os_describe(int error, pv_os_reason *room) {
    return strerror_r(error, room->text, sizeof room->text) == 0 ? room->text : "unknown error";
}
