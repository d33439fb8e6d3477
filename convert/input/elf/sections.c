#include "input/elf/sections.h"
#include "util/numbers.h"

#define MIB (UINT64_C(1) << 20)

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

pv_string strings_in(Elf *elf, size_t section_index) {
    Elf_Scn *handle = elf_getscn(elf, section_index);
    GElf_Shdr header;
    bool is_plain =
        gelf_getshdr(handle, &header) && header.sh_type == SHT_STRTAB && !(header.sh_flags & SHF_COMPRESSED);
    const Elf_Data *data = is_plain ? elf_getdata(handle, NULL) : NULL;
    if (!data || !data->d_buf || data->d_size == 0 || ((const char *)data->d_buf)[data->d_size - 1])
        return (pv_string){0};
    return (pv_string){data->d_buf, data->d_size};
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

static uint64_t saturating_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

bool may_inflate(const elf_file *file, uint64_t size, uint64_t inflated_size) {
    const pv_limits *limits = elf_limits();
    if (inflated_size > limits->inflated_size)
        return elf_fault(file, "its sections inflate to more than %" PRIu64 " bytes (limit max-inflated-size)",
                         limits->inflated_size);
    /* As with a profile, a small file counts as 1 MiB. */
    if (inflated_size > saturating_product(size > MIB ? size : MIB, limits->inflate_ratio))
        return elf_fault(file, "its sections inflate to more than %" PRIu64 " times its size (limit max-inflate-ratio)",
                         limits->inflate_ratio);
    return true;
}

name_budget budget_for(const elf_file *file) {
    name_budget budget = {file, 32 * MIB};
    raise_budget(&budget, file->size);
    return budget;
}

void raise_budget(name_budget *budget, uint64_t file_size) {
    budget->left = saturating_sum(budget->left, saturating_product(file_size, elf_limits()->expansion));
}

bool pay_for_name(name_budget *budget, size_t size) {
    enum { COST_OF_ENTRY = 128 }; /* even an empty name is hashed, kept and sorted */
    uint64_t cost = saturating_sum(size, COST_OF_ENTRY);
    if (cost > budget->left)
        return elf_fault(budget->file, "its names take more than %" PRIu64 " times its size (limit max-expansion)",
                         elf_limits()->expansion);
    budget->left -= cost;
    return true;
}
