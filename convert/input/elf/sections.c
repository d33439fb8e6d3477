#include "input/elf/sections.h"
#include "util/numbers.h"

bool take_bytes(pv_string *rest, uint64_t size, pv_string *taken) {
    if (!rest->data || size > rest->size) return false;
    *taken = (pv_string){rest->data, (size_t)size};
    *rest = (pv_string){rest->data + size, rest->size - (size_t)size};
    return true;
}

bool take_number(pv_string *rest, size_t width, bool big_endian, uint64_t *value) {
    pv_string bytes;
    if (!take_bytes(rest, width, &bytes)) return false;
    *value = 0;
    for (size_t i = 0; i < width; i++) *value = *value << 8 | (uint8_t)bytes.data[big_endian ? i : width - 1 - i];
    return true;
}

bool take_string(pv_string *rest, pv_string *text) {
    size_t size = rest->data ? strnlen(rest->data, rest->size) : 0;
    pv_string terminator;
    return size < rest->size && take_bytes(rest, size, text) && take_bytes(rest, 1, &terminator);
}

pv_string rest_of(pv_string bytes, uint64_t offset) {
    pv_string skipped;
    return take_bytes(&bytes, offset, &skipped) ? bytes : (pv_string){0};
}

pv_string part_of(pv_string bytes, uint64_t offset, uint64_t size) {
    pv_string rest = rest_of(bytes, offset);
    pv_string part;
    return take_bytes(&rest, size, &part) ? part : (pv_string){0};
}

bool ends_with_nul(pv_string bytes) { return same_bytes(part_of(bytes, bytes.size - 1, 1), (pv_string){"", 1}); }

const char *string_at(pv_string table, size_t offset) { return part_of(table, offset, 1).data; }

pv_string strings_in(Elf *elf, size_t section_index) {
    Elf_Scn *handle = elf_getscn(elf, section_index);
    GElf_Shdr header;
    bool is_plain =
        gelf_getshdr(handle, &header) && header.sh_type == SHT_STRTAB && !(header.sh_flags & SHF_COMPRESSED);
    const Elf_Data *data = is_plain ? elf_getdata(handle, NULL) : NULL;
    pv_string table = data ? (pv_string){data->d_buf, data->d_size} : (pv_string){0};
    return ends_with_nul(table) ? table : (pv_string){0};
}

bool next_section(Elf *elf, section *at) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0) return false;
    at->handle = elf_nextscn(elf, at->handle);
    if (!at->handle || !gelf_getshdr(at->handle, &at->header)) return false;
    at->name = string_at(strings_in(elf, names), at->header.sh_name);
    if (!at->name) at->name = "";
    return true;
}

/* The older way to compress: a name with .zdebug, and "ZLIB" and a big-endian size before the stream. */
static uint64_t size_after_gnu_inflation(const section *at) {
    const Elf_Data *data = elf_getdata(at->handle, NULL);
    if (!data) return 0;
    pv_string rest = {data->d_buf, data->d_size};
    pv_string mark;
    uint64_t size;
    bool is_marked = take_bytes(&rest, 4, &mark) && same_bytes(mark, string_of("ZLIB"));
    return is_marked && take_number(&rest, 8, true, &size) ? size : 0;
}

static uint64_t size_after_inflation(const section *at) {
    bool has_gnu_name = strncmp(at->name, ".z", 2) == 0;
    if (!(at->header.sh_flags & SHF_COMPRESSED)) return has_gnu_name ? size_after_gnu_inflation(at) : 0;
    if (has_gnu_name) return UINT64_MAX; /* libdw would inflate it twice, to a size that no header shows */
    GElf_Chdr compression;
    return gelf_getchdr(at->handle, &compression) ? compression.ch_size : 0;
}

bool measure_sections(elf_file *file) {
    uint64_t stored = 0;
    for (section at = {0}; next_section(file->elf, &at);) {
        /* libelf refuses to read one that the file does not hold. */
        if (at.header.sh_type == SHT_NOBITS || saturating_sum(at.header.sh_offset, at.header.sh_size) > file->size)
            continue;
        stored += at.header.sh_size;
        if (stored / 2 > file->size) return elf_fault(file, "the binary is damaged: its sections overlap");
        file->inflated_size = saturating_sum(file->inflated_size, size_after_inflation(&at));
    }
    return true;
}

bool may_inflate(const elf_file *file, uint64_t size, uint64_t inflated_size) {
    const pv_limits *limits = pv_context_limits(file->context);
    if (inflated_size > limits->inflated_size)
        return elf_fault(file, "its sections inflate to more than %" PRIu64 " bytes (limit max-inflated-size)",
                         limits->inflated_size);
    if (inflated_size > pv_inflation_allowance(file->context, size))
        return elf_fault(file, "its sections inflate to more than %" PRIu64 " times its size (limit max-inflate-ratio)",
                         limits->inflate_ratio);
    return true;
}

name_budget budget_for(const elf_file *file) { return (name_budget){.file = file, .input_size = file->size}; }

void raise_budget(name_budget *budget, uint64_t file_size) {
    budget->input_size = saturating_sum(budget->input_size, file_size);
}

bool pay_for_name(name_budget *budget, size_t size) {
    enum { COST_OF_ENTRY = 128 }; /* even an empty name is hashed, kept and sorted */
    const pv_context *context = budget->file->context;
    budget->spent = saturating_sum(budget->spent, saturating_sum(size, COST_OF_ENTRY));
    if (budget->spent > pv_expansion_allowance(context, budget->input_size))
        return elf_fault(budget->file, "its names take more than %" PRIu64 " times its size (limit max-expansion)",
                         pv_context_limits(context)->expansion);
    return true;
}
