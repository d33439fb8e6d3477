/* Rust's two manglings, as "Symbol Mangling" in the rustc book gives them. Both are printed as they are read, without
 * hashes, and without a suffix such as ".llvm.123". */
#ifndef PV_DEMANGLE_RUST_H
#define PV_DEMANGLE_RUST_H

#include "demangle/attempt.h"

/* "_ZN...17h0123456789abcdefE" */
void pv_read_rust_legacy(attempt *run);
/* "_R..." */
void pv_read_rust_v0(attempt *run);

/* rust_unicode.c */
/* As UTF-8. Rejects what is no character. */
void pv_rust_emit_character(attempt *run, uint64_t character);
/* RFC 3492, with '_' for its '-'. */
void pv_rust_emit_punycode(attempt *run, pv_string encoded);

/* rust_const.c: the constants of the v0 mangling that hold no other constant, after their tags. */
void pv_read_rust_integer(attempt *run);
void pv_read_rust_bool(attempt *run);
void pv_read_rust_char(attempt *run);
void pv_read_rust_string(attempt *run);

#endif
