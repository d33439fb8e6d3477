/* What each LLVM release reads, and the flags that the three formats share. */
#ifndef PV_FORMATS_VERSIONS_LLVM_RELEASES_H
#define PV_FORMATS_VERSIONS_LLVM_RELEASES_H

#include "core/cur.h"

typedef struct pv_llvm_release {
    uint8_t number;
    uint8_t raw;     /* the only raw version that it reads */
    uint8_t indexed; /* it writes this, and reads up to this */
} pv_llvm_release;

/* `number` is PV_OLDEST_RELEASE to PV_NEWEST_RELEASE. */
const pv_llvm_release *pv_release_row(uint32_t number);

typedef struct pv_release_range {
    uint32_t first, last; /* PV_NO_RELEASE if none */
} pv_release_range;

pv_release_range pv_releases_of_raw(uint32_t version);
/* The releases that write this version; for one older than them all, the oldest release. */
pv_release_range pv_releases_of_indexed(uint32_t version);

typedef struct pv_flag_row {
    uint64_t bit;
    const char *name;
    const char *directive; /* in text; NULL if it has none */
    const char *comment;   /* the line that LLVM writes before the directive */
    uint8_t first_release;
    uint8_t first_text_release;
} pv_flag_row;

enum { PV_FLAG_ROWS = 9 };
/* In the order in which text gives them. */
extern const pv_flag_row pv_flag_rows[PV_FLAG_ROWS];

/* The flags that a release knows, in binary files or in text. */
uint64_t pv_flags_of_release(uint32_t release, bool text);

/* Reads the version word of a raw or indexed file. The caller checks the version, and then the flags. */
PV_MUST_USE bool pv_read_version_word(pv_cur *c, uint32_t *version, uint64_t *flags);
PV_MUST_USE bool pv_check_flags(pv_parse *ps, uint64_t flags, pv_place place);

#endif
