/* Pairing goes in rounds, from the strongest evidence to the weakest. A round gives each unpaired name a key, and pairs
 * two names only if they are of different sides and no third has their key. So each round is one sort. */
#include "analysis/pair_names.h"

#include "core/sort.h"
#include "core/str.h"
#include "demangle/names.h"

/* How many parts of a path, from its end, may be used to tell namesakes apart. */
enum { MOST_PATH_PARTS = 16 };

/* A name that only one side has. Its parts are kept as hashes. */
typedef struct stray {
    uint32_t id;
    size_t side;
    bool has_text;
    pv_string file, symbol; /* `file` is empty unless it is a static function's */
    uint64_t spelling;      /* of the symbol, as stored at first and demangled later */
    uint64_t key;           /* in the round in hand; 0 keeps it out */
    pv_string path_left;    /* the part of `file` that is not in the key yet */
} stray;

typedef struct pairing {
    pv_context *ctx;
    pv_name_census *census;
    PV_VEC(stray) strays;
    PV_VEC(pv_keyed) order;
    bool met_rivals; /* in the last round, some key had both sides and too many names */
} pairing;

static pv_name_facts *facts_of(const pairing *p, const stray *name) { return &p->census->facts.items[name->id]; }
static const pv_name_use *use_of(const pairing *p, const stray *name) { return &facts_of(p, name)->on[name->side]; }
static bool is_paired(const pairing *p, const stray *name) { return facts_of(p, name)->partner != PV_NO_ID; }

/* ---- The parts of a name ---- */

static pv_string file_of(const pv_name_census *census, pv_string name) {
    size_t symbol = census->family == PV_INSTR ? pv_name_without_file(name).size : name.size;
    pv_string file = pv_str_head(name, symbol < name.size ? name.size - symbol - 1 : 0);
    return pv_str_last(file) == ':' ? pv_str_head(file, 0) : file; /* "a::b" is a scope, and no file */
}

static pv_string take_last_part(pv_string *path) {
    size_t start = path->size;
    while (start > 0 && path->data[start - 1] != '/' && path->data[start - 1] != '\\') start--;
    pv_string part = pv_str_drop(*path, start);
    *path = pv_str_head(*path, start ? start - 1 : 0);
    return part;
}

/* Cuts off the suffixes that stand for a path or a module. `*rest` is what followed their numbers, such as ".cold". */
static pv_string without_module_suffix(pv_string symbol, pv_string *rest) {
    const pv_string suffixes[] = {PV_UNIQUE_SUFFIX, PV_LITERAL(".llvm.")};
    size_t start = (size_t)pv_min(pv_str_find(symbol, suffixes[0]), pv_str_find(symbol, suffixes[1]));
    *rest = pv_str_drop(symbol, start);
    for (size_t i = 0; i < PV_COUNT_OF(suffixes); i++) {
        if (!pv_str_starts(*rest, suffixes[i])) continue;
        *rest = pv_str_drop(*rest, suffixes[i].size);
        while (pv_is_digit(pv_str_at(*rest, 0))) *rest = pv_str_drop(*rest, 1);
    }
    return pv_str_head(symbol, start);
}

static uint64_t spelling_of(pv_string stem, pv_string rest) {
    return pv_hash_more(pv_name_hash(stem), rest.size ? pv_name_hash(rest) : 0);
}

static bool list_strays(pairing *p, bool *on_both_sides) {
    size_t found[PV_SIDES] = {0};
    for (uint32_t id = 0; id < p->census->facts.count; id++) {
        size_t side = p->census->facts.items[id].on[PV_BASE].present ? PV_BASE : PV_NEW;
        if (!pv_is_stray(&p->census->facts.items[id], side)) continue;
        pv_string text = pv_name_at(&p->census->names, id)->text;
        stray name = {.id = id, .side = side, .has_text = text.size > 0};
        if (name.has_text) {
            pv_string rest;
            name.file = file_of(p->census, text);
            name.symbol = pv_str_drop(text, name.file.size ? name.file.size + 1 : 0);
            pv_string stem = without_module_suffix(name.symbol, &rest);
            name.spelling = spelling_of(stem, rest);
        }
        if (!PV_PUSH(p->ctx, &p->strays, name)) return false;
        found[side]++;
    }
    *on_both_sides = found[PV_BASE] && found[PV_NEW];
    return PV_RESERVE(p->ctx, &p->order, p->strays.count);
}

