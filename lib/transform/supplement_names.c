#include "transform/supplement_names.h"

#include "core/out.h"
#include "core/str.h"
#include "os/md5.h"

/* Splits a static function's name into file and symbol as LLVM does: at the first of `endings` that the name
 * contains. */
static bool split_static(pv_string name, pv_string *file, pv_string *symbol) {
    static const char *const endings[] = {".cpp;", "cc;", ".c;", ".hpp;", ".h;", ".cpp:", "cc:", ".c:", ".hpp:", ".h:"};
    if (!pv_str_has(name, ';') && !pv_str_has(name, ':')) return false;
    for (size_t i = 0; i < PV_COUNT_OF(endings); i++) {
        pv_string ending = pv_str(endings[i]);
        for (size_t at = 0; at + ending.size <= name.size; at++) {
            if (!pv_str_equal_any_case(pv_str_head(pv_str_drop(name, at), ending.size), ending)) continue;
            *file = pv_str_head(name, at + ending.size - 1);
            *symbol = pv_str_drop(name, at + ending.size);
            return true;
        }
    }
    return false;
}

/* Writes the suffix that -funique-internal-linkage-names adds: the file name's MD5 as one decimal number, found here by
 * long division. */
static void put_suffix(pv_out *out, pv_string file) {
    uint8_t number[PV_MD5_SIZE];
    char digits[40];
    size_t first = sizeof digits;
    pv_md5(file, number);
    for (bool more = true; more;) {
        unsigned remainder = 0;
        more = false;
        for (size_t i = 0; i < PV_MD5_SIZE; i++) {
            remainder = (remainder << 8) + number[i];
            number[i] = (uint8_t)(remainder / 10);
            remainder %= 10;
            more |= number[i] != 0;
        }
        digits[--first] = (char)('0' + remainder);
    }
    pv_put_string(out, PV_UNIQUE_SUFFIX);
    pv_put(out, digits + first, sizeof digits - first);
}

static bool claim(pv_aliases *aliases, pv_string alias, uint32_t record) {
    uint32_t id;
    if (!pv_names_add(&aliases->names, pv_name_of(alias), &id)) return false;
    if (id == aliases->by_name.count)
        return PV_PUSH(aliases->instr->ctx, &aliases->by_name, (pv_alias){.record = record, .rival = PV_NO_ID});
    aliases->by_name.items[id].rival = record;
    return true;
}

static bool add_alias(pv_aliases *aliases, pv_string name, uint32_t record, bool samples_have_suffixes) {
    pv_string file;
    pv_string symbol;
    if (!split_static(name, &file, &symbol)) return true;
    size_t suffix_at = pv_str_find(symbol, PV_UNIQUE_SUFFIX);
    if (!samples_have_suffixes) return claim(aliases, pv_str_head(symbol, suffix_at), record);
    if (suffix_at != SIZE_MAX) return claim(aliases, symbol, record);
    pv_out alias = pv_out_memory(aliases->instr->ctx);
    pv_put_string(&alias, symbol);
    put_suffix(&alias, file);
    bool ok = !alias.failed && claim(aliases, pv_out_content(&alias), record);
    pv_out_free(&alias);
    return ok;
}

bool pv_aliases_build(pv_aliases *aliases, const pv_instr *instr, bool samples_have_suffixes) {
    *aliases = (pv_aliases){.instr = instr, .arena = pv_arena_new(instr->ctx), .names = pv_names_new(instr->ctx)};
    size_t names = instr->names.all.count;
    uint32_t *record_counts = pv_arena_zeroed(&aliases->arena, names, sizeof *record_counts);
    aliases->record_by_name = pv_arena_alloc(&aliases->arena, names, sizeof *aliases->record_by_name);
    if (!record_counts || !aliases->record_by_name) return false;
    for (size_t id = 0; id < names; id++) aliases->record_by_name[id] = PV_NO_ID;
    for (size_t i = 0; i < instr->records.count; i++) record_counts[instr->records.items[i].name]++;
    for (uint32_t i = 0; i < instr->records.count; i++) {
        const pv_record *record = &instr->records.items[i];
        if (record_counts[record->name] != 1) continue;
        aliases->record_by_name[record->name] = i;
        if (!add_alias(aliases, pv_record_name(instr, record)->text, i, samples_have_suffixes)) return false;
    }
    return true;
}

void pv_aliases_free(pv_aliases *aliases) {
    PV_VEC_FREE(aliases->instr->ctx, &aliases->by_name);
    pv_names_free(&aliases->names);
    pv_arena_free(&aliases->arena);
}

uint32_t pv_aliases_find(pv_aliases *aliases, uint64_t name_hash, bool *ambiguous) {
    const pv_instr *instr = aliases->instr;
    uint32_t id = pv_names_find(&instr->names, name_hash);
    if (id != PV_NO_ID && aliases->record_by_name[id] != PV_NO_ID) return aliases->record_by_name[id];
    id = pv_names_find(&aliases->names, name_hash);
    if (id == PV_NO_ID) return PV_NO_ID;
    pv_alias *alias = &aliases->by_name.items[id];
    if (alias->rival == PV_NO_ID) return alias->record;
    if (!alias->warned)
        pv_report(instr->ctx, PV_R_AMBIGUOUS_NAME, pv_name_at(&aliases->names, id)->text,
                  "the sampled name is ambiguous: it fits both %.*s and %.*s, which are left alone",
                  PV_QUOTE(pv_record_name(instr, &instr->records.items[alias->record])->text),
                  PV_QUOTE(pv_record_name(instr, &instr->records.items[alias->rival])->text));
    alias->warned = *ambiguous = true;
    return PV_NO_ID;
}
