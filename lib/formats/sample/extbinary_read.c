/* Reads extbinary sample profiles of every LLVM release. Each section is read after those that it refers to. */
#include "formats/sample/binary_salvage.h"
#include "formats/sample/entry_points.h"
#include "formats/sample/extbinary_metadata.h"
#include "formats/sample/extbinary_section_table.h"

typedef struct reader {
    pv_part_reader parts;
    pv_parse *ps;
    pv_sample *sample;
    pv_ext_table table;
    pv_metadata_layout metadata;
} reader;

bool pv_sample_extbinary_sniff(const pv_cur *file) { return pv_starts_with_magic(file, PV_EXTBINARY_MAGIC); }

/* If the file uses the feature `what`, records that only `release` and later ones can read it. */
static void since(reader *r, bool used, uint32_t release, const pv_ext_section *section, const char *what) {
    if (used) pv_read_only_by(r->ps, release, PV_EVERY_LATER_RELEASE, section->place, "%s", what);
}

static void check_release(reader *r) {
    const pv_ext_table *table = &r->table;
    const pv_ext_section *metadata = &table->metadata;
    since(r, r->parts.vtables, PV_SINCE_VTABLES, &table->summary, "vtable counts");
    since(r, table->contexts.row.size > 0, PV_SINCE_CONTEXT_TABLE, &table->contexts, "a context table section");
    since(r, r->sample->flags.fs_discriminators, PV_SINCE_FS_FLAG, &table->summary, "flow-sensitive discriminators");
    if (metadata->row.size > 0) {
        since(r, r->metadata.callees, PV_SINCE_CALLEE_METADATA, metadata, "metadata with inlined callees");
        since(r, r->metadata.attributes, PV_SINCE_ATTRIBUTES, metadata, "attributes");
        if (!r->metadata.callees && !r->sample->flags.contexts)
            pv_read_only_by(r->ps, PV_SINCE_PROBES, PV_SINCE_CALLEE_METADATA - 1, metadata->place,
                            "metadata without inlined callees");
    }
    since(r, (table->names.row.flags & PV_NAMES_FIXED_SIZE) != 0, PV_SINCE_FIXED_MD5, &table->names, "8-byte GUIDs");
    since(r, table->profile_sections > 1, PV_SINCE_SPLIT_LAYOUT, &table->profiles[1], "the split layout");
    since(r, (table->names.row.flags & PV_NAMES_MD5) != 0, PV_SINCE_MD5, &table->names, "MD5 names in extbinary");
    since(r, true, PV_SINCE_EXTBINARY, &table->summary, "extbinary");
}

static bool check_context_dialect(reader *r) {
    const pv_ext_table *table = &r->table;
    if (!r->sample->flags.contexts || table->contexts.row.size > 0) return true;
    if (r->sample->flags.split)
        return pv_fail(r->ps, PV_R_BAD_FIELD, table->summary.place,
                       "contexts in the split layout, but no context table; llvm-profdata --split-layout loses every "
                       "context, so write the profile again without it");
    if (table->names.row.flags & PV_NAMES_MD5)
        return pv_fail(r->ps, PV_R_UNSUPPORTED_FORMAT, table->names.place,
                       "each context was hashed as a whole, as LLVM 13 does with --use-md5, and cannot be recovered");
    return true;
}

/* One version number covers several dialects, which the flags and the set of sections tell apart. */
static bool settle_dialect(reader *r) {
    const pv_ext_table *table = &r->table;
    uint64_t summary = table->summary.row.flags;
    uint64_t metadata = table->metadata.row.flags;
    pv_sample_traits flags = {
        .contexts = (summary & PV_SUMMARY_CONTEXTS) != 0,
        .probes = (metadata & PV_METADATA_CHECKSUMS) != 0,
        .pre_inlined = (summary & PV_SUMMARY_PRE_INLINED) != 0,
        .fs_discriminators = (summary & PV_SUMMARY_FS) != 0,
        .partial = (summary & PV_SUMMARY_PARTIAL) != 0,
        .unique_suffixes = (table->names.row.flags & PV_NAMES_UNIQUE) != 0,
        .compressed = (table->profiles[0].row.flags & PV_FLAG_COMPRESSED) != 0,
        .split = table->profile_sections > 1,
    };
    r->sample->flags = flags;
    r->parts.vtables = (summary & PV_SUMMARY_VTABLES) != 0;
    r->parts.context_string_release = flags.contexts ? PV_SINCE_CONTEXT_FLAG : PV_SINCE_CONTEXTS;
    r->metadata = (pv_metadata_layout){.checksums = flags.probes,
                                       .attributes = (metadata & PV_METADATA_ATTRIBUTES) != 0,
                                       .callees = !flags.contexts && (table->contexts.name || flags.split)};
    check_release(r);
    return check_context_dialect(r);
}

