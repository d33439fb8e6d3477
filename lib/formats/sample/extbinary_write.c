/* Writes extbinary, in the dialect of the release that is to read it. The section table at the file's start holds every
 * section's size, so the sections are built in memory first. */
#include "core/loss.h"
#include "core/zlib_stream.h"
#include "formats/sample/binary_parts_write.h"
#include "formats/sample/entry_points.h"

/* In the order of the section table. Only the split layout has the two flat sections, which hold the functions that
 * have no inlined callees. */
enum { SUMMARY, NAMES, CONTEXTS, OFFSETS, PROFILES, FLAT_OFFSETS, FLAT_PROFILES, SYMBOLS, METADATA, SECTION_COUNT };

static const uint64_t types[SECTION_COUNT] = {
    [SUMMARY] = PV_SECTION_SUMMARY,        [NAMES] = PV_SECTION_NAMES,       [CONTEXTS] = PV_SECTION_CONTEXTS,
    [OFFSETS] = PV_SECTION_OFFSETS,        [PROFILES] = PV_SECTION_PROFILES, [FLAT_OFFSETS] = PV_SECTION_OFFSETS,
    [FLAT_PROFILES] = PV_SECTION_PROFILES, [SYMBOLS] = PV_SECTION_SYMBOLS,   [METADATA] = PV_SECTION_METADATA,
};

/* The sections lie in the file in another order than in the table, as in LLVM's files. */
static const int whole_order[SECTION_COUNT] = {SUMMARY, NAMES,    CONTEXTS,      PROFILES,    SYMBOLS,
                                               OFFSETS, METADATA, FLAT_PROFILES, FLAT_OFFSETS};
static const int split_order[SECTION_COUNT] = {SUMMARY,       NAMES,        CONTEXTS, PROFILES, OFFSETS,
                                               FLAT_PROFILES, FLAT_OFFSETS, SYMBOLS,  METADATA};

typedef struct section {
    bool listed; /* it has a row in the section table, even if it is empty */
    uint64_t flags, offset;
    pv_out content;
} section;

typedef struct writer {
    pv_sample_plan plan;
    const pv_write_options *options;
    bool has_context_table; /* the dialect of 14 and later */
    bool context_strings;   /* contexts stand in the name table, after the names */
    bool attributes, split;
    section sections[SECTION_COUNT];
} writer;

static pv_out *open_section(writer *w, int index, uint64_t flags) {
    w->sections[index].listed = true;
    w->sections[index].flags = flags;
    return &w->sections[index].content;
}

static bool has_metadata(const writer *w) { return w->plan.view.flags.probes || w->attributes; }

/* The index by which the file refers to a function: into the name table, or into the context table. */
static uint64_t key_of(const writer *w, const pv_sample_function *function, size_t key_rank) {
    if (w->context_strings) return (uint64_t)w->plan.name_count + key_rank;
    return w->plan.view.flags.contexts ? key_rank : w->plan.ranks[function->body.name];
}

static void put_summary(writer *w) {
    const pv_sample_plan *plan = &w->plan;
    pv_sample_traits traits = plan->view.flags;
    uint64_t flags = 0;
    if ((traits.partial || w->options->partial) && plan->target.partial_flag) flags |= PV_SUMMARY_PARTIAL;
    if (traits.contexts && pv_release_has(w->options, PV_SINCE_CONTEXT_FLAG)) flags |= PV_SUMMARY_CONTEXTS;
    if (traits.fs_discriminators && plan->target.fs_flag) flags |= PV_SUMMARY_FS;
    if (traits.pre_inlined && plan->target.pre_inlined_flag) flags |= PV_SUMMARY_PRE_INLINED;
    if (pv_writes_vtables(plan)) flags |= PV_SUMMARY_VTABLES;
    pv_put_summary(plan, open_section(w, SUMMARY, flags));
}

