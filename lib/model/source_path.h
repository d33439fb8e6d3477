/* The paths of source files. A binary may be read on another system than it was built on, so a path's own form says
 * whose rules it follows. */
#ifndef PV_MODEL_SOURCE_PATH_H
#define PV_MODEL_SOURCE_PATH_H

#include "core/arena.h"

bool pv_is_windows_absolute(pv_string path);
bool pv_is_absolute_path(pv_string path);

/* Joins the two, and removes . and x/.. without asking the file system. */
PV_MUST_USE bool pv_join_path(pv_string directory, pv_string name, pv_arena *arena, pv_string *path);

#endif