/* ---- One round ---- */

static void join(const pairing *p, const stray *one, const stray *other, pv_rename_reason reason) {
    /* Equal symbols can be left to a later round by their rivals. */
    if (reason == PV_SAME_DEMANGLED && pv_str_equal(one->symbol, other->symbol)) reason = PV_SAME_SYMBOL;
    facts_of(p, one)->partner = other->id;
    facts_of(p, other)->partner = one->id;
    facts_of(p, one)->reason = facts_of(p, other)->reason = reason;
}

/* A further condition on two names that are alone with their key. */
typedef bool (*accept_fn)(const pairing *p, const stray *one, const stray *other);

static bool pair_by_key(pairing *p, pv_rename_reason reason, accept_fn accept) {
    pv_keyed *order = p->order.items;
    const stray *strays = p->strays.items;
    size_t count = 0;
    for (uint32_t i = 0; i < p->strays.count; i++)
        if (strays[i].key && !is_paired(p, &strays[i])) order[count++] = (pv_keyed){strays[i].key, i};
    if (!pv_sort_keyed(p->ctx, order, count)) return false;
    p->met_rivals = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t on[PV_SIDES] = {0};
        for (; end < count && order[end].key == order[first].key; end++) on[strays[order[end].index].side]++;
        if (!on[PV_BASE] || !on[PV_NEW]) continue;
        const stray *one = &strays[order[first].index];
        const stray *other = &strays[order[first + 1].index];
        if (end - first > 2) p->met_rivals = true;
        else if (!accept || accept(p, one, other)) join(p, one, other, reason);
    }
    return true;
}

static uint64_t name_and_code(const pairing *p, const stray *name) {
    return name->has_text ? pv_hash_more(name->spelling, use_of(p, name)->code) : 0;
}

/* ---- The rounds ---- */

/* Namesakes in several files are told apart by ever more of their paths, from the end. */
static bool pair_namesakes(pairing *p, pv_rename_reason reason) {
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        name->key = name_and_code(p, name);
        name->path_left = name->file;
    }
    if (!pair_by_key(p, reason, NULL)) return false;
    for (size_t parts = 0; parts < MOST_PATH_PARTS && p->met_rivals; parts++) {
        for (size_t i = 0; i < p->strays.count; i++) {
            stray *name = &p->strays.items[i];
            if (name->path_left.size && !is_paired(p, name))
                name->key = pv_hash_more(name->key, pv_name_hash(take_last_part(&name->path_left)));
        }
        if (!pair_by_key(p, reason, NULL)) return false;
    }
    return true;
}

static uint64_t hash_without_anonymous_scopes(pv_string text) {
    const pv_string scope = PV_LITERAL("(anonymous namespace)::");
    uint64_t hash = 0;
    while (text.size) {
        uint64_t word = 1; /* a leading 1 and up to 7 bytes, since hashing each byte alone is slow for long names */
        for (; text.size && word >> 56 == 0; text = pv_str_drop(text, 1)) {
            if (pv_str_at(text, 0) == '(' && pv_str_starts(text, scope)) text = pv_str_drop(text, scope.size);
            word = word << 8 | (uint8_t)pv_str_at(text, 0);
        }
        hash = pv_hash_more(hash, word);
    }
    return hash;
}

/* A name that stays mangled for lack of budget could be the rival of any other, so then none is respelled. */
static bool respell_demangled(pairing *p, uint64_t input_size, bool *too_costly) {
    pv_demangler demangler = pv_demangler_for(p->ctx, input_size);
    bool ok = true;
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        if (!ok || *too_costly || !name->has_text || is_paired(p, name)) continue;
        pv_string rest;
        pv_readable_name readable;
        ok = pv_read_name(&demangler, without_module_suffix(name->symbol, &rest), NULL, &readable);
        *too_costly = readable.too_costly && demangler.symbols.steps < PV_STEPS_FOR_ANY_SYMBOL + name->symbol.size;
        name->key = pv_hash_more(hash_without_anonymous_scopes(readable.whole), spelling_of(PV_LITERAL(""), rest));
    }
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        if (!*too_costly) name->spelling = name->key;
    }
    pv_demangler_release(&demangler);
    return ok;
}