static void put_names(writer *w) {
    const pv_sample_plan *plan = &w->plan;
    pv_name_encoding encoding = PV_NAMES_AS_TEXT;
    if (plan->hashed) encoding = pv_release_has(w->options, PV_SINCE_FIXED_MD5) ? PV_NAMES_AS_U64 : PV_NAMES_AS_ULEB;
    uint64_t flags = 0;
    if (plan->hashed) flags |= PV_NAMES_MD5;
    if (encoding == PV_NAMES_AS_U64) flags |= PV_NAMES_FIXED_SIZE;
    if (plan->census.unique_suffixes && plan->target.unique_flag) flags |= PV_NAMES_UNIQUE;

    pv_out *out = open_section(w, NAMES, flags);
    size_t strings = w->context_strings ? plan->function_count : 0;
    pv_put_name_table(plan, out, encoding, strings);
    for (size_t i = 0; i < strings; i++) {
        pv_put_key(out, &plan->view, pv_planned_by_key(plan, i));
        pv_put_char(out, '\0');
    }
}

static void put_frame(const pv_sample_plan *plan, pv_out *out, pv_frame frame) {
    pv_put_uleb(out, plan->ranks[frame.name]);
    pv_put_uleb_location(out, frame.location);
}

static void put_some_contexts(void *user, pv_sample_plan *plan, pv_out *out, size_t from, size_t to) {
    (void)user;
    for (size_t i = from; i < to; i++) {
        const pv_sample_function *function = pv_planned_by_key(plan, i);
        pv_put_uleb(out, (uint64_t)function->caller_count + 1);
        for (size_t k = 0; k < function->caller_count; k++) put_frame(plan, out, function->callers[k]);
        put_frame(plan, out, (pv_frame){.name = function->body.name});
    }
}

static void put_contexts(writer *w) {
    if (!w->has_context_table) return;
    pv_out *out = open_section(w, CONTEXTS, 0);
    bool contexts = w->plan.view.flags.contexts;
    /* Releases 10 to 13 skip this section if it is empty and refuse the file if not. They must refuse metadata of
     * this dialect, which they would misread. */
    if (!contexts && !has_metadata(w)) return;
    pv_put_uleb(out, contexts ? w->plan.function_count : 0);
    if (contexts) pv_put_planned(&w->plan, out, put_some_contexts, NULL);
}

static bool is_flat(const writer *w, const pv_sample_function *function) {
    return w->split && function->body.callee_count == 0;
}

/* One profiles section, while it is written. */
typedef struct profiles_section {
    const writer *w;
    bool flat;
    uint64_t *sizes;   /* of each function, in the order of writing; 0 for one that belongs in the other section */
    uint64_t *offsets; /* of each function, by key */
} profiles_section;

static void put_some_functions(void *user, pv_sample_plan *plan, pv_out *out, size_t from, size_t to) {
    const profiles_section *part = user;
    for (size_t i = from; i < to; i++) {
        const pv_sample_function *function = pv_planned_at(plan, i);
        size_t key_rank = plan->functions[i].key_rank;
        size_t start = out->size;
        if (is_flat(part->w, function) == part->flat)
            pv_put_function(plan, out, function, key_of(part->w, function, key_rank));
        part->sizes[i] = out->size - start;
    }
}

static void put_offsets(writer *w, const profiles_section *part) {
    const pv_sample_plan *plan = &w->plan;
    uint64_t count = 0;
    uint64_t offset = 0;
    for (size_t i = 0; i < plan->function_count; i++) {
        part->offsets[plan->functions[i].key_rank] = offset;
        offset += part->sizes[i];
        count += part->sizes[i] > 0;
    }

    uint64_t flags = part->flat ? PV_FLAG_FLAT : 0;
    if (plan->view.flags.contexts && w->has_context_table) flags |= PV_OFFSETS_ORDERED;
    pv_out *out = open_section(w, part->flat ? FLAT_OFFSETS : OFFSETS, flags);
    pv_put_uleb(out, count);
    for (size_t i = 0; i < plan->function_count; i++) {
        if (is_flat(w, plan->by_key[i]) != part->flat) continue;
        pv_put_uleb(out, key_of(w, plan->by_key[i], i));
        pv_put_uleb(out, part->offsets[i]);
    }
}

/* A profiles section, and the table of offsets into it. */
static void put_functions(writer *w, bool flat) {
    pv_out *out = open_section(w, flat ? FLAT_PROFILES : PROFILES, flat ? PV_FLAG_FLAT : 0);
    size_t count = w->plan.function_count;
    uint64_t *room = pv_arena_alloc(&w->plan.arena, count, 2 * sizeof *room);
    out->failed |= !room;
    if (out->failed) return;
    profiles_section part = {w, flat, room, room + count};
    pv_put_planned(&w->plan, out, put_some_functions, &part);
    if (!out->failed) put_offsets(w, &part);
}

