/* A sample profile, free of formats and dialects. */
#ifndef PV_MODEL_SAMPLE_H
#define PV_MODEL_SAMPLE_H

#include "core/out.h"
#include "core/prefetch.h"
#include "model/names.h"
#include "model/summary.h"

/* A line offset or probe number above a 32-bit discriminator, so that locations order as numbers. */
typedef uint64_t pv_location;

enum { PV_LAST_LINE = UINT16_MAX };

static inline pv_location pv_location_of(uint64_t line, uint64_t discriminator) { return line << 32 | discriminator; }
static inline uint32_t pv_line_of(pv_location location) { return (uint32_t)(location >> 32); }
static inline uint32_t pv_discriminator_of(pv_location location) { return (uint32_t)location; }

typedef struct pv_entry {
    pv_location location;
    uint64_t count;
    uint32_t name; /* 0 for a line */
    pv_entry_kind kind;
} pv_entry;

/* The samples of a function or of an inlined callee. The arrays are sorted by name id where all else is equal, so
 * whatever prints them orders those by name first. */
typedef struct pv_body {
    pv_location location; /* in the caller; 0 for an outermost function */
    uint64_t total, checksum;
    pv_entry *entries;       /* by location, kind and name, each once */
    struct pv_body *callees; /* by location and name, each once */
    uint32_t name, attributes;
    uint32_t entry_count, callee_count;
    uint32_t entry_room, callee_room;
} pv_body;

typedef struct pv_frame {
    pv_location location; /* of the call to the next frame */
    uint32_t name;
} pv_frame;

/* What tells outermost functions apart. Only a context-sensitive profile has callers, outermost first. */
typedef struct pv_sample_key {
    const pv_frame *callers;
    uint32_t caller_count;
    uint32_t name;
} pv_sample_key;

typedef struct pv_sample_function {
    pv_body body;
    uint64_t head;
    const pv_frame *callers;
    uint32_t caller_count;
} pv_sample_function;

typedef struct pv_sample_summary {
    uint64_t total, max_count, max_head, lines, functions;
    pv_cutoff *cutoffs;
    size_t cutoff_count;
} pv_sample_summary;

typedef struct pv_sample_traits {
    bool contexts, probes, pre_inlined, fs_discriminators, partial;
    bool unique_suffixes;   /* some name holds ".__uniq.", which a GUID does not show */
    bool compressed, split; /* how the input was laid out */
    uint8_t gcc_version;    /* the newest among the inputs of the gcov versions that only GCC reads, or 0 */
} pv_sample_traits;

typedef struct pv_sample {
    pv_arena arena;
    pv_names names; /* may hold names that no function uses */
    pv_sample_traits flags;
    PV_VEC(pv_sample_function) functions; /* in the order in which they were first met */
    pv_map by_key;
    PV_VEC(pv_string) symbols; /* the symbol list: sorted, each once */

    /* What a binary input said of itself. NULL for other inputs, and once the samples have changed. */
    const pv_sample_summary *stored_summary;
    const pv_section_info *sections;
    size_t section_count;
} pv_sample;

void pv_sample_init(pv_sample *sample, pv_context *ctx);
/* Leaves an empty profile. */
void pv_sample_free(pv_sample *sample);

static inline pv_context *pv_sample_context(const pv_sample *sample) { return sample->arena.ctx; }

/* ---- Looking ---- */

/* For people, such as "context-sensitive probe-based". A static string. */
const char *pv_sample_kind(const pv_sample *sample);
/* The sum of the functions' totals. It stops at 2^64-1. */
uint64_t pv_sample_total(const pv_sample *sample);
/* The largest count of a line, inlined ones included. */
uint64_t pv_largest_line(const pv_body *body);
/* Whether this is an MD5 profile: some name is known only by its GUID. */
bool pv_sample_has_guids(const pv_sample *sample);

static inline pv_sample_key pv_key_of(const pv_sample_function *function) {
    return (pv_sample_key){function->callers, function->caller_count, function->body.name};
}

/* The function's index, or PV_NO_ID. */
uint32_t pv_sample_find(const pv_sample *sample, pv_sample_key key);

/* For a key that will be looked up or added soon. */
void pv_sample_prefetch(const pv_sample *sample, pv_sample_key key);

PV_PREFETCHER pv_prefetch_body(const pv_body *body) {
    pv_prefetch_bytes(body->entries, body->entry_count * sizeof *body->entries);
    pv_prefetch_bytes(body->callees, body->callee_count * sizeof *body->callees);
}

