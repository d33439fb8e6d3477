/* Tells the containers apart by their first bytes. */
#include "formats/object/containers.h"

#define MAGIC(bytes) {bytes, sizeof(bytes) - 1}

static const struct {
    pv_string start;
    pv_container container;
} magics[] = {
    {MAGIC("\177ELF"), PV_ELF},
    {MAGIC("\xce\xfa\xed\xfe"), PV_MACH_O},
    {MAGIC("\xcf\xfa\xed\xfe"), PV_MACH_O},
    {MAGIC("\xfe\xed\xfa\xce"), PV_MACH_O},
    {MAGIC("\xfe\xed\xfa\xcf"), PV_MACH_O},
    {MAGIC("\0asm"), PV_WASM},
    {MAGIC("!<arch>\n"), PV_ARCHIVE},
    {MAGIC("!<thin>\n"), PV_ARCHIVE},
    {MAGIC("BC\xc0\xde"), PV_BITCODE},
    {MAGIC("\xde\xc0\x17\x0b"), PV_BITCODE}, /* in Apple's wrapper */
};

/* A Java class has the same magic number, followed by a version that is 45 or more. */
static bool is_universal(pv_string start) {
    enum { OLDEST_JAVA_VERSION = 45 };
    uint64_t magic = pv_uint_in(start, 0, 4, true);
    return (magic == 0xcafebabe || magic == 0xcafebabf) && pv_uint_in(start, 4, 4, true) < OLDEST_JAVA_VERSION;
}

/* Text can start with these letters too, but has no NUL. */
static bool is_pe(pv_string start) { return pv_str_starts(start, pv_str("MZ")) && pv_str_has(start, '\0'); }

/* COFF has no magic number. An object starts with its machine, and has no optional header. */
static bool is_coff(pv_string start) {
    enum { OPTIONAL_HEADER_SIZE_AT = 16, HEADER_SIZE = 20 };
    return start.size >= HEADER_SIZE && pv_coff_architecture(pv_uint_in(start, 0, 2, false)) &&
           pv_uint_in(start, OPTIONAL_HEADER_SIZE_AT, 2, false) == 0;
}

/* Its signature is also that of an import library's members, so the class ID decides. */
static bool is_big_coff(pv_string start) {
    enum { CLASS_ID_AT = 12 };
    pv_string class_id = PV_LITERAL("\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8");
    return pv_str_starts(start, PV_LITERAL("\0\0\xff\xff")) && pv_str_starts(pv_str_drop(start, CLASS_ID_AT), class_id);
}

pv_container pv_container_of(const void *data, size_t size) {
    pv_string start = pv_str_head((pv_string){data, size}, 64);
    for (size_t i = 0; i < PV_COUNT_OF(magics); i++)
        if (pv_str_starts(start, magics[i].start)) return magics[i].container;
    if (is_universal(start)) return PV_UNIVERSAL;
    if (is_pe(start)) return PV_PE;
    return is_coff(start) || is_big_coff(start) ? PV_COFF : PV_NO_CONTAINER;
}

const char *pv_container_name(pv_container container) {
    static const char *const names[] = {
        [PV_ELF] = "ELF",   [PV_MACH_O] = "Mach-O",   [PV_COFF] = "COFF",           [PV_PE] = "PE",
        [PV_WASM] = "wasm", [PV_ARCHIVE] = "archive", [PV_UNIVERSAL] = "universal", [PV_BITCODE] = "bitcode",
    };
    return (unsigned)container < PV_COUNT_OF(names) && names[container] ? names[container] : "unknown";
}
