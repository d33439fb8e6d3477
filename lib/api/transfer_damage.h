/* What a console or a copy in text mode does to a binary profile: other output before it, a hex dump in its place, or
 * translated line ends. A reader would blame the field that it stumbles on, so these are looked for first. The code is
 * in transfer_damage/, above the formats because it tests a guess by reading the file. */
#ifndef PV_API_TRANSFER_DAMAGE_H
#define PV_API_TRANSFER_DAMAGE_H

#include "api/format_table.h"

/* Reports such damage, if the bytes show it. `row` is the format that the file starts like, or NULL. */
bool pv_flag_transfer_damage(const pv_cur *file, const pv_format_row *row);

static inline bool pv_found_transfer_damage(const pv_context *ctx) {
    return ctx->finding_counts[PV_R_LEADING_DATA] || ctx->finding_counts[PV_R_SENT_AS_TEXT];
}

/* For salvage: moves `file` to the profile as it was sent, as far as that is certain, and gives its format or NULL.
 * If that profile is sound, this also ends salvage mode. */
const pv_format_row *pv_undo_transfer_damage(pv_cur *file);

#endif
