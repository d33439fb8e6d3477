/* What the text reader and writer must agree on. */
#ifndef PV_FORMATS_INSTR_TEXT_SYNTAX_H
#define PV_FORMATS_INSTR_TEXT_SYNTAX_H

#include "core/str.h"

#define PV_HASH_COMMENT "# Func Hash:"
#define PV_EXTERNAL_SYMBOL "** External Symbol **"

enum { PV_FIRST_TEXT_BITMAP_RELEASE = 18, PV_FIRST_TEXT_VTABLE_RELEASE = 19 };

/* Swift's names start with '$' too, but go on with a letter. */
static inline bool pv_is_bitmap_size_line(pv_string line) {
    return pv_str_at(line, 0) == '$' && pv_str_is_digits(pv_str_trim(pv_str_drop(line, 1)));
}

/* LLVM takes a file for text only if this holds. */
static inline bool pv_starts_in_ascii(pv_string text) {
    for (size_t i = 0; i < 8 && i < text.size; i++) {
        int byte = pv_str_at(text, i);
        if (byte > '~' || (byte < ' ' && (byte < '\t' || byte > '\r'))) return false;
    }
    return true;
}

#endif
