#include "input/dwarf/elfutils/wrap_in_elf.h"

#include <gelf.h>

enum { NAME_ROOM = 24 };

/* Also the table of section names. ELF's first section is empty, and the second is this table. */
static const char names[][NAME_ROOM] = {
    "",
    ".shstrtab",
    ".debug_info",
    ".debug_abbrev",
    ".debug_str",
    ".debug_str_offsets",
    ".debug_line_str",
    ".debug_line",
    ".debug_addr",
    ".debug_ranges",
    ".debug_rnglists",
    ".debug_loc",
    ".debug_loclists",
};

enum { NAMES_SECTION = 1, SECTIONS = COUNT_OF(names) };

typedef struct elf_headers {
    Elf64_Ehdr file;
    Elf64_Shdr sections[SECTIONS];
} elf_headers;

static Elf64_Ehdr file_header(unsigned char byte_order) {
    return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, byte_order, EV_CURRENT},
                        .e_type = ET_EXEC,
                        .e_version = EV_CURRENT,
                        .e_shoff = offsetof(elf_headers, sections),
                        .e_ehsize = sizeof(Elf64_Ehdr),
                        .e_shentsize = sizeof(Elf64_Shdr),
                        .e_shnum = SECTIONS,
                        .e_shstrndx = NAMES_SECTION};
}

static bool put_in_byte_order(void *headers, size_t size, Elf_Type type, unsigned char byte_order) {
    Elf_Data data = {.d_buf = headers, .d_type = type, .d_size = size, .d_version = EV_CURRENT};
    return elf64_xlatetof(&data, &data, byte_order) != NULL;
}

char *wrap_in_elf(const binary_file *file, size_t *size) {
    unsigned char byte_order = file->info.big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    elf_headers headers = {.file = file_header(byte_order)};
    pv_section_content contents[SECTIONS] = {[NAMES_SECTION] = {.bytes = {(const char *)names, sizeof names}}};
    *size = sizeof headers;
    for (size_t i = NAMES_SECTION; i < SECTIONS; i++) {
        if (i > NAMES_SECTION && !read_dwarf_section(file, names[i], &contents[i])) return NULL;
        headers.sections[i] = (Elf64_Shdr){.sh_name = (Elf64_Word)(i * NAME_ROOM),
                                           .sh_type = i == NAMES_SECTION ? SHT_STRTAB : SHT_PROGBITS,
                                           .sh_offset = *size,
                                           .sh_size = contents[i].bytes.size};
        *size += contents[i].bytes.size;
        if (*size < contents[i].bytes.size || *size - sizeof headers - sizeof names > file->mapped.bytes.size) {
            report_binary_fault(file, "the binary is damaged: its sections overlap");
            return NULL;
        }
    }
    char *image = allocated(malloc(*size));
    for (size_t i = 0; i < SECTIONS; i++)
        if (contents[i].bytes.size)
            memcpy(image + headers.sections[i].sh_offset, contents[i].bytes.data, contents[i].bytes.size);
    if (put_in_byte_order(&headers.file, sizeof headers.file, ELF_T_EHDR, byte_order) &&
        put_in_byte_order(headers.sections, sizeof headers.sections, ELF_T_SHDR, byte_order))
        return memcpy(image, &headers, sizeof headers);
    report_binary_fault(file, "libelf failed: %s", elf_errmsg(-1));
    free(image);
    return NULL;
}