static bool read_summary(reader *r) {
    pv_cur c;
    return pv_ext_open(&r->table, &r->table.summary, &c) && pv_read_summary(&r->parts, &c) && pv_expect_end(&c);
}

static bool read_names(reader *r) {
    const pv_ext_section *section = &r->table.names;
    bool fixed_size = (section->row.flags & PV_NAMES_FIXED_SIZE) != 0;
    pv_name_encoding encoding = PV_NAMES_AS_TEXT;
    if (section->row.flags & PV_NAMES_MD5) encoding = fixed_size ? PV_NAMES_AS_U64 : PV_NAMES_AS_ULEB;
    else if (fixed_size)
        return pv_fail(r->ps, PV_R_BAD_FIELD, section->place,
                       "the names are marked as 8 bytes each, but not as MD5; the flags are damaged");

    /* Compressed names are inflated straight into the profile's memory, and stay there without being copied. */
    pv_names *names = &r->sample->names;
    names->borrows = encoding == PV_NAMES_AS_TEXT && (section->row.flags & PV_FLAG_COMPRESSED);
    pv_cur c;
    bool ok = pv_ext_open_in(&r->table, section, names->borrows ? &names->text : &r->ps->scratch, &c) &&
              pv_read_name_table(&r->parts, &c, encoding) && pv_expect_end(&c);
    names->borrows = false;
    return ok;
}

static bool read_context(reader *r, pv_cur *c, pv_sample_key *key) {
    pv_place place = pv_here(c);
    uint64_t count;
    if (!pv_read_item_count(c, "number of frames", 3, PV_FRAME_COST, &count) || !pv_check_depth(r->ps, count, place))
        return false;
    if (count == 0) return pv_fail(r->ps, PV_R_BAD_FIELD, place, "a context has no frames; the table is damaged");
    pv_frame *callers = pv_arena_alloc(&r->sample->arena, count - 1, sizeof *callers);
    if (!callers) return false;
    uint64_t spelled = 0;
    pv_frame last = {0};
    for (size_t i = 0; i < count; i++) {
        pv_frame *frame = i + 1 < count ? &callers[i] : &last;
        if (!pv_read_name_index(&r->parts, c, "frame's name index", &frame->name) ||
            !pv_read_location(c, &frame->location))
            return false;
        spelled += pv_name_at(&r->sample->names, frame->name)->text.size;
    }
    if (last.location != 0)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place, "a context's last frame has a location; the table is damaged");
    *key = (pv_sample_key){callers, (uint32_t)count - 1, last.name};
    /* Filters and findings turn a context into text, so its length is charged to the work budget. Real contexts share
     * long names, so only a huge one is charged in full. */
    return pv_spend(r->ps, spelled > PV_MIB ? spelled : spelled / 16, place);
}

static bool read_contexts(reader *r) {
    if (r->table.contexts.row.size == 0) return true;
    pv_cur c;
    uint64_t count;
    if (!pv_ext_open(&r->table, &r->table.contexts, &c)) return false;
    pv_place place = pv_here(&c);
    if (!pv_read_item_count(&c, "number of contexts", 4, PV_ENTRY_COST, &count)) return false;
    if (!r->sample->flags.contexts && count > 0)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place,
                       "the file has contexts, but is not marked context-sensitive; were two kinds of profile merged?");
    pv_sample_key *contexts = pv_arena_alloc(&r->ps->scratch, count, sizeof *contexts);
    if (!contexts) return false;
    for (size_t i = 0; i < count; i++) {
        if (!read_context(r, &c, &contexts[i])) return false;
        PV_MEANS(r->ps, "end of context %zu", i);
    }
    r->parts.contexts = r->sample->flags.contexts ? contexts : NULL;
    r->parts.context_count = count;
    r->parts.b.callers_last = r->sample->flags.contexts;
    return pv_expect_end(&c);
}

