#include "input/elf/elf_file.h"

#include "input/elf/sections.h"
#include "os/output.h"
#include "os/paths.h"

#include <errno.h>

static bool damaged(const elf_file *file, const section *at, const char *reason) {
    return elf_fault(file, "cannot read the binary's section %s: %s", at->name, reason);
}

/* Inflated, if it was compressed. NULL after a fault. */
static Elf_Data *content_of(const elf_file *file, const section *at) {
    enum { COMPRESSED_WITH_ZSTD = 2 };
    bool is_compressed = at->header.sh_flags & SHF_COMPRESSED;
    if (is_compressed && !may_inflate(file, file->size, file->inflated_size)) return NULL;
    bool readable = !is_compressed || elf_compress(at->handle, 0, 0) >= 0;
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
    static const pv_string owner = {"GNU", sizeof "GNU"};
    GElf_Nhdr note;
    size_t name;
    size_t content;
    for (size_t at = 0; (at = gelf_getnote(notes, at, &note, &name, &content));) {
        pv_string bytes = {notes->d_buf, notes->d_size};
        if (note.n_type == NT_GNU_BUILD_ID && same_bytes(part_of(bytes, name, note.n_namesz), owner))
            file->build_id = part_of(bytes, content, note.n_descsz);
    }
}

bool open_binary(const pv_context *context, const char *path, char **fault, elf_file *file) {
    *file = (elf_file){.context = context, .path = path, .fault = fault, .fd = open_descriptor(path)};
    file_status status = status_of_descriptor(file->fd);
    file_kind kind = status.kind;
    if (strcmp(path, "-") == 0) kind = SPECIAL_FILE;
    if (kind == NO_FILE) return elf_fault(file, "cannot read the binary: %s", strerror(errno));
    if (kind != REGULAR_FILE) return elf_fault(file, "the binary must be a regular file");
    file->size = status.size;
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->fd, ELF_C_READ, NULL);
    file->foreign = !file->elf || elf_kind(file->elf) != ELF_K_ELF;
    if (file->foreign)
        return elf_fault(file, "this is no ELF file; expected a program, a shared library or their debug file");
    protect_input(status.device, status.inode, false);
    if (!measure_sections(file)) return false;
    size_t count = 0;
    for (section at = {0}; next_section(file->elf, &at); count++) {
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

typedef struct table_reader {
    const elf_file *file;
    const section *at;
    key_list *keys;
    name_budget budget;
} table_reader;

static bool take_field(const table_reader *reader, pv_string *rest, size_t width, uint64_t *value) {
    return take_number(rest, width, elf_getident(reader->file->elf, NULL)[EI_DATA] == ELFDATA2MSB, value);
}

static bool take_leb128(pv_string *rest, uint64_t *value) {
    *value = 0;
    uint64_t byte;
    for (unsigned shift = 0; shift <= 56 && take_number(rest, 1, false, &byte); shift += 7) {
        *value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

static bool add_key(table_reader *reader, function_key key) {
    if (!pay_for_name(&reader->budget, key.name.size)) return false;
    APPEND(reader->keys, key);
    return true;
}

static bool overrun(const table_reader *reader) {
    return damaged(reader->file, reader->at, "a record runs past its end");
}

/* A pointer, an offset or a count has an upper half of all zeros or all ones, and a name's MD5 has not. */
static bool has_name_hash_every(const table_reader *reader, pv_string bytes, size_t size) {
    pv_string record;
    uint64_t word;
    while (take_bytes(&bytes, size, &record) && take_field(reader, &record, 8, &word))
        if (word >> 32 == 0 || word >> 32 == UINT32_MAX) return false;
    return bytes.size == 0;
}

/* The size of a record differs by release and by target, and the binary does not state it. But every record is aligned
 * to 8 and starts with the two hashes. If no size fits, each pair of words is taken, since only a true record will have
 * a name's MD5. */
static bool read_counted(table_reader *reader, pv_string bytes) {
    enum { WORD = 8, SMALLEST_RECORD = 40, LARGEST_RECORD = 96 };
    size_t size = SMALLEST_RECORD;
    while (size <= LARGEST_RECORD && !has_name_hash_every(reader, bytes, size)) size += WORD;
    if (size > LARGEST_RECORD) size = WORD;
    for (; bytes.size; bytes = rest_of(bytes, size)) {
        pv_string record = bytes;
        function_key key = {0};
        if (!take_field(reader, &record, WORD, &key.name_hash) || !take_field(reader, &record, WORD, &key.hash)) break;
        if (key.name_hash && !add_key(reader, key)) return false;
    }
    return true;
}

/* Name hash, 4 bytes of size, function hash, a hash of file names, and a mapping of that size; aligned to 8. */
static bool read_covered(table_reader *reader, pv_string bytes) {
    enum { FIXED_SIZE = 28 };
    while (bytes.size) {
        function_key key = {0};
        uint64_t size;
        pv_string skipped;
        if (!take_field(reader, &bytes, 8, &key.name_hash) || !take_field(reader, &bytes, 4, &size) ||
            !take_field(reader, &bytes, 8, &key.hash) || !take_bytes(&bytes, 8 + size, &skipped))
            return overrun(reader);
        if (!add_key(reader, key)) return false;
        if (!take_bytes(&bytes, -(FIXED_SIZE + size) % 8, &skipped)) break; /* the last record needs no padding */
    }
    return true;
}

/* GUID, checksum, and a name after its size in LEB128. */
static bool read_probed(table_reader *reader, pv_string bytes) {
    while (bytes.size) {
        function_key key;
        uint64_t size;
        if (!take_field(reader, &bytes, 8, &key.name_hash) || !take_field(reader, &bytes, 8, &key.hash) ||
            !take_leb128(&bytes, &size) || !take_bytes(&bytes, size, &key.name))
            return overrun(reader);
        if (!add_key(reader, key)) return false;
    }
    return true;
}

static bool add_name(table_reader *reader, pv_string name) {
    return add_key(reader, (function_key){pv_name_hash(name), 0, name});
}

static bool read_strings(table_reader *reader, pv_string bytes) {
    for (pv_string name; take_string(&bytes, &name);)
        if (!add_name(reader, name)) return false;
    return bytes.size == 0 || add_name(reader, bytes);
}

static bool read_symbols(table_reader *reader, Elf_Data *data) {
    pv_string names = strings_in(reader->file->elf, reader->at->header.sh_link);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = string_at(names, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        if (!name || symbol.st_shndx == SHN_UNDEF) continue;
        if (type != STT_FUNC && type != STT_FILE && (type != STT_OBJECT || strncmp(name, "_ZTV", 4) != 0)) continue;
        pv_string plain = pv_name_without_suffix(string_of(name));
        if (!add_name(reader, string_of(name)) || (plain.size < strlen(name) && !add_name(reader, plain))) return false;
    }
    return true;
}

static const struct {
    function_table table;
    const char *name;
    bool (*read)(table_reader *reader, pv_string bytes);
} tables[] = {
    {COUNTED_FUNCTIONS, "__llvm_prf_data", read_counted},
    {COUNTED_FUNCTIONS, "__llvm_covdata", read_counted}, /* with -profile-correlate=binary */
    {COVERED_FUNCTIONS, "__llvm_covfun", read_covered},
    {PROBED_FUNCTIONS, ".pseudo_probe_desc", read_probed},
    {SYMBOL_NAMES, ".symtab", NULL},
    {EXPORTED_NAMES, ".dynsym", NULL},
    {DEBUG_NAMES, ".debug_str", read_strings},
};

static bool read_section(table_reader *reader, size_t row) {
    Elf_Data *data = content_of(reader->file, reader->at);
    if (!data) return false;
    return tables[row].read ? tables[row].read(reader, (pv_string){data->d_buf, data->d_size})
                            : read_symbols(reader, data);
}

bool read_function_table(const elf_file *file, function_table table, key_list *keys) {
    section at = {0};
    table_reader reader = {file, &at, keys, budget_for(file)};
    while (next_section(file->elf, &at)) {
        if (at.header.sh_type == SHT_NOBITS || at.header.sh_size == 0) continue;
        for (size_t row = 0; row < COUNT_OF(tables); row++)
            if (tables[row].table == table && strcmp(at.name, tables[row].name) == 0 && !read_section(&reader, row))
                return false;
    }
    return true;
}

bool read_elf_section(const elf_file *file, const char *name, elf_section *found) {
    *found = (elf_section){0};
    for (section at = {0}; next_section(file->elf, &at);) {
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