static void put_symbols(writer *w) {
    pv_out *out = open_section(w, SYMBOLS, 0);
    for (size_t i = 0; i < w->plan.view.symbols.count; i++) {
        pv_put_string(out, w->plan.view.symbols.items[i]);
        pv_put_char(out, '\0');
    }
}

/* One slice of the metadata section, while it is written. */
typedef struct metadata_slice {
    const writer *w;
    pv_sample_plan *plan;
} metadata_slice;

static void put_body_metadata(void *user, pv_out *out, const pv_body *body, uint64_t key) {
    const metadata_slice *slice = user;
    pv_put_uleb(out, key);
    if (slice->plan->view.flags.probes) pv_put_uleb(out, body->checksum);
    if (slice->w->attributes) pv_put_uleb(out, body->attributes);
    if (slice->plan->target.callee_metadata) pv_put_callees(slice->plan, out, body, put_body_metadata, user);
}

static void put_some_metadata(void *user, pv_sample_plan *plan, pv_out *out, size_t from, size_t to) {
    metadata_slice slice = {user, plan};
    for (size_t i = from; i < to; i++) {
        const pv_sample_function *function = pv_planned_by_key(plan, i);
        put_body_metadata(&slice, out, &function->body, key_of(slice.w, function, i));
    }
}

static void put_metadata(writer *w) {
    if (!pv_release_has(w->options, PV_SINCE_PROBES)) return;
    uint64_t flags = 0;
    if (w->plan.view.flags.probes) flags |= PV_METADATA_CHECKSUMS;
    if (w->attributes) flags |= PV_METADATA_ATTRIBUTES;
    pv_out *out = open_section(w, METADATA, flags);
    if (has_metadata(w)) pv_put_planned(&w->plan, out, put_some_metadata, w);
}

static void compress(section *part) {
    part->flags |= PV_FLAG_COMPRESSED;
    if (part->content.size == 0 || part->content.failed) return;
    pv_out packed = pv_out_memory(part->content.ctx);
    pv_put_compressed(&packed, pv_out_content(&part->content));
    pv_out_free(&part->content);
    part->content = packed;
}

static void build_sections(writer *w) {
    put_summary(w);
    put_names(w);
    put_contexts(w);
    put_functions(w, false);
    if (w->split) put_functions(w, true);
    put_symbols(w);
    put_metadata(w);
    if (!w->options->compress && !w->plan.view.flags.compressed) return;
    for (int i = 0; i < SECTION_COUNT; i++) compress(&w->sections[i]);
}

static void put_section_table(writer *w, const int *file_order, pv_out *out) {
    uint64_t rows = 0;
    for (int i = 0; i < SECTION_COUNT; i++) rows += w->sections[i].listed;
    pv_put_u64(out, rows);

    uint64_t offset = pv_out_offset(out) + (rows * PV_SECTION_ROW_SIZE);
    for (int i = 0; i < SECTION_COUNT; i++) {
        section *part = &w->sections[file_order[i]];
        part->offset = offset;
        offset += part->content.size;
    }
    for (int i = 0; i < SECTION_COUNT; i++) {
        const section *part = &w->sections[i];
        if (!part->listed) continue;
        pv_put_u64(out, types[i]);
        pv_put_u64(out, part->flags);
        pv_put_u64(out, part->offset);
        pv_put_u64(out, part->content.size);
    }
}

static void put_file(writer *w, uint32_t version, pv_out *out) {
    const int *file_order = w->split ? split_order : whole_order;
    /* If any section failed, not even the header goes out. */
    for (int i = 0; i < SECTION_COUNT; i++) out->failed |= w->sections[i].content.failed;
    pv_put_string(out, PV_EXTBINARY_MAGIC);
    pv_put_uleb(out, version);
    put_section_table(w, file_order, out);
    for (int i = 0; i < SECTION_COUNT; i++) pv_put_out(out, &w->sections[file_order[i]].content);
}

