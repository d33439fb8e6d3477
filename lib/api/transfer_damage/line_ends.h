/* Binary profiles whose line ends were translated. The proof is a trial read with the translation undone. */
#ifndef PV_API_TRANSFER_DAMAGE_LINE_ENDS_H
#define PV_API_TRANSFER_DAMAGE_LINE_ENDS_H

#include "api/format_table.h"

/* Reports a translation either way. A healthy file is nearly always cleared by its first LF and its size. */
bool pv_flag_translated_line_ends(const pv_cur *file, const pv_format_row *row);

/* True if each LF was given a CR, or two. `restored` lasts as long as the read. */
bool pv_without_added_crs(const pv_cur *file, const pv_format_row *row, pv_string *restored);

#endif
