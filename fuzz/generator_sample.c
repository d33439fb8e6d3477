/* Sample profiles. Each uses only features that its target holds, so writing it loses nothing. */
#include "generator_draft.h"

#include <stdlib.h>
#include <string.h>

typedef enum feature {
    CONTEXTS,
    PROBES,
    ATTRIBUTES,
    CALLEE_METADATA,
    VTABLES,
    FS_DISCRIMINATORS,
    SYMBOL_LIST,
    MD5,
    COMPRESSION,
    PARTIAL,
    SPLIT_LAYOUT,
    FEATURES
} feature;

enum { NEVER = 99, NAMES = 8, DEEPEST = 4, COUNT_BITS = 44, FIRST_CONTEXT_TABLE_RELEASE = 14 };

/* The first release whose text and whose extbinary hold each. The other formats hold none. */
static const struct feature_row {
    uint32_t text, extbinary;
    unsigned odds;
} features[FEATURES] = {
    [CONTEXTS] = {12, 12, 3},        [PROBES] = {12, 12, 3},          [ATTRIBUTES] = {13, 13, 3},
    [CALLEE_METADATA] = {14, 14, 1}, [VTABLES] = {22, 22, 3},         [FS_DISCRIMINATORS] = {NEVER, 14, 4},
    [SYMBOL_LIST] = {NEVER, 11, 3},  [MD5] = {NEVER, 11, 3},          [COMPRESSION] = {NEVER, 11, 3},
    [PARTIAL] = {NEVER, 11, 4},      [SPLIT_LAYOUT] = {NEVER, 20, 4},
};

typedef struct sample_draft {
    pvg_draft *draft;
    bool gcov;
    bool has[FEATURES];
    char names[NAMES][PVG_LONGEST_NAME];
} sample_draft;

static void choose_features(sample_draft *in) {
    const pvg_target *target = in->draft->target;
    bool *has = in->has;
    for (feature f = 0; f < FEATURES; f++)
        has[f] = target->release >= (target->format == PV_SAMPLE_TEXT ? features[f].text : features[f].extbinary) &&
                 pvg_one_in(in->draft, features[f].odds);
    has[ATTRIBUTES] &= has[CONTEXTS] || has[CALLEE_METADATA];
    has[MD5] &= !has[CONTEXTS] || target->release >= FIRST_CONTEXT_TABLE_RELEASE;
    has[SPLIT_LAYOUT] &= !has[CONTEXTS];

    pv_write_options *options = &in->draft->result->options;
    options->use_md5 = has[MD5];
    options->compress = has[COMPRESSION];
    options->partial = has[PARTIAL];
    options->split_layout = has[SPLIT_LAYOUT];
}

/* LLVM cuts a context's frames at a colon, and older files cannot flag a suffix that a GUID hides. */
static bool name_suits(const sample_draft *in, const char *name) {
    const pvg_target *target = in->draft->target;
    bool hashed = in->has[MD5] || target->format == PV_SAMPLE_COMPACT;
    return !(in->has[CONTEXTS] && strchr(name, ':')) && !(hashed && target->release < 13 && strstr(name, ".__uniq."));
}

/* The location is on a later line than `*line`, which it becomes. */
static void put_location(sample_draft *in, FILE *out, unsigned *line) {
    *line += pvg_between(in->draft, 1, pvg_one_in(in->draft, 8) ? 8000 : 3);
    fprintf(out, "%u", *line - 1);
    if (pvg_one_in(in->draft, 3)) fprintf(out, ".%" PRIu64, pvg_count(in->draft, in->gcov ? 16 : 32));
}

static void put_list(sample_draft *in, FILE *out, pv_entry_kind kind, unsigned count) {
    unsigned first = pvg_between(in->draft, 0, NAMES - 1);
    for (unsigned i = first; i < first + count; i++) {
        if (kind == PV_ENTRY_VTABLE) fprintf(out, " _ZTV6Shape%u", i);
        else fprintf(out, " %s", in->names[i % NAMES]);
        fprintf(out, ":%" PRIu64, pvg_count(in->draft, COUNT_BITS));
    }
    fputc('\n', out);
}

/* Returns the sum of the counts. */
static uint64_t put_lines(sample_draft *in, FILE *out, int depth) {
    pvg_draft *draft = in->draft;
    uint64_t sum = 0;
    unsigned line = 0;
    for (unsigned left = pvg_between(draft, 0, 4); left > 0; left--) {
        text_builder location;
        begin_text(&location);
        put_location(in, location.stream, &line);
        end_text(&location);
        uint64_t count = pvg_count(draft, COUNT_BITS);
        sum += count;
        fprintf(out, "%*s%s: %" PRIu64, depth, "", location.text, count);
        put_list(in, out, PV_ENTRY_TARGET, pvg_one_in(draft, 3) ? pvg_between(draft, 1, 3) : 0);
        if (in->has[VTABLES] && pvg_one_in(draft, 3)) {
            fprintf(out, "%*s%s: vtables", depth, "", location.text);
            put_list(in, out, PV_ENTRY_VTABLE, pvg_between(draft, 1, 3));
        }
        free(location.text);
    }
    return sum;
}