static bool check_context_strings(const pv_sample_plan *plan) {
    if (plan->hashed && plan->function_count > 0)
        return pv_refuse(plan->ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                         "%s cannot hold contexts with MD5 names; write it for LLVM 14 or later, or with names",
                         plan->target_name);
    for (size_t i = 0; i < plan->name_count; i++) {
        const char *fault = pv_fault_in_frame(plan, &plan->names[i]);
        if (fault) return pv_refuse_name(plan, &plan->names[i].name, fault);
    }
    return true;
}

/* Whether to write the split layout. Says so if it was asked for and cannot be had. */
static bool choose_split(const writer *w) {
    const pv_sample_plan *plan = &w->plan;
    const char *lost = NULL;
    if (!pv_release_has(w->options, PV_SINCE_SPLIT_LAYOUT)) {
        lost = "the split layout";
    } else if (plan->view.flags.contexts) {
        /* A compiler may skip the flat part, and every context would be in it. */
        lost = "the split layout together with contexts";
    } else if (!w->has_context_table && has_metadata(w)) {
        /* A reader takes the split layout as a sign that the metadata covers inlined callees. Here it does not. */
        lost = "the split layout together with checksums or attributes";
    }
    if (!lost) return w->options->split_layout || plan->view.flags.split;
    if (w->options->split_layout) pv_lose_description(plan->ctx, plan->target_name, "%s", lost);
    return false;
}

static bool choose_layout(writer *w) {
    pv_sample_plan *plan = &w->plan;
    pv_sample_traits traits = plan->view.flags;
    w->context_strings = traits.contexts && !w->has_context_table;
    w->attributes = plan->target.attributes && (traits.contexts || traits.pre_inlined || plan->census.attributed > 0);
    w->split = choose_split(w);
    return w->context_strings ? check_context_strings(plan) : pv_check_table_names(plan);
}

static pv_sample_target target_for(const pv_sample *sample, const pv_write_options *options) {
    return (pv_sample_target){
        .format = "extbinary",
        .contexts = pv_release_has(options, PV_SINCE_CONTEXTS),
        .probes = pv_release_has(options, PV_SINCE_PROBES),
        .vtables = pv_release_has(options, PV_SINCE_VTABLES) && !options->drop_vtable_counts,
        .attributes = pv_release_has(options, PV_SINCE_ATTRIBUTES),
        .callee_metadata = pv_release_has(options, PV_SINCE_CALLEE_METADATA) && !sample->flags.contexts,
        .guids = pv_release_has(options, PV_SINCE_MD5),
        .guid_tables = pv_release_has(options, PV_SINCE_MD5),
        .hashes_names = options->use_md5,
        .totals = true,
        .symbols = true,
        .partial_flag = pv_release_has(options, PV_SINCE_PARTIAL_FLAG),
        .fs_flag = pv_release_has(options, PV_SINCE_FS_FLAG),
        .pre_inlined_flag = pv_release_has(options, PV_SINCE_CALLEE_METADATA),
        .unique_flag = pv_release_has(options, PV_SINCE_UNIQUE_FLAG),
    };
}

bool pv_sample_extbinary_write(const pv_sample *sample, const pv_write_options *options, pv_out *out) {
    uint32_t version;
    if (!pv_choose_sample_version(out->ctx, options, PV_NEWEST_EXTBINARY, &version) ||
        !pv_check_readers(out->ctx, options, "extbinary", PV_SINCE_EXTBINARY, PV_EVERY_LATER_RELEASE))
        return false;
    if (options->use_md5 && !pv_release_has(options, PV_SINCE_MD5))
        return pv_refuse(out->ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                         "LLVM %" PRIu32 " does not read MD5 names in extbinary; write compbinary for it",
                         options->llvm_release);
    writer w = {.options = options, .has_context_table = pv_release_has(options, PV_SINCE_CONTEXT_TABLE)};
    for (int i = 0; i < SECTION_COUNT; i++) w.sections[i].content = pv_out_memory(out->ctx);
    bool ok = pv_sample_plan_make(&w.plan, sample, options, target_for(sample, options)) && choose_layout(&w);
    if (ok) {
        build_sections(&w);
        put_file(&w, version, out);
    }
    for (int i = 0; i < SECTION_COUNT; i++) pv_out_free(&w.sections[i].content);
    pv_sample_plan_free(&w.plan);
    return ok;
}
