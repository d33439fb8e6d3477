#include "api/transfer_damage.h"

#include "api/transfer_damage/hex_dump.h"
#include "api/transfer_damage/line_ends.h"
#include "api/transfer_damage/trial_read.h"
#include "core/salvage.h"

/* A console log can by chance start like a text profile. Nearly all files that do are healthy, so only this many of
 * their bytes are searched. */
enum { REACH_FOR_A_DUMP = 1024, REACH_FOR_A_PROFILE = 1 << 20 };

/* A serial line adds a few stray bytes. A program or an archive that holds a magic number has far more. */
static bool is_console_output(pv_string bytes) {
    enum { STRAY_BYTES = 8, BYTES_FOR_ONE_MORE = 64 };
    size_t strays = 0;
    for (size_t i = 0; i < bytes.size; i++) strays += pv_str_at(bytes, i) < '\a';
    return strays <= STRAY_BYTES + (bytes.size / BYTES_FOR_ONE_MORE);
}

/* The size of the other output before a binary profile, or 0. Every binary format has a NUL, and no text has. */
static size_t leading_size(pv_string bytes) {
    size_t at = pv_str_has(bytes, '\0') ? pv_find_magic(bytes) : SIZE_MAX;
    return at != SIZE_MAX && is_console_output(pv_str_head(bytes, at)) ? at : 0;
}

bool pv_flag_transfer_damage(const pv_cur *file, const pv_format_row *row) {
    if (row && !row->is_text) return pv_flag_translated_line_ends(file, row);
    size_t leading = leading_size(pv_str_head(pv_unread(file), row ? REACH_FOR_A_PROFILE : SIZE_MAX));
    if (leading) {
        pv_flag(file->ps, PV_R_LEADING_DATA, pv_here(file),
                "%zu byte%s of other output before the profile, which starts at byte %zu; was it captured from a "
                "console?",
                leading, pv_plural(leading), leading);
        return true;
    }
    pv_hex_dump dump;
    if (!pv_find_hex_dump(file, row ? REACH_FOR_A_DUMP : SIZE_MAX, &dump)) return false;
    pv_flag(file->ps, PV_R_SENT_AS_TEXT, pv_line_place(&dump.lines),
            "a hex dump of a profile starts here, expected the bytes themselves; was it captured from a console?");
    return true;
}

static void reopen(pv_cur *file, pv_string bytes) {
    file->ps->file_size = bytes.size;
    *file = pv_cur_open(file->ps, bytes.data, bytes.size);
}

static bool decode_dump(pv_cur *file, pv_hex_dump dump) {
    pv_out out = pv_out_memory(file->ps->ctx);
    const char *bytes = pv_decode_hex_dump(dump, &out)
                            ? pv_arena_copy(&file->ps->scratch, pv_out_content(&out).data, out.size, 1)
                            : NULL;
    if (bytes) reopen(file, (pv_string){bytes, out.size});
    pv_out_free(&out);
    return bytes != NULL;
}

static const pv_format_row *take_profile_out(pv_cur *file) {
    const pv_format_row *row = pv_sniff_binary(file);
    size_t leading = row ? 0 : leading_size(pv_unread(file));
    pv_hex_dump dump;
    if (leading) {
        pv_dropped(file->ps, pv_here(file), "dropped %zu byte%s before the profile; later offsets count from its start",
                   leading, pv_plural(leading));
        reopen(file, pv_str_drop(pv_unread(file), leading));
        row = pv_sniff_binary(file);
    } else if (!row) {
        return pv_find_hex_dump(file, SIZE_MAX, &dump) && decode_dump(file, dump) ? pv_sniff_binary(file) : NULL;
    }
    pv_string restored;
    if (row && pv_without_added_crs(file, row, &restored)) reopen(file, restored);
    return row;
}

const pv_format_row *pv_undo_transfer_damage(pv_cur *file) {
    const pv_format_row *row = take_profile_out(file);
    if (!row || file->ps->ctx->status != PV_OK) return NULL;
    /* If the restored file is sound, read it normally: salvage would drop parts that only look damaged, such as zeros
     * at its end. */
    pv_trials trials = pv_begin_trials(file, row);
    if (pv_try_reading(&trials, pv_unread(file)) == PV_SOUND && !trials.found_error) file->ps->ctx->salvaging = false;
    return row;
}
