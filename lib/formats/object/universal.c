/* Apple's universal files: a big-endian table of slices, each for one architecture. */
#include "formats/object/containers.h"

#include <stdio.h>

enum { CPUTYPE, CPUSUBTYPE, OFFSET, SIZE, ALIGN, RESERVED, SLICE_FIELDS };

static const pv_table_field slice_fields[SLICE_FIELDS] = {
    {"cputype", 4, 4}, {"cpusubtype", 4, 4}, {"offset", 4, 8}, {"size", 4, 8}, {"align", 4, 4}, {"reserved", 0, 4},
};

typedef struct slice {
    const char *architecture;
    pv_cur content;
} slice;

/* pv_container_of takes a file with more for a Java class. */
enum { MOST_SLICES = 44 };

typedef struct slice_table {
    slice slices[MOST_SLICES];
    size_t count;
} slice_table;

static bool read_table(const pv_cur *file, slice_table *table) {
    pv_cur c = *file;
    uint64_t magic;
    uint64_t count;
    file->ps->big_endian = true;
    if (!pv_uint(&c, 4, "universal magic", &magic)) return false;
    pv_place count_place = pv_here(&c);
    if (!pv_uint(&c, 4, "nfat_arch", &count)) return false;
    if (count == 0 || count > MOST_SLICES)
        return pv_fail(file->ps, PV_R_BAD_FIELD, count_place,
                       "nfat_arch is %" PRIu64 ", expected 1 to %d slices; the binary is damaged", count, MOST_SLICES);
    for (table->count = 0; table->count < count; table->count++) {
        slice *next = &table->slices[table->count];
        uint64_t row[SLICE_FIELDS];
        if (!pv_read_fields(&c, slice_fields, SLICE_FIELDS, magic == 0xcafebabf, row) ||
            !pv_part_at(file, row[OFFSET], row[SIZE], 1, "a slice", &next->content) ||
            !pv_spend(file->ps, row[SIZE], pv_here(&next->content))) /* slices can overlap */
            return false;
        next->architecture = pv_mach_o_architecture(row[CPUTYPE], row[CPUSUBTYPE]);
    }
    return true;
}

static bool refuse_choice(const pv_cur *file, const slice_table *table, const char *wanted) {
    char list[MOST_SLICES * 16];
    size_t size = 0;
    for (size_t i = 0; i < table->count; i++)
        size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", i ? ", " : "", table->slices[i].architecture);
    if (wanted)
        return pv_fail(file->ps, PV_R_WRONG_ARCHITECTURE, pv_here(file),
                       "the universal binary has no slice for %.64s, only for %s", wanted, list);
    return pv_fail(file->ps, PV_R_WRONG_ARCHITECTURE, pv_here(file),
                   "this is a universal binary, and none of its architectures was chosen: %s", list);
}

/* The slice of that very name, or else the first for its processor. NULL if there is neither. */
static const slice *slice_for(const slice_table *table, const char *wanted) {
    const slice *related = NULL;
    for (const slice *each = table->slices; each < table->slices + table->count; each++) {
        if (strcmp(each->architecture, wanted) == 0) return each;
        if (!related && pv_same_processor(each->architecture, wanted)) related = each;
    }
    return related;
}

static bool visit(const pv_part_visitor *slices, const slice *chosen) {
    return slices->visit(slices->user, pv_str(chosen->architecture), &chosen->content);
}

bool pv_read_universal(const pv_cur *file, const pv_object_visitor *choice, const pv_part_visitor *slices) {
    slice_table table;
    if (!read_table(file, &table)) return false;
    if (choice->architecture) {
        const slice *chosen = slice_for(&table, choice->architecture);
        return chosen ? visit(slices, chosen) : refuse_choice(file, &table, choice->architecture);
    }
    if (table.count > 1 && !choice->every_slice) return refuse_choice(file, &table, NULL);
    for (size_t i = 0; i < table.count; i++)
        if (!visit(slices, &table.slices[i])) return false;
    return true;
}