static bool read_symbols(reader *r) {
    if (r->table.symbols.row.size == 0) return true;
    pv_cur c;
    PV_VEC(pv_string) symbols = {0};
    bool ok = pv_ext_open(&r->table, &r->table.symbols, &c);
    while (ok && !pv_at_end(&c)) {
        pv_string symbol;
        ok = pv_c_string(&c, "symbol", &symbol) && pv_spend(r->ps, PV_NAME_COST + symbol.size, pv_here(&c)) &&
             PV_PUSH(r->ps->ctx, &symbols, symbol);
    }
    ok = ok && pv_add_symbols(r->sample, symbols.items, symbols.count);
    PV_VEC_FREE(r->ps->ctx, &symbols);
    return ok || pv_go_on_without(&r->parts.b, "the symbol list");
}

static bool read_profiles(reader *r, const pv_ext_section *section) {
    pv_cur c;
    if (!pv_ext_open(&r->table, section, &c)) return false;
    pv_cur start = c;
    if (!pv_read_functions(&r->parts, &c, start.offset, UINT64_MAX)) return false;
    /* A file that is cut between two functions reads cleanly up to here, so check that the section is whole. */
    return start.region || pv_need(&start, section->row.size, 1, section->name);
}

static bool read_offsets(reader *r, const pv_ext_section *section, bool complete) {
    pv_cur c;
    if (section->row.size == 0) return true;
    bool opened = pv_ext_open(&r->table, section, &c);
    if (pv_salvaging(r->ps)) return pv_keep_confirmed(&r->parts, opened ? &c : NULL, complete);
    return opened && pv_read_offset_table(&r->parts, &c) && pv_expect_end(&c);
}

static bool read_functions(reader *r) {
    const pv_ext_table *table = &r->table;
    pv_builder *b = &r->parts.b;
    bool symbols_between = !r->sample->flags.split;
    for (size_t i = 0; i < table->profile_sections; i++) {
        bool complete = read_profiles(r, &table->profiles[i]);
        if (!complete && !pv_go_on_without(b, PV_LATER_FUNCTIONS)) return false;
        if (symbols_between && !read_symbols(r)) return false;
        if (!read_offsets(r, &table->offsets[i], complete)) return false;
    }
    return symbols_between || read_symbols(r);
}

static bool read_metadata(reader *r) {
    if (!r->metadata.checksums && !r->metadata.attributes && r->table.metadata.row.size == 0) return true;
    pv_cur c;
    bool opened = pv_ext_open(&r->table, &r->table.metadata, &c);
    return pv_ext_read_metadata(&r->parts, opened ? &c : NULL, r->metadata);
}

static bool read_file(reader *r, pv_cur *file) {
    if (!pv_read_magic_and_version(file, PV_EXTBINARY_MAGIC, PV_NEWEST_EXTBINARY)) return false;
    if (!pv_ext_read_table(file, r->sample, &r->table) || !settle_dialect(r)) return false;
    /* Contexts refer to names, and functions to both. */
    if (!read_summary(r) || !read_names(r) || !read_contexts(r) || !read_functions(r)) return false;
    /* Repeated functions are added up before metadata is attached to them. */
    if (!pv_builder_settle(&r->parts.b) || !read_metadata(r)) return false;
    if (!pv_salvaging(r->ps) && !pv_ext_read_rest(&r->table, r->sample)) return false;
    return pv_check_summary(&r->parts.b, r->metadata.callees && r->metadata.attributes, r->parts.summary_place);
}

bool pv_sample_extbinary_read(pv_cur *file, pv_sample *out) {
    reader r = {.ps = file->ps, .sample = out};
    pv_part_reader_init(&r.parts, r.ps, out);
    return pv_part_reader_finish(&r.parts, read_file(&r, file));
}
