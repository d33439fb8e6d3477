/* The section table of an extbinary file, under LLVM's names for its types and flags. */
#include "print/show/show.h"

enum { MOST_FLAGS = 4 };

typedef struct flag_word {
    const char *word;
    uint32_t bits, unless;
} flag_word;

static const flag_word common_flags[MOST_FLAGS] = {{"compressed", 1, 0}, {"flat", 2, 0}};

/* A type's own flags are the high half. */
static const struct section_type {
    uint64_t type;
    const char *name;
    flag_word flags[MOST_FLAGS];
} types[] = {
    {0, "InvalidSection", {{0}}},
    {1,
     "ProfileSummarySection",
     {{"partial", 1, 0}, {"context", 2, 0}, {"preInlined", 0x10, 0}, {"fs-discriminator", 4, 0}}},
    {2, "NameTableSection", {{"fixlenmd5", 2, 0}, {"md5", 1, 2}, {"uniq", 4, 0}}},
    {3, "ProfileSymbolListSection", {{0}}},
    {4, "FuncOffsetTableSection", {{"ordered", 1, 0}}},
    {5, "FunctionMetadata", {{"probe", 1, 0}, {"attr", 2, 0}}},
    {6, "CSNameTableSection", {{0}}},
    {32, "LBRProfileSection", {{0}}},
};

static const struct section_type *type_of(uint64_t type) {
    static const struct section_type unknown = {.name = "UnknownSection"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type) return &types[i];
    return &unknown;
}

static void put_flags(printer *out, const flag_word *words, uint32_t flags, const char **separator) {
    for (size_t i = 0; i < MOST_FLAGS; i++) {
        if (!(flags & words[i].bits) || (flags & words[i].unless)) continue;
        put_format(out, "%s%s", *separator, words[i].word);
        *separator = ",";
    }
}

void show_sections(printer *out, const pv_profile *profile) {
    uint64_t header = 0;
    uint64_t total = 0;
    uint64_t end = 0;
    pv_section_info row;
    for (size_t i = 0; pv_sample_section_at(profile, i, &row); i++) {
        const struct section_type *type = type_of(row.type);
        const char *separator = "";
        put_format(out, "%s - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: {", type->name, row.offset, row.size);
        put_flags(out, common_flags, (uint32_t)row.flags, &separator);
        put_flags(out, type->flags, (uint32_t)(row.flags >> 32), &separator);
        put_text(out, "}\n");
        if (i == 0) header = row.offset;
        total += row.size;
        if (row.offset + row.size > end) end = row.offset + row.size;
    }
    put_format(out, "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64 "\nFile Size: %" PRIu64 "\n", header,
               total, end);
}
