#include "elf/elf_file.h"

#include "os/paths.h"

#include <errno.h>
#include <gelf.h>

typedef struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
} section;

/* Start with a zeroed section. */
static bool next_section(const elf_file *file, section *at) {
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0) return false;
    at->handle = elf_nextscn(file->elf, at->handle);
    if (!at->handle || !gelf_getshdr(at->handle, &at->header)) return false;
    at->name = elf_strptr(file->elf, names, at->header.sh_name);
    if (!at->name) at->name = "";
    return true;
}

static bool damaged(const elf_file *file, const section *at, const char *reason) {
    return elf_fault(file, "cannot read the binary's section %s: %s", at->name, reason);
}

/* Inflated, if it was compressed. NULL after a fault. */
static Elf_Data *content_of(const elf_file *file, const section *at) {
    enum { COMPRESSED_WITH_ZSTD = 2 };
    bool readable = !(at->header.sh_flags & SHF_COMPRESSED) || elf_compress(at->handle, 0, 0) >= 0;
    Elf_Data *data = readable ? elf_getdata(at->handle, NULL) : NULL;
    if (data) return data;
    const char *reason = elf_errmsg(-1);
    GElf_Chdr compression;
    if (gelf_getchdr(at->handle, &compression) && compression.ch_type == COMPRESSED_WITH_ZSTD)
        reason = "this libelf cannot inflate its zstd data; llvm-objcopy --decompress-debug-sections can";
    damaged(file, at, reason);
    return NULL;
}

static void find_build_id(elf_file *file, Elf_Data *notes) {
    GElf_Nhdr note;
    size_t name;
    size_t content;
    for (size_t at = 0; (at = gelf_getnote(notes, at, &note, &name, &content));) {
        const char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && memcmp(bytes + name, "GNU", 4) == 0)
            file->build_id = (pv_string){bytes + content, note.n_descsz};
    }
}

bool open_elf_file_noting(const char *path, char **fault, elf_file *file) {
    *file = (elf_file){.path = path, .fault = fault, .fd = open_descriptor(path)};
    file_kind kind = status_of_descriptor(file->fd).kind;
    if (strcmp(path, "-") == 0) kind = SPECIAL_FILE;
    if (kind == NO_FILE) return elf_fault(file, "cannot read the binary: %s", strerror(errno));
    if (kind != REGULAR_FILE) return elf_fault(file, "the binary must be a regular file");
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->fd, ELF_C_READ, NULL);
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF)
        return elf_fault(file, "this is no ELF file; expected a program, a shared library or their debug file");
    size_t count = 0;
    for (section at = {0}; next_section(file, &at); count++) {
        Elf_Data *notes = at.header.sh_type == SHT_NOTE ? elf_getdata(at.handle, NULL) : NULL;
        if (notes) find_build_id(file, notes);
        file->instrumented |= strcmp(at.name, "__llvm_prf_cnts") == 0;
    }
    GElf_Ehdr header;
    file->linked = gelf_getehdr(file->elf, &header) && header.e_type != ET_REL;
    return count > 0 || elf_fault(file, "the binary has no section headers; was it cut short?");
}

void close_elf_file(elf_file *file) {
    elf_end(file->elf);
    close_descriptor(file->fd);
}

/* The caller has checked that the bytes are there. */
static uint64_t number_at(const elf_file *file, const char *bytes, size_t width) {
    bool big_endian = elf_getident(file->elf, NULL)[EI_DATA] == ELFDATA2MSB;
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) value = value << 8 | (uint8_t)bytes[big_endian ? i : width - 1 - i];
    return value;
}

static function_key key_at(const elf_file *file, const char *name_hash, const char *hash) {
    return (function_key){.name_hash = number_at(file, name_hash, 8), .hash = number_at(file, hash, 8)};
}

/* The size of a record differs by release, and the binary does not state it. But every release's record is aligned to 8
 * and starts with the two hashes, and no other word will equal a name's MD5. So each pair of words is a key. */
static bool read_counted(const elf_file *file, pv_string bytes, key_list *keys) {
    for (size_t at = 0; at + 16 <= bytes.size; at += 8) {
        function_key key = key_at(file, bytes.data + at, bytes.data + at + 8);
        if (key.name_hash) APPEND(keys, key);
    }
    return true;
}

