#include "input/containers/container_kind.h"

#include "input/containers/byte_stream.h"

#define MAGIC(text) {text, sizeof(text) - 1}

static const struct signature {
    container_kind kind;
    pv_string start;
} signatures[] = {
    {GZIP, MAGIC("\x1f\x8b")},
    {XZ, MAGIC("\3757zXZ\0")},
    {ZSTD, MAGIC("\x28\xb5\x2f\xfd")},
    {ZSTD, MAGIC("\x50\x2a\x4d\x18")}, /* a skippable frame, with which pzstd starts */
    {ZIP, MAGIC("PK\3\4")},
};

static bool has_at(pv_string head, size_t offset, pv_string part) {
    return head.size >= offset + part.size && memcmp(head.data + offset, part.data, part.size) == 0;
}

/* "BZh" could start a function's name, so the magic number of the first block, or of the end, must follow. */
static bool is_bzip2(pv_string head) {
    return has_at(head, 0, string_of("BZh")) &&
           (has_at(head, 4, string_of("1AY&SY")) || has_at(head, 4, string_of("\x17\x72\x45\x38\x50\x90")));
}

/* The oldest tars have no magic number. Every header has the sum of its bytes, in which that field counts as spaces. */
static bool is_tar(pv_string head) {
    enum { SUM_AT = 148, SUM_SIZE = 8 };
    if (head.size < HEAD_SIZE || !memchr(head.data, '\0', HEAD_SIZE)) return false;
    char field[SUM_SIZE + 1] = {0};
    memcpy(field, head.data + SUM_AT, SUM_SIZE);
    unsigned long stated = strtoul(field, NULL, 8);
    if (stated == 0) return false;
    unsigned long sum = 0;
    for (size_t i = 0; i < HEAD_SIZE; i++) sum += i >= SUM_AT && i < SUM_AT + SUM_SIZE ? ' ' : (uint8_t)head.data[i];
    return sum == stated;
}

bool is_empty_zip(pv_string head) { return has_at(head, 0, (pv_string)MAGIC("PK\5\6\0\0\0\0\0\0\0\0")); }

container_kind container_kind_of(pv_string head) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (has_at(head, 0, signatures[i].start)) return signatures[i].kind;
    if (is_empty_zip(head)) return ZIP;
    if (is_bzip2(head)) return BZIP2;
    return is_tar(head) ? TAR : NO_CONTAINER;
}

const char *container_name(container_kind kind) {
    static const char *const names[] = {[NO_CONTAINER] = "plain file", [GZIP] = "gzip file",   [XZ] = "xz file",
                                        [ZSTD] = "zstd file",          [BZIP2] = "bzip2 file", [TAR] = "tar archive",
                                        [ZIP] = "zip archive"};
    return names[kind];
}
