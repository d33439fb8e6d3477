/* Everything that reads a binary's debug info. The input is the binary, and then perhaps its file split.dwo. */
#include "command/scratch.h"
#include "harness/parts.h"
#include "harness/session.h"
#include "input/dwarf/debug_info.h"
#include "input/dwarf/debug_lines.h"
#include "input/dwarf/source_map.h"
#include "os/output.h"

enum { ADDRESSES = 48 };

typedef struct reading {
    binary_file file;
    char *fault;
    uint64_t digest, name_bytes;
} reading;

static void note_name(reading *r, pv_string name) {
    r->digest = pvf_mix_bytes(r->digest, name);
    r->name_bytes += name.size;
}

static void note_record(void *user, const debug_function *function) {
    reading *r = user;
    note_name(r, function->record.name);
    r->digest = pvf_mix(pvf_mix(r->digest, function->record.counters_address), function->record.counter_count);
}

static void note_origin(void *user, const debug_function *function) {
    if (function->linkage_name) note_name(user, string_of(function->linkage_name));
    if (function->file) note_name(user, string_of(function->file));
}

static uint64_t hash_name(void *user, pv_string linkage_name, bool is_defined) {
    note_name(user, linkage_name);
    return pvf_mix_bytes(is_defined, linkage_name) | 1;
}

static void note_line(void *user, pv_code_line line) {
    (void)user;
    pvf_require(NULL, line.offset <= UINT16_MAX && !line.reserved, "a line's offset has 16 bits");
}

static bool read_records(reading *r) { return read_debug_functions(&r->file, false, note_record, r); }
static bool read_origins(reading *r) { return read_debug_functions(&r->file, true, note_origin, r); }
static bool read_lines(reading *r) { return read_debug_lines(&r->file, &(line_visitor){hash_name, note_line, r}); }

static bool read_names(reading *r) {
    key_list keys = {0};
    bool ok = read_debug_names(&r->file, &keys);
    for (size_t i = 0; i < keys.count; i++) note_name(r, keys.items[i].name);
    free(keys.items);
    return ok;
}

static bool describe_address(reading *r, source_map *map, uint64_t address, uint64_t *digest) {
    pv_source_chain chain = {0};
    if (!find_source_chain(map, address, &chain)) return false;
    r->digest = pvf_mix_bytes(chain.depth, chain.file);
    for (size_t i = 0; i < chain.depth; i++) {
        r->digest = pvf_mix_bytes(r->digest, chain.frames[i].function); /* lent, and so not charged */
        r->digest = pvf_mix(pvf_mix(r->digest, chain.frames[i].line), chain.frames[i].column);
    }
    *digest = r->digest;
    return true;
}

/* Addresses all over the segments, each of them twice. */
static bool read_addresses(reading *r) {
    const pv_object_info *info = &r->file.info;
    source_map *map = open_source_map(&r->file);
    bool ok = map != NULL;
    uint64_t digests[2][ADDRESSES];
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; ok && i < ADDRESSES; i++) {
            uint64_t address = pvf_mix(0, i) % 256;
            if (info->segment_count) address += info->segments[i % info->segment_count].address;
            ok = describe_address(r, map, address, &digests[round][i]);
        }
    }
    pvf_require(NULL, !ok || memcmp(digests[0], digests[1], sizeof digests[0]) == 0,
                "an address has the same frames when it is looked up again");
    close_source_map(map);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool (*const readers[])(reading *) = {read_records, read_origins, read_lines, read_names, read_addresses};
    pvf_parts parts = pvf_split(data, size);
    pvf_enter_scratch();
    pvf_put_file("program", parts.items[0]);
    if (parts.count > 1) pvf_put_file("split.dwo", parts.items[1]);
    pvf_session session;
    /* Only a ratio below the default goes by the input's true size. */
    pvf_begin(&session, (pv_limits){.inflated_size = 1 << 20, .expansion = 16}, 1);
    const pv_limits *limits = pv_context_limits(session.context);
    bool is_binary = true;
    for (size_t i = 0; is_binary && i < COUNT_OF(readers); i++) {
        reading r = {0};
        is_binary = open_binary(session.context, "program", &r.fault, &r.file);
        bool ok = is_binary && readers[i](&r);
        pvf_require(NULL, ok == !r.fault, "there is a complaint just if reading fails");
        pvf_require(NULL, r.name_bytes <= (32 << 20) + (limits->expansion * size),
                    "names keep to the limit on expansion");
        close_binary(&r.file);
        free(r.fault);
    }
    pvf_end(&session);
    forget_protected_inputs();
    pvf_leave_scratch();
    return is_binary ? 0 : -1;
}
