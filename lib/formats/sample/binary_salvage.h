/* What the binary readers do differently in salvage. */
#ifndef PV_FORMATS_SAMPLE_BINARY_SALVAGE_H
#define PV_FORMATS_SAMPLE_BINARY_SALVAGE_H

#include "core/salvage.h"
#include "formats/sample/binary_parts_read.h"

#define PV_LATER_FUNCTIONS "the function at this fault and those after it"

/* After a step that failed: whether to go on, having said that `what` ("the symbol list") is dropped. */
PV_MUST_USE bool pv_go_on_without(pv_builder *b, const char *what);

/* A crash or a full disk can leave zeros in place of a file's tail, and those read as names, lines and functions. In
 * salvage this is `c` without the zeros at its end; otherwise it is `c`. */
pv_cur pv_trusted_part(const pv_cur *c);
size_t pv_trailing_zeros(const pv_cur *c);

/* Takes the place of pv_read_offset_table. A damaged count of items makes a reader lose its place, and invent
 * functions before it meets a fault, so those that the table does not bear out are dropped. `table` is NULL if it is
 * lost. `complete` says whether the functions were read to their end with no fault. */
PV_MUST_USE bool pv_keep_confirmed(pv_part_reader *r, pv_cur *table, bool complete);

#endif