static void put_metadata(sample_draft *in, FILE *out, int depth) {
    if (depth > 1 && !in->has[CALLEE_METADATA]) return;
    if (in->has[PROBES]) fprintf(out, "%*s!CFGChecksum: %" PRIu64 "\n", depth, "", pvg_bits(in->draft) | 1);
    if (!in->has[ATTRIBUTES]) return;
    /* Outside contexts, attributes are kept only in a pre-inlined profile, which PV_SHOULD_BE_INLINED makes it. */
    unsigned attributes = pvg_between(in->draft, 0, in->has[CALLEE_METADATA] ? 7 : 1);
    if (attributes)
        fprintf(out, "%*s!Attributes: %u\n", depth, "", attributes | (in->has[CONTEXTS] ? 0 : PV_SHOULD_BE_INLINED));
}

static uint64_t draft_body(sample_draft *in, text_builder *body, int depth);

/* Returns the sum of their totals. */
static uint64_t put_callees(sample_draft *in, FILE *out, int depth) {
    uint64_t sum = 0;
    unsigned line = 0;
    unsigned first = pvg_between(in->draft, 0, NAMES - 1);
    bool same_place = pvg_one_in(in->draft, 4);
    for (unsigned left = pvg_between(in->draft, 1, 3); left > 0; left--) {
        text_builder body;
        uint64_t total = draft_body(in, &body, depth + 1);
        fprintf(out, "%*s", depth, "");
        if (same_place) fputc('1', out);
        else put_location(in, out, &line);
        fprintf(out, ": %s:%" PRIu64 "\n%s", in->names[(first + left) % NAMES], total, body.text);
        free(body.text);
        sum += total;
    }
    return sum;
}

/* Returns the total, which the line before the body needs. Only gcov has to have the sum of the parts. */
static uint64_t draft_body(sample_draft *in, text_builder *body, int depth) {
    begin_text(body);
    uint64_t total = put_lines(in, body->stream, depth);
    if (!in->has[CONTEXTS] && depth < DEEPEST && pvg_one_in(in->draft, 2U + (unsigned)depth))
        total += put_callees(in, body->stream, depth);
    put_metadata(in, body->stream, depth);
    end_text(body);
    return in->gcov ? total : total + pvg_count(in->draft, COUNT_BITS);
}

/* A context starts with the function's own name, which keeps contexts distinct while they share last frames. */
static void put_key(sample_draft *in, FILE *out, unsigned function) {
    fprintf(out, "%s%s", in->has[CONTEXTS] ? "[" : "", in->names[function]);
    if (!in->has[CONTEXTS]) return;
    unsigned line = 0;
    for (unsigned left = pvg_between(in->draft, 0, DEEPEST); left > 0; left--) {
        fputc(':', out);
        put_location(in, out, &line);
        fprintf(out, " @ %s", in->names[pvg_between(in->draft, 0, NAMES - 1)]);
    }
    fputc(']', out);
}

static void draft_text(sample_draft *in, text_builder *text) {
    begin_text(text);
    fputs("# A generated profile\n", text->stream);
    for (unsigned function = pvg_between(in->draft, 0, NAMES - 1); function < NAMES; function++) {
        text_builder body;
        uint64_t total = draft_body(in, &body, 1);
        put_key(in, text->stream, function);
        fprintf(text->stream, ":%" PRIu64 ":%" PRIu64 "\n%s", total, pvg_count(in->draft, COUNT_BITS), body.text);
        free(body.text);
    }
    end_text(text);
}

static pv_status add_what_text_lacks(sample_draft *in, pv_profile *profile) {
    pv_string symbols[NAMES];
    for (size_t i = 0; i < NAMES; i++) symbols[i] = (pv_string){in->names[i], strlen(in->names[i])};
    pv_status status = in->has[FS_DISCRIMINATORS] ? pv_sample_mark_flow_sensitive(profile) : PV_OK;
    if (status != PV_OK || !in->has[SYMBOL_LIST]) return status;
    return pv_sample_add_symbols(profile, symbols, pvg_between(in->draft, 1, NAMES));
}

pv_status pvg_generate_sample(pvg_draft *draft) {
    sample_draft in = {.draft = draft, .gcov = draft->target->format == PV_SAMPLE_GCOV};
    choose_features(&in);
    for (unsigned i = 0; i < NAMES; i++) {
        do pvg_name(draft, i, in.names[i]);
        while (!name_suits(&in, in.names[i]));
    }
    text_builder text;
    draft_text(&in, &text);
    pv_status status = pvg_read(draft, &text, &draft->result->content);
    if (status == PV_OK) status = add_what_text_lacks(&in, draft->result->content);
    if (status == PV_OK && draft->target->format == PV_SAMPLE_TEXT && pvg_one_in(draft, 2)) pvg_save_text(draft, &text);
    else if (status == PV_OK) status = pvg_write(draft, draft->result->content);
    free(text.text);
    return status;
}