PV_PREFETCHER pv_prefetch_callees(const pv_body *body) {
    for (size_t i = 0; i < body->callee_count; i++) pv_prefetch_body(&body->callees[i]);
}

/* For a walk through all functions in their own order, which has come to `index`. A callee's arrays lie before its
 * caller's, so the processor does not foresee such a walk by itself. */
PV_PREFETCHER pv_prefetch_functions_after(const pv_sample *sample, size_t index) {
    const size_t step = 4;
    size_t left = sample->functions.count - index;
    if (left > 2 * step) pv_prefetch_body(&sample->functions.items[index + (2 * step)].body);
    if (left > step) pv_prefetch_callees(&sample->functions.items[index + step].body);
}

/* All that a body holds at one location, inlined callees aside. */
typedef struct pv_sample_site {
    pv_location location;
    const pv_entry *line; /* NULL if there are only vtable types */
    const pv_entry *targets, *vtables;
    size_t target_count, vtable_count;
} pv_sample_site;

/* `*next` starts at 0. False after the last site. */
static inline bool pv_next_site(const pv_body *body, size_t *next, pv_sample_site *site) {
    if (*next == body->entry_count) return false;
    const pv_entry *entry = &body->entries[*next];
    const pv_entry *end = body->entries + body->entry_count;
    *site = (pv_sample_site){.location = entry->location};
    if (entry->kind == PV_ENTRY_LINE) site->line = entry++;
    for (site->targets = entry; entry < end && entry->kind == PV_ENTRY_TARGET; entry++) site->target_count++;
    for (site->vtables = entry; entry < end && entry->location == site->location; entry++) site->vtable_count++;
    *next = (size_t)(entry - body->entries);
    return true;
}

static inline size_t pv_line_count(const pv_body *body) {
    size_t count = 0;
    for (size_t i = 0; i < body->entry_count; i++) count += body->entries[i].kind == PV_ENTRY_LINE;
    return count;
}

/* How often a body was entered, going by its first location. `first_callees` is the sum of the estimates of the callees
 * that share the location of the first. */
uint64_t pv_entry_estimate(const pv_body *body, uint64_t first_callees);

/* ---- Names as text ---- */

/* True for a number as a GUID is printed: decimal, within 64 bits, with no leading zero. */
bool pv_parse_guid(pv_string text, uint64_t *guid);

typedef struct pv_guid_text {
    char digits[21];
} pv_guid_text;

/* The name's text, or else its GUID in decimal, kept in `room`. */
pv_string pv_spell_name(const pv_name *name, pv_guid_text *room);

void pv_put_name(pv_out *out, const pv_name *name);

static inline void pv_put_location(pv_out *out, pv_location location) {
    pv_put_decimal(out, pv_line_of(location));
    if (pv_discriminator_of(location) == 0) return;
    pv_put_char(out, '.');
    pv_put_decimal(out, pv_discriminator_of(location));
}

/* The function's name, or its context without the brackets. */
void pv_put_display_name(pv_out *out, const pv_sample *sample, const pv_sample_function *function);
/* How long that is, without spelling it. */
uint64_t pv_display_name_size(const pv_sample *sample, const pv_sample_function *function);
/* The display name, with a context in its brackets. */
void pv_put_key(pv_out *out, const pv_sample *sample, const pv_sample_function *function);

/* ---- Changing ---- */

PV_MUST_USE bool pv_sample_reserve(pv_sample *sample, uint64_t extra_functions);

/* Adds a function that the profile lacks. Its callers are copied; its body must already be in the profile's arena. */
PV_MUST_USE bool pv_sample_add(pv_sample *sample, pv_sample_function function);
/* The same for a function whose callers are in the profile's arena too. */
PV_MUST_USE bool pv_sample_append(pv_sample *sample, pv_sample_function function);

/* Removing takes two steps, so that indexes hold in between. Nothing but marking may come between them. */
static inline void pv_sample_mark_removed(pv_sample_function *function) { function->body.name = PV_NO_ID; }
void pv_sample_sweep(pv_sample *sample);

void pv_sample_forget_input(pv_sample *sample);

/* `keep` gets each display name, in which a GUID is decimal. */
PV_MUST_USE bool pv_sample_filter(pv_sample *sample, pv_keep_fn keep, void *user);

PV_MUST_USE bool pv_add_symbols(pv_sample *sample, const pv_string *symbols, size_t count);
void pv_clear_symbols(pv_sample *sample);

/* Gives each GUID that matches one of `names`, with or without its .llvm.N suffix, that name. */
PV_MUST_USE bool pv_name_guids(pv_sample *sample, const pv_string *names, size_t count);

#endif
