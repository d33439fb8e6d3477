#include "transform/rename.h"

#include "merge/memprof.h"
#include "transform/regroup.h"

typedef struct renamer {
    pv_arena scratch;
    pv_names old;    /* only their hashes */
    pv_name *new_of; /* for each id in `old` */
    uint32_t *ids;   /* the new id for each of the profile's names */
    bool matched, overflow;
} renamer;

static pv_name read_name(pv_string text, pv_family family) {
    uint64_t guid;
    if (family == PV_MEMPROF) text = pv_name_without_file(text);
    return family != PV_INSTR && pv_parse_guid(text, &guid) ? (pv_name){.hash = guid} : pv_name_of(text);
}

/* NULL if the name stays. */
static const pv_name *new_name(renamer *r, uint64_t hash) {
    uint32_t id = pv_names_find(&r->old, hash);
    r->matched |= id != PV_NO_ID;
    return id == PV_NO_ID ? NULL : &r->new_of[id];
}

/* A GUID becomes a GUID, so that an MD5 profile stays one. */
static pv_name renamed(renamer *r, pv_name name) {
    const pv_name *other = new_name(r, name.hash);
    return other ? (pv_name){other->hash, name.text.data ? other->text : PV_NO_NAME} : name;
}

static bool begin(renamer *r, const pv_renaming *renamings, size_t count, pv_family family, pv_context *ctx) {
    *r = (renamer){.scratch = pv_arena_new(ctx), .old = pv_names_new(ctx)};
    r->new_of = pv_arena_alloc(&r->scratch, count, sizeof *r->new_of);
    if (!r->new_of) return false;
    for (size_t i = 0; i < count; i++) {
        size_t known = r->old.all.count;
        uint32_t id;
        if (!pv_names_add(&r->old, (pv_name){.hash = read_name(renamings[i].from, family).hash}, &id)) return false;
        if (id < known) continue;
        /* The new name is copied, since it may point into the name table that is about to be freed. */
        pv_string to = {pv_arena_copy(&r->scratch, renamings[i].to.data, renamings[i].to.size, 1),
                        renamings[i].to.size};
        if (!to.data) return false;
        r->new_of[id] = read_name(to, family);
    }
    return true;
}

static bool end(renamer *r, bool ok) {
    size_t count = r->old.all.count;
    if (ok && count && !r->matched)
        pv_report(r->scratch.ctx, PV_R_NO_SYMBOL_MATCHED, PV_NO_NAME,
                  "the profile has none of the %zu name%s to be renamed; is the old name first, and mangled?", count,
                  pv_plural(count));
    pv_names_free(&r->old);
    pv_arena_free(&r->scratch);
    return ok;
}

/* Replaces the table with one of the new names, and fills in `ids`. */
static bool rename_table(renamer *r, pv_names *names) {
    pv_names table = pv_names_new(r->scratch.ctx);
    r->ids = pv_arena_alloc(&r->scratch, names->all.count, sizeof *r->ids);
    bool ok = r->ids != NULL;
    for (size_t i = 0; ok && i < names->all.count; i++)
        ok = pv_names_add(&table, renamed(r, names->all.items[i]), &r->ids[i]);
    pv_names_free(names);
    *names = table;
    return ok;
}

/* ---- Samples ---- */

static void rename_body(const uint32_t *ids, pv_body *body) {
    body->name = ids[body->name];
    for (size_t i = 0; i < body->entry_count; i++)
        if (body->entries[i].kind != PV_ENTRY_LINE) body->entries[i].name = ids[body->entries[i].name];
    for (size_t i = 0; i < body->callee_count; i++) rename_body(ids, &body->callees[i]);
}

static bool rename_functions(renamer *r, pv_sample *sample) {
    /* The regrouping copies the symbols, and puts them in order. */
    for (size_t i = 0; i < sample->symbols.count; i++) {
        const pv_name *other = new_name(r, pv_name_hash(sample->symbols.items[i]));
        if (other && other->text.data) sample->symbols.items[i] = other->text;
    }
    pv_regrouping groups = pv_regroup_begin(sample);
    bool ok = true;
    for (size_t i = 0; ok && i < sample->functions.count; i++) {
        pv_sample_function *function = &sample->functions.items[i];
        pv_frame *callers = (pv_frame *)function->callers; /* each function has its own */
        for (size_t k = 0; k < function->caller_count; k++) callers[k].name = r->ids[callers[k].name];
        rename_body(r->ids, &function->body);
        ok = pv_regroup_add(&groups, pv_key_of(function), &function->body, function->head);
    }
    return pv_regroup_end(&groups, ok, "renaming");
}

