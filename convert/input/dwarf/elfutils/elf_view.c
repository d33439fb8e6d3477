#include "input/dwarf/elfutils/elf_view.h"

#include "input/dwarf/elfutils/wrap_in_elf.h"
#include "util/numbers.h"

pv_string rest_of(pv_string bytes, uint64_t offset) {
    return offset < bytes.size ? (pv_string){bytes.data + offset, bytes.size - (size_t)offset} : (pv_string){0};
}

bool ends_with_nul(pv_string bytes) { return bytes.size && bytes.data[bytes.size - 1] == '\0'; }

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
    at->name = rest_of(strings_in(elf, names), at->header.sh_name).data;
    if (!at->name) at->name = "";
    return true;
}

/* The older way to compress: a name with .zdebug, and "ZLIB" and a big-endian size before the stream. */
static uint64_t size_after_gnu_inflation(const section *at) {
    const Elf_Data *data = elf_getdata(at->handle, NULL);
    enum { MARK_SIZE = 4, HEADER_SIZE = 12 };
    if (!data || !data->d_buf || data->d_size < HEADER_SIZE || memcmp(data->d_buf, "ZLIB", MARK_SIZE) != 0) return 0;
    uint64_t size = 0;
    for (size_t i = MARK_SIZE; i < HEADER_SIZE; i++) size = size << 8 | ((const uint8_t *)data->d_buf)[i];
    return size;
}

static uint64_t size_after_inflation(const section *at) {
    bool has_gnu_name = strncmp(at->name, ".z", 2) == 0;
    if (!(at->header.sh_flags & SHF_COMPRESSED)) return has_gnu_name ? size_after_gnu_inflation(at) : 0;
    if (has_gnu_name) return UINT64_MAX; /* libdw would inflate it twice, to a size that no header shows */
    GElf_Chdr compression;
    return gelf_getchdr(at->handle, &compression) ? compression.ch_size : 0;
}

bool measure_sections(elf_view *view) {
    uint64_t stored = 0;
    for (section at = {0}; next_section(view->elf, &at);) {
        /* libelf refuses to read one that the file does not hold. */
        if (at.header.sh_type == SHT_NOBITS || saturating_sum(at.header.sh_offset, at.header.sh_size) > view->size)
            continue;
        stored += at.header.sh_size;
        if (stored / 2 > view->size) return binary_fault(view->file, "the binary is damaged: its sections overlap");
        view->inflated_size = saturating_sum(view->inflated_size, size_after_inflation(&at));
    }
    return true;
}

bool may_inflate(const binary_file *file, uint64_t size, uint64_t inflated_size) {
    const pv_limits *limits = pv_context_limits(file->context);
    if (inflated_size > limits->inflated_size)
        return binary_fault(file, "its sections inflate to more than %" PRIu64 " bytes (limit max-inflated-size)",
                            limits->inflated_size);
    if (inflated_size > pv_inflation_allowance(file->context, size))
        return binary_fault(file,
                            "its sections inflate to more than %" PRIu64 " times its size (limit max-inflate-ratio)",
                            limits->inflate_ratio);
    return true;
}

bool open_elf_view(const binary_file *file, elf_view *view) {
    *view = (elf_view){.file = file, .size = file->mapped.bytes.size};
    elf_version(EV_CURRENT);
    if (file->container == PV_ELF) {
        view->elf = elf_begin(file->mapped.descriptor, ELF_C_READ, NULL); /* libdw looks for .dwo files beside it */
    } else {
        size_t size;
        if (!is_one_linked_object(file) || !(view->wrapper = wrap_in_elf(file, &size))) return false;
        view->elf = elf_memory(view->wrapper, size);
    }
    if (elf_kind(view->elf) != ELF_K_ELF) return binary_fault(file, "libelf cannot read it: %s", elf_errmsg(-1));
    return measure_sections(view);
}

void close_elf_view(elf_view *view) {
    elf_end(view->elf);
    free(view->wrapper);
}

static bool cannot_read(const elf_view *view, const section *at, const char *reason) {
    return binary_fault(view->file, "cannot read the binary's section %s: %s", at->name, reason);
}

static bool read_content(const elf_view *view, const section *at, pv_string *bytes) {
    enum { COMPRESSED_WITH_ZSTD = 2 };
    bool is_compressed = at->header.sh_flags & SHF_COMPRESSED;
    if (is_compressed && !may_inflate(view->file, view->size, view->inflated_size)) return false;
    const Elf_Data *data = !is_compressed || elf_compress(at->handle, 0, 0) >= 0 ? elf_getdata(at->handle, NULL) : NULL;
    if (data) {
        *bytes = (pv_string){data->d_buf, data->d_size};
        return true;
    }
    const char *reason = elf_errmsg(-1);
    GElf_Chdr compression;
    if (gelf_getchdr(at->handle, &compression) && compression.ch_type == COMPRESSED_WITH_ZSTD)
        reason = "this libelf cannot inflate its zstd data; llvm-objcopy --decompress-debug-sections can";
    return cannot_read(view, at, reason);
}

bool inflate_section(const elf_view *view, const char *name, pv_string *bytes) {
    *bytes = (pv_string){0};
    bool found = false;
    for (section at = {0}; next_section(view->elf, &at);) {
        if (strcmp(at.name, name) != 0) continue;
        if (found) return cannot_read(view, &at, "there are several of that name");
        found = true;
        if (at.header.sh_type != SHT_NOBITS && at.header.sh_size && !read_content(view, &at, bytes)) return false;
    }
    return true;
}