/* Name hash, 4 bytes of size, function hash, a hash of file names, and a mapping of that size; aligned to 8. */
static bool read_covered(const elf_file *file, pv_string bytes, key_list *keys) {
    enum { FIXED_SIZE = 28 };
    for (uint64_t at = 0; at < bytes.size;) {
        if (bytes.size - at < FIXED_SIZE) return false;
        APPEND(keys, key_at(file, bytes.data + at, bytes.data + at + 12));
        at += FIXED_SIZE + number_at(file, bytes.data + at + 8, 4);
        if (at > bytes.size) return false;
        at += -at % 8;
    }
    return true;
}

/* GUID, checksum, and a name after its size in LEB128. */
static bool read_probed(const elf_file *file, pv_string bytes, key_list *keys) {
    for (size_t at = 0; at < bytes.size;) {
        if (bytes.size - at < 16) return false;
        APPEND(keys, key_at(file, bytes.data + at, bytes.data + at + 8));
        at += 16;
        uint64_t size = 0;
        uint8_t byte = 0x80;
        for (unsigned shift = 0; byte & 0x80; shift += 7) {
            if (at == bytes.size || shift > 56) return false;
            byte = (uint8_t)bytes.data[at++];
            size |= (uint64_t)(byte & 0x7f) << shift;
        }
        if (size > bytes.size - at) return false;
        keys->items[keys->count - 1].name = (pv_string){bytes.data + at, (size_t)size};
        at += (size_t)size;
    }
    return true;
}

static void add_name(key_list *keys, pv_string name) { APPEND(keys, (function_key){pv_name_hash(name), 0, name}); }

static bool read_strings(const elf_file *file, pv_string bytes, key_list *keys) {
    (void)file;
    for (size_t at = 0, size; at < bytes.size; at += size + 1) {
        size = strnlen(bytes.data + at, bytes.size - at);
        add_name(keys, (pv_string){bytes.data + at, size});
    }
    return true;
}

static void read_symbols(const elf_file *file, const section *table, Elf_Data *data, key_list *keys) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(file->elf, table->header.sh_link, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        if (!name || symbol.st_shndx == SHN_UNDEF) continue;
        if (type != STT_FUNC && type != STT_FILE && (type != STT_OBJECT || strncmp(name, "_ZTV", 4) != 0)) continue;
        pv_string plain = without_suffix(string_of(name));
        add_name(keys, string_of(name));
        if (name[plain.size]) add_name(keys, plain);
    }
}

static const struct {
    function_table table;
    const char *name;
    bool (*read)(const elf_file *file, pv_string bytes, key_list *keys);
} tables[] = {
    {COUNTED_FUNCTIONS, "__llvm_prf_data", read_counted},
    {COUNTED_FUNCTIONS, "__llvm_covdata", read_counted}, /* with -profile-correlate=binary */
    {COVERED_FUNCTIONS, "__llvm_covfun", read_covered},
    {PROBED_FUNCTIONS, ".pseudo_probe_desc", read_probed},
    {SYMBOL_NAMES, ".symtab", NULL},
    {EXPORTED_NAMES, ".dynsym", NULL},
    {DEBUG_NAMES, ".debug_str", read_strings},
};

static bool read_section(const elf_file *file, const section *at, size_t row, key_list *keys) {
    Elf_Data *data = content_of(file, at);
    if (!data) return false;
    if (tables[row].read)
        return tables[row].read(file, (pv_string){data->d_buf, data->d_size}, keys) ||
               damaged(file, at, "a record runs past its end");
    read_symbols(file, at, data, keys);
    return true;
}

bool read_function_table(const elf_file *file, function_table table, key_list *keys) {
    for (section at = {0}; next_section(file, &at);) {
        if (at.header.sh_type == SHT_NOBITS || at.header.sh_size == 0) continue;
        for (size_t row = 0; row < COUNT_OF(tables); row++)
            if (tables[row].table == table && strcmp(at.name, tables[row].name) == 0 &&
                !read_section(file, &at, row, keys))
                return false;
    }
    return true;
}

bool read_elf_section(const elf_file *file, const char *name, elf_section *found) {
    *found = (elf_section){0};
    for (section at = {0}; next_section(file, &at);) {
        if (strcmp(at.name, name) != 0) continue;
        if (found->present) return damaged(file, &at, "there are several of that name");
        *found = (elf_section){.present = true, .address = at.header.sh_addr, .size = at.header.sh_size};
        if (at.header.sh_type == SHT_NOBITS || at.header.sh_size == 0) continue;
        const Elf_Data *data = content_of(file, &at);
        if (!data) return false;
        found->bytes = (pv_string){data->d_buf, data->d_size};
    }
    return true;
}