bool pv_rename_samples(pv_sample *sample, const pv_renaming *renamings, size_t count) {
    renamer r;
    bool ok = begin(&r, renamings, count, PV_SAMPLE, pv_sample_context(sample)) && rename_table(&r, &sample->names) &&
              rename_functions(&r, sample);
    return end(&r, ok);
}

/* ---- Memory profiles ---- */

static pv_name rename_guid(void *user, pv_name name) {
    const pv_name *other = new_name(user, name.hash);
    return other ? *other : name;
}

bool pv_rename_memprof(pv_memprof *memprof, const pv_renaming *renamings, size_t count) {
    renamer r;
    return end(&r, begin(&r, renamings, count, PV_MEMPROF, memprof->ctx) && pv_mem_rename(memprof, rename_guid, &r));
}

/* It spells static functions otherwise than the counts do, so it needs a table of its own. */
static bool rename_beside_counts(renamer *of_counts, pv_memprof *memprof, const pv_renaming *renamings, size_t count) {
    if (!memprof || !memprof->present) return true;
    renamer r;
    bool ok = begin(&r, renamings, count, PV_MEMPROF, memprof->ctx) && pv_mem_rename(memprof, rename_guid, &r);
    of_counts->matched |= r.matched;
    r.matched = true;
    return end(&r, ok);
}

/* ---- Instrumentation ---- */

static bool rename_hash(renamer *r, uint64_t *hash) {
    const pv_name *other = new_name(r, *hash);
    if (other) *hash = other->hash;
    return other != NULL;
}

/* Renames a site's targets, and adds up those that now have one name. Targets outside the profile all have the value 0,
 * and stay apart. */
static void rename_site(renamer *r, pv_site *site) {
    bool changed = false;
    for (uint32_t i = 0; i < site->count; i++) changed |= rename_hash(r, &site->values[i].value);
    if (!changed) return;
    site->sorted = false;
    pv_site_sort(site);
    pv_value *last = site->values;
    for (uint32_t i = 1; i < site->count; i++) {
        pv_value value = site->values[i];
        if (value.value == 0 || value.value != last->value) *++last = value;
        else last->count = pv_add_weighted(last->count, value.count, 1, &r->overflow);
    }
    site->count = (uint32_t)(last - site->values) + 1;
}

static void rename_values(renamer *r, const pv_extras *extras) {
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (uint32_t i = 0; kind != PV_MEMOP_SIZE && i < extras->site_count[kind]; i++)
            rename_site(r, &extras->sites[kind][i]);
}

static bool join_record(renamer *r, pv_instr *instr, pv_record *record) {
    pv_name name = *pv_record_name(instr, record);
    pv_record *kept = pv_instr_find_named(instr, record->name, record->hash);
    unsigned met = 0;
    if (!(kept ? pv_record_add(&instr->arena, kept, record, 1, &met) : pv_instr_append(instr, record))) return false;
    if (r->overflow || (met & PV_OVERFLOWED))
        pv_report(instr->ctx, PV_R_OVERFLOW, name.text, "counter overflow through renaming; the count is saturated");
    r->overflow = false;
    if (!kept || !(met & PV_ANY_CONFLICT)) return true;
    char first[192];
    char second[192];
    pv_describe_shape(kept, met, first, sizeof first);
    pv_describe_shape(record, met, second, sizeof second);
    pv_report(instr->ctx, PV_R_COUNT_CONFLICT, name.text,
              "has %s, but through renaming meets a record with %s under the same hash; %s", first, second,
              pv_conflict_outcome(met));
    return true;
}

static bool rename_records(renamer *r, pv_instr *instr) {
    size_t count = instr->records.count;
    pv_instr_forget_records(instr);
    for (size_t i = 0; i < count; i++) {
        pv_record record = instr->records.items[i];
        record.name = r->ids[record.name];
        rename_values(r, pv_extras_of(&record));
        if (!join_record(r, instr, &record)) return false;
    }
    for (size_t i = 0; i < instr->traces.count; i++)
        for (size_t k = 0; k < instr->traces.items[i].length; k++)
            rename_hash(r, &instr->traces.items[i].name_hashes[k]);
    return true;
}

bool pv_rename_instr(pv_instr *instr, pv_memprof *memprof, const pv_renaming *renamings, size_t count) {
    renamer r;
    bool ok = begin(&r, renamings, count, PV_INSTR, instr->ctx) &&
              rename_beside_counts(&r, memprof, renamings, count) && rename_table(&r, &instr->vtable_names) &&
              rename_table(&r, &instr->names) && rename_records(&r, instr);
    return end(&r, ok);
}
