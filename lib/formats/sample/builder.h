/* Builds the model for every sample reader. A reader opens a function, adds its lines and callees in the order of the
 * file, and closes it. Only then does it reach the profile, so a fault never leaves half a function there. */
#ifndef PV_FORMATS_SAMPLE_BUILDER_H
#define PV_FORMATS_SAMPLE_BUILDER_H

#include "core/cur.h"
#include "model/sample_sum.h"

/* What each item takes from the work budget. A small compressed section can hold millions, so its size is no bound. */
enum { PV_FRAME_COST = 48, PV_ENTRY_COST = 64, PV_BODY_COST = 192, PV_NAME_COST = 256 };

typedef struct pv_open_body {
    pv_body body;
    size_t first_entry, first_callee;
    bool has_metadata, has_attributes; /* for the text reader */
} pv_open_body;

/* A second or later record of one function. They are added up together at the end, which takes one sort and not one
 * for each record. */
typedef struct pv_repeat {
    uint32_t function;
    uint64_t head;
    pv_body body;
    pv_place place;
} pv_repeat;

typedef struct pv_name_lookup {
    pv_map by_text;    /* spares a text profile the MD5 of a name each time it is used */
    pv_string unseen;  /* the text not yet searched for names; empty if there is no guessing */
    pv_name ahead[32]; /* guesses at the next names, hashed for `by_text` */
    size_t next, count;
} pv_name_lookup;

typedef struct pv_builder {
    pv_parse *ps;
    pv_sample *sample;
    pv_adder adder;
    uint64_t records;

    /* The function that is being read. `open` is the chain of bodies from it down to the current inlined callee.
     * `entries` and `callees` are stacks, in which each open body has its items above its caller's. */
    pv_sample_function function;
    pv_place place;
    bool callees_repeat;
    PV_VEC(pv_open_body) open;
    PV_VEC(pv_entry) entries;
    PV_VEC(pv_body) callees;
    PV_VEC(pv_frame) callers; /* of the last context parsed */
    bool callers_last;        /* those of each key are in the profile's arena, and need no copy */
    uint32_t spoken_of;       /* see pv_speak_of */
    pv_guid_text guid;

    size_t list_start;        /* in `entries`, of the targets or types of one line */
    PV_VEC(size_t) listed_at; /* for each name, where in `entries` it last stood in a long list */
    PV_VEC(pv_repeat) repeats;
    PV_VEC(uint32_t) doubted; /* functions that salvage will remove */
    pv_name_lookup lookup;
} pv_builder;

void pv_builder_init(pv_builder *b, pv_parse *ps, pv_sample *sample);
/* Adds up repeated functions. Until then the profile holds only the first record of each. */
PV_MUST_USE bool pv_builder_settle(pv_builder *b);
/* Settles and frees. `ok` is whether reading went well, and so is the result. */
PV_MUST_USE bool pv_builder_finish(pv_builder *b, bool ok);

/* A name from a table. Decimal text is a GUID. */
PV_MUST_USE bool pv_build_name(pv_builder *b, pv_string text, pv_place place, uint32_t *id);
/* Its two steps, for a reader that hashes many names at once in between. */
void pv_check_stored_name(pv_builder *b, pv_string text, pv_place place);
PV_MUST_USE bool pv_build_hashed_name(pv_builder *b, pv_name name, uint32_t *id);
/* pv_build_name for a name that is spelled out wherever it is used. */
PV_MUST_USE bool pv_build_spelled_name(pv_builder *b, pv_string text, pv_place place, uint32_t *id);

/* From now on, findings and `explain` name this function, or none for PV_NO_ID. */
static inline void pv_speak_of(pv_builder *b, uint32_t name) {
    b->ps->function = PV_NO_NAME;
    b->spoken_of = name;
}

/* Tells `explain` which name the field just read stands for. */
PV_COLD void pv_explain_name(pv_builder *b, uint32_t name);
/* Looks up an index that was just read at `place`, in a table of name ids. */
PV_MUST_USE bool pv_look_up_name(pv_builder *b, const uint32_t *table, uint64_t size, uint64_t index, pv_place place,
                                 uint32_t *name);

PV_COLD void pv_flag_large_count(pv_parse *ps, uint64_t count, const char *what, pv_place place);

/* The content check on a count. `what` reads like "head count". */
static inline void pv_check_count(pv_parse *ps, uint64_t count, const char *what, pv_place place) {
    if (PV_UNLIKELY(count > UINT64_C(1) << 56)) pv_flag_large_count(ps, count, what, place);
}

/* The key's callers must last until the function is closed. */
PV_MUST_USE bool pv_open_function(pv_builder *b, pv_sample_key key, bool is_context, uint64_t head, pv_place place);
PV_MUST_USE bool pv_open_callee(pv_builder *b, pv_location location, uint32_t name, pv_place place);
PV_MUST_USE bool pv_close_callee(pv_builder *b);
/* Closes any open callees too. `*index` is the function's; `*repeated` says whether it had come before. */
PV_MUST_USE bool pv_close_function(pv_builder *b, uint32_t *index, bool *repeated);
/* Forgets the function that is being read. */
static inline void pv_abandon_function(pv_builder *b) { b->open.count = b->entries.count = b->callees.count = 0; }
/* Marks a function for removal. It goes in pv_builder_finish, so that indexes stay valid until then. */
PV_MUST_USE static inline bool pv_doubt(pv_builder *b, uint32_t function) {
    return PV_PUSH(b->ps->ctx, &b->doubted, function);
}

static inline pv_open_body *pv_innermost(const pv_builder *b) { return &b->open.items[b->open.count - 1]; }

/* Starts a list of vtable types. A line starts the list of its targets itself. */
static inline void pv_start_list(pv_builder *b) { b->list_start = b->entries.count; }

PV_MUST_USE static inline bool pv_build_line(pv_builder *b, pv_location location, uint64_t count) {
    if (!PV_PUSH(b->ps->ctx, &b->entries, (pv_entry){.location = location, .count = count})) return false;
    pv_start_list(b);
    return true;
}

/* Adds a target or vtable type. If the list has it already, the count replaces the earlier one or adds to it. */
PV_MUST_USE bool pv_build_listed(pv_builder *b, pv_entry entry, bool replaces, pv_place place);

/* LINE[.DISCRIMINATOR], as text and context strings have it. */
PV_MUST_USE bool pv_parse_location(pv_parse *ps, pv_string text, pv_place place, pv_location *location);
/* "[main:3 @ f]". The callers last until the next context is parsed. */
PV_MUST_USE bool pv_parse_context(pv_builder *b, pv_string text, pv_place place, pv_sample_key *key);
/* Whether a name ends as a caller's frame does, in ":3" or ":3.1". */
bool pv_ends_in_location(pv_string name);

/* The content check on the stored summary, which stands at `place`. */
PV_MUST_USE bool pv_check_summary(pv_builder *b, bool callees_have_attributes, pv_place place);

#endif