/* For each file of the base, the one file that all its paired functions went to, or 0 if there are several. */
typedef struct file_moves {
    pv_names files;
    PV_VEC(uint64_t) went_to;
} file_moves;

static bool learn_moves(const pairing *p, file_moves *moves) {
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        if (name->side != PV_BASE || !name->file.size || !is_paired(p, name)) continue;
        pv_string new_file = file_of(p->census, pv_name_at(&p->census->names, facts_of(p, name)->partner)->text);
        if (!new_file.size) continue;
        uint64_t target = pv_name_hash(new_file);
        uint32_t id;
        if (!pv_names_add(&moves->files, (pv_name){.hash = pv_name_hash(name->file)}, &id)) return false;
        if (id == moves->went_to.count && !PV_PUSH(p->ctx, &moves->went_to, target)) return false;
        if (moves->went_to.items[id] != target) moves->went_to.items[id] = 0;
    }
    return true;
}

/* Rust copies an inline function into several codegen units, whose names all change with the crate's hash. The unit's
 * other functions show what it is called now. */
static bool pair_along_with_files(pairing *p) {
    file_moves moves = {.files = pv_names_new(p->ctx)};
    bool ok = learn_moves(p, &moves);
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        uint64_t file = ok && name->file.size && !is_paired(p, name) ? pv_name_hash(name->file) : 0;
        if (file && name->side == PV_BASE) {
            uint32_t id = pv_names_find(&moves.files, file);
            file = id < moves.went_to.count ? moves.went_to.items[id] : 0;
        }
        name->key = file ? pv_hash_more(name_and_code(p, name), file) : 0;
    }
    PV_VEC_FREE(p->ctx, &moves.went_to);
    pv_names_free(&moves.files);
    return ok && pair_by_key(p, PV_SAME_DEMANGLED, NULL);
}

/* A call target or a frame has no checksum, so only its name can speak for it. */
static bool one_lacks_code(const pairing *p, const stray *one, const stray *other) {
    return !use_of(p, one)->code || !use_of(p, other)->code;
}

/* Without equal code, one symbol in files of one name is still one function, which was edited as well as moved. */
static bool pair_by_name_alone(pairing *p) {
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        pv_string path = name->file;
        name->key = 0;
        if (path.size && !is_paired(p, name)) name->key = spelling_of(name->symbol, take_last_part(&path));
    }
    if (!pair_by_key(p, PV_SAME_SYMBOL, NULL)) return false;
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        name->key = name->has_text ? name->spelling : 0;
    }
    return pair_by_key(p, PV_SAME_DEMANGLED, one_lacks_code);
}

/* Code identifies a function only if no other function has it, be that one lost, gained or kept. */
static bool pair_by_code(pairing *p) {
    pv_names taken = pv_names_new(p->ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < p->census->facts.count; i++) {
        const pv_name_facts *facts = &p->census->facts.items[i];
        for (size_t side = 0; ok && side < PV_SIDES; side++) {
            uint32_t id;
            if (facts->on[side].distinctive && (!pv_is_stray(facts, side) || facts->partner != PV_NO_ID))
                ok = pv_names_add(&taken, (pv_name){.hash = facts->on[side].code}, &id);
        }
    }
    for (size_t i = 0; i < p->strays.count; i++) {
        stray *name = &p->strays.items[i];
        const pv_name_use *use = use_of(p, name);
        name->key = use->distinctive && pv_names_find(&taken, use->code) == PV_NO_ID ? use->code : 0;
    }
    pv_names_free(&taken);
    return ok && pair_by_key(p, PV_SAME_CODE, NULL);
}

bool pv_pair_names(pv_name_census *census, uint64_t input_size, bool *too_costly) {
    pairing p = {.ctx = census->ctx, .census = census};
    bool on_both_sides = false;
    *too_costly = false;
    bool ok = list_strays(&p, &on_both_sides);
    if (ok && on_both_sides)
        ok = pair_namesakes(&p, PV_SAME_SYMBOL) && respell_demangled(&p, input_size, too_costly) &&
             pair_namesakes(&p, PV_SAME_DEMANGLED) && pair_along_with_files(&p) && pair_by_name_alone(&p) &&
             pair_by_code(&p);
    PV_VEC_FREE(p.ctx, &p.strays);
    PV_VEC_FREE(p.ctx, &p.order);
    return ok;
}
