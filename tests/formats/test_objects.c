/* The reader of binaries, on one program that is built for every container. */
#include "support/harness.h"

#include <stdio.h>

static pvt_file load(const char *name) { return pvt_load(pvt_format("corpus/objects/%s", name)); }

static const char *load_member(void *user, const char *path, pv_string *bytes) {
    pvt_file member = load(path);
    *bytes = (pv_string){(const char *)member.data, member.size};
    return NULL;
}

static pvt_result open_with(pvt_file file, pv_objects_options options, pv_objects **objects) {
    options.size = sizeof options;
    options.source = "app";
    return pvt_outcome(pv_objects_open(pvt_context(), file.data, file.size, &options, objects));
}

static pv_objects *open_sound(pvt_file file) {
    pv_objects *objects;
    pvt_expect_clean(open_with(file, (pv_objects_options){.load_member = load_member}, &objects));
    return objects;
}

static pvt_result outcome_of(pvt_file file, pv_objects_options options) {
    pv_objects *objects;
    pvt_result result = open_with(file, options, &objects);
    pv_objects_free(objects);
    return result;
}

static pvt_result check(pvt_file file) { return outcome_of(file, (pv_objects_options){0}); }

/* ---- Sound files ---- */

typedef struct tally {
    uint64_t sought_name, sought_hash;
    size_t all, found;
} tally;

static void count_function(void *user, uint64_t name_hash, uint64_t hash, pv_string name) {
    tally *t = user;
    t->all++;
    t->found += name_hash == t->sought_name && hash == t->sought_hash;
}

static tally search(pv_objects *objects, pv_function_table table, const char *name, uint64_t hash) {
    tally t = {.sought_name = pv_name_hash(pv_string_of(name)), .sought_hash = hash};
    assert_int_equal(pv_objects_functions(objects, table, count_function, &t), PV_OK);
    return t;
}

static const struct described {
    const char *name;
    size_t objects;
    const char *label, *architecture; /* of the last object, as are the rest */
    pv_container container;
    int pointer_size;
    size_t build_id_size;
    bool big_endian, linked, has_symbols;
} described[] = {
    {"elf64.elf", 1, "app", "x86_64", PV_ELF, 8, 20, false, true, true},
    {"elf32.elf", 1, "app", "i386", PV_ELF, 4, 20, false, true, true},
    {"elf64-big-endian.elf", 1, "app", "ppc64", PV_ELF, 8, 20, true, true, true},
    {"elf32-big-endian.o", 1, "app", "ppc", PV_ELF, 4, 0, true, false, true},
    {"macho64.macho", 1, "app", "x86_64", PV_MACH_O, 8, 16, false, true, true},
    {"macho32.o", 1, "app", "armv7", PV_MACH_O, 4, 0, false, false, true},
    {"coff64.obj", 1, "app", "x86_64", PV_COFF, 8, 0, false, false, true},
    {"coff32.obj", 1, "app", "i386", PV_COFF, 4, 0, false, false, true},
    {"bigobj.obj", 1, "app", "x86_64", PV_COFF, 8, 0, false, false, true},
    {"pe64.exe", 1, "app", "x86_64", PV_PE, 8, 16, false, true, false},
    {"pe32.exe", 1, "app", "i386", PV_PE, 4, 16, false, true, false},
    {"wasm32.wasm", 1, "app", "wasm32", PV_WASM, 4, 20, false, true, false},
    {"gnu.a", 2, "app(dice_with_a_long_name.o)", "x86_64", PV_ELF, 8, 0, false, false, true},
    {"bsd.a", 2, "app(dice_with_a_long_name.o)", "arm64", PV_MACH_O, 8, 0, false, false, true},
    {"windows.lib", 2, "app(dice_with_a_long_name.o)", "x86_64", PV_COFF, 8, 0, false, false, true},
    {"thin.a", 1, "app(elf32-big-endian.o)", "ppc", PV_ELF, 4, 0, true, false, true},
    {"universal.macho", 2, "app(arm64)", "arm64", PV_MACH_O, 8, 0, false, false, true},
    {"universal64.macho", 2, "app(arm64)", "arm64", PV_MACH_O, 8, 0, false, false, true},
    {"universal.a", 2, "app(arm64)(dice_with_a_long_name.o)", "arm64", PV_MACH_O, 8, 0, false, false, true},
};

static void each_container_is_described(void **state) {
    for (const struct described *d = described; d < described + PVT_COUNT_OF(described); d++) {
        pv_objects *objects = open_sound(load(d->name));
        const pv_object_info *info = pv_objects_at(objects, d->objects - 1);
        assert_non_null(info);
        assert_null(pv_objects_at(objects, d->objects));
        assert_string_equal(info->label, d->label);
        assert_string_equal(info->architecture, d->architecture);
        assert_int_equal(info->container, d->container);
        assert_int_equal(info->pointer_size, d->pointer_size);
        assert_int_equal(info->build_id.size, d->build_id_size);
        assert_int_equal(info->big_endian, d->big_endian);
        assert_int_equal(info->linked, d->linked);
        assert_true(info->instrumented);
        pv_objects_free(objects);
    }
}

static void each_container_lists_the_same_functions(void **state) {
    enum { FUNCTIONS = 3, HASH_OF_WINS = 6354911 };
    for (const struct described *d = described; d < described + PVT_COUNT_OF(described); d++) {
        pv_objects *objects = open_sound(load(d->name));
        size_t copies = strstr(d->name, "universal") && strstr(d->name, ".macho") ? 2 : 1;
        for (int table = PV_COUNTED_FUNCTIONS; table <= PV_COVERED_FUNCTIONS; table++) {
            tally t = search(objects, (pv_function_table)table, "dice.c:wins", HASH_OF_WINS);
            if (t.all != FUNCTIONS * copies || t.found != copies)
                fail_msg("%s: table %d has %zu of %zu", d->name, table, t.found, t.all);
        }
        if (search(objects, PV_SYMBOL_NAMES, "count_wins", 0).found != (d->has_symbols ? copies : 0))
            fail_msg("%s: symbols", d->name);
        pv_objects_free(objects);
    }
}

static pv_section_content section_of(pv_objects *objects, pv_section_role role) {
    pv_section_content content;
    assert_int_equal(pv_objects_section(objects, 0, role, &content), PV_OK);
    return content;
}

static pvt_file copy_of(pv_string bytes) { return pvt_bytes(bytes.data, bytes.size); }

static void the_names_are_the_same_bytes_everywhere(void **state) {
    static const char *const names[] = {"elf32-big-endian.o", "macho64.macho", "macho32-swapped.o", "coff32.obj",
                                        "bigobj.obj",         "pe64.exe",      "pe32.exe",          "wasm32.wasm"};
    pv_objects *elf = open_sound(load("elf64.elf"));
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++) {
        pv_objects *other = open_sound(load(names[i]));
        pvt_expect_same(copy_of(section_of(other, PV_NAMES_SECTION).bytes),
                        copy_of(section_of(elf, PV_NAMES_SECTION).bytes));
        pv_objects_free(other);
    }
    pv_objects_free(elf);
}

static void the_build_id_is_what_the_windows_runtime_writes(void **state) {
    pv_objects *objects = open_sound(load("pe64.exe"));
    pv_string id;
    assert_true(pv_instr_binary_id_at(pvt_profile(pvt_load("corpus/object-runs/pe64.profraw")), 0, &id));
    pvt_expect_same(copy_of(pv_objects_at(objects, 0)->build_id), copy_of(id));
    pv_objects_free(objects);
}

static void one_segment_holds_the_code(void **state) {
    static const char *const names[] = {"elf64.elf", "elf32.elf", "elf64-big-endian.elf", "macho64.macho"};
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++) {
        pv_objects *objects = open_sound(load(names[i]));
        const pv_object_info *info = pv_objects_at(objects, 0);
        uint64_t counters = section_of(objects, PV_COUNTERS_SECTION).address;
        size_t executable = 0;
        size_t with_counters = 0;
        for (const pv_load_segment *s = info->segments; s < info->segments + info->segment_count; s++) {
            executable += s->executable;
            with_counters += !s->executable && counters - s->address < s->size;
        }
        assert_int_equal(executable, 1);
        assert_int_equal(with_counters, 1);
        pv_objects_free(objects);
    }
}

static void dwarf_is_found_by_its_name_in_elf_and_inflated(void **state) {
    static const char *const names[] = {"elf64.elf", "macho-correlated.dwarf", "pe64-dwarf.exe"};
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++) {
        pv_objects *objects = open_sound(load(names[i]));
        pv_section_content content;
        assert_int_equal(pv_objects_dwarf_section(objects, 0, ".debug_info", &content), PV_OK);
        assert_int_equal(content.count, 1);
        assert_int_equal((uint8_t)content.bytes.data[0] + (256 * (uint8_t)content.bytes.data[1]) + 4,
                         content.bytes.size);
        assert_int_equal(pv_objects_dwarf_section(objects, 0, ".debug_i", &content), PV_OK);
        assert_int_equal(content.count, 0);
        pv_objects_free(objects);
    }
}

static void an_architecture_picks_a_slice(void **state) {
    pv_objects *objects;
    pvt_expect_clean(open_with(load("universal.macho"), (pv_objects_options){.architecture = "aarch64"}, &objects));
    assert_string_equal(pv_objects_at(objects, 0)->architecture, "arm64");
    assert_null(pv_objects_at(objects, 1));
    pv_objects_free(objects);
    pv_objects_options other = {.architecture = "i386"};
    pvt_expect(outcome_of(load("universal.macho"), other), PV_R_WRONG_ARCHITECTURE, PVT_OFFSET(0),
               "only for x86_64, arm64");
    pvt_expect(outcome_of(load("elf64.elf"), other), PV_R_WRONG_ARCHITECTURE, PVT_OFFSET(0), "is for x86_64");
}

static void numbers_that_name_nothing_are_refused(void **state) {
    pv_objects *objects = open_sound(load("elf64.elf"));
    pv_section_content content;
    assert_int_equal(pv_objects_section(objects, 1, PV_NAMES_SECTION, &content), PV_BAD_ARGUMENT);
    /* NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): as a program for a later release would */
    assert_int_equal(pv_objects_section(objects, 0, (pv_section_role)9, &content), PV_BAD_ARGUMENT);
    assert_int_equal(pv_objects_functions(objects, (pv_function_table)5, count_function, NULL), PV_BAD_ARGUMENT);
    /* NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange) */
    pv_objects_free(objects);
}

/* ---- Damage ---- */

typedef struct field_search {
    const char *name;
    size_t left; /* occurrences to pass over */
    bool found;
    pvt_field field;
} field_search;

static void match_field(void *user, const pv_field *field) {
    field_search *s = user;
    if (s->found || field->kind == PV_FIELD_MEANING || strcmp(field->name, s->name) != 0 || s->left-- > 0) return;
    s->found = true;
    s->field = (pvt_field){(size_t)field->place.position, field->bytes.size, field->value};
}

static pvt_field find(pvt_file file, const char *name, size_t occurrence) {
    field_search s = {.name = name, .left = occurrence};
    outcome_of(file, (pv_objects_options){.on_field = match_field, .user = &s});
    if (!s.found) fail_msg("%s has no such field as %s", file.name, name);
    return s.field;
}

enum place { AT_FIELD, AT_END, AT_START };

static const struct damage {
    const char *name, *field;
    size_t occurrence;
    uint64_t value; /* stored as little-endian */
    pv_rule rule;
    enum place place;
    const char *words;
} damages[] = {
    {"elf64.elf", "EI_CLASS", 0, 3, PV_R_BAD_FIELD, AT_FIELD, "expected 1 (32-bit) or 2"},
    {"elf64.elf", "e_shentsize", 0, 40, PV_R_BAD_FIELD, AT_FIELD, "expected 64"},
    {"elf32.elf", "e_phentsize", 0, 56, PV_R_BAD_FIELD, AT_FIELD, "expected 32"},
    {"elf64.elf", "e_shoff", 0, 0, PV_R_UNSUPPORTED_BINARY, AT_START, "no section table"},
    {"elf64.elf", "e_shoff", 0, UINT64_MAX, PV_R_TRUNCATED, AT_END, "the section table"},
    {"elf64.elf", "e_shnum", 0, 60000, PV_R_TRUNCATED, AT_END, "the section table"},
    {"elf64.elf", "e_phnum", 0, 60000, PV_R_TRUNCATED, AT_END, "the segment table"},
    {"elf32.elf", "e_shstrndx", 0, 1, PV_R_BAD_INDEX, AT_FIELD, "no string table"},
    {"elf64-big-endian.elf", "e_shstrndx", 0, 999, PV_R_BAD_INDEX, AT_FIELD, "no string table"},
    {"elf64.elf", "sh_name", 2, 9999, PV_R_BAD_INDEX, AT_FIELD, "byte 9999 of the table of section names"},
    {"elf64.elf", "sh_size", 2, UINT64_MAX, PV_R_TRUNCATED, AT_END, "a section"},
    {"elf64.elf", "ch_type", 0, 7, PV_R_BAD_FIELD, AT_FIELD, "expected 1 (zlib)"},
    {"macho64.macho", "cmdsize", 1, 4, PV_R_BAD_FIELD, AT_FIELD, "at least 8"},
    {"macho64.macho", "sizeofcmds", 0, 1 << 30, PV_R_TRUNCATED, AT_END, "the load commands"},
    {"macho32.o", "offset", 1, 1 << 30, PV_R_TRUNCATED, AT_END, "a section"},
    {"macho32.o", "nsyms", 0, UINT32_MAX, PV_R_TRUNCATED, AT_END, "the symbol table"},
    {"universal.macho", "nfat_arch", 0, 0, PV_R_BAD_FIELD, AT_FIELD, "expected 1 to 44"},
    {"universal.macho", "size", 1, UINT32_MAX, PV_R_TRUNCATED, AT_END, "a slice"},
    {"coff64.obj", "NumberOfSections", 0, 60000, PV_R_TRUNCATED, AT_END, "the section table"},
    {"bigobj.obj", "NumberOfSymbols", 0, UINT32_MAX, PV_R_TRUNCATED, AT_END, "the symbol table"},
    {"coff64.obj", "Name", 0, '/' | 'x' << 8, PV_R_BAD_NUMBER, AT_FIELD, "an offset after the slash"},
    {"coff64.obj", "Name", 0, 0x393939392f, PV_R_BAD_INDEX, AT_FIELD, "byte 9999 of the string table"},
    {"pe32.exe", "PE signature", 0, 0, PV_R_UNKNOWN_FORMAT, AT_FIELD, "no PE signature"},
    {"pe32.exe", "Magic", 0, 0x107, PV_R_BAD_FIELD, AT_FIELD, "expected 0x10b or 0x20b"},
    {"pe64.exe", "debug directory address", 0, 1 << 30, PV_R_BAD_OFFSET, AT_FIELD, "no section holds"},
    {"wasm32.wasm", "version", 0, 0x1000d, PV_R_UNSUPPORTED_BINARY, AT_FIELD, "component"},
    {"wasm32.wasm", "segment mode", 0, 3, PV_R_BAD_FIELD, AT_FIELD, "expected 0, 1 or 2"},
    {"wasm32.wasm", "opcode", 0, 0x10, PV_R_BAD_FIELD, AT_FIELD, "opcode 0x10"},
    {"wasm32.wasm", "segment index", 1, 0, PV_R_BAD_INDEX, AT_FIELD, "out of order"},
    {"gnu.a", "end of header", 2, 0, PV_R_BAD_ARCHIVE, AT_FIELD, "a line feed"},
    {"gnu.a", "member size", 2, 'x', PV_R_BAD_ARCHIVE, AT_FIELD, "expected a number"},
    {"gnu.a", "member name", 3, 0x202020393939392f, PV_R_BAD_ARCHIVE, AT_FIELD, "the table of long names"},
    {"bsd.a", "member name", 1, 0x39393939392f3123, PV_R_BAD_ARCHIVE, AT_FIELD, "a name within the member"},
};

static void damage_is_named_and_placed(void **state) {
    for (const struct damage *d = damages; d < damages + PVT_COUNT_OF(damages); d++) {
        pvt_file file = load(d->name);
        pvt_field field = find(file, d->field, d->occurrence);
        pvt_put(file, field.offset, field.size < 8 ? field.size : 8, d->value);
        const size_t places[] = {[AT_FIELD] = field.offset, [AT_END] = file.size, [AT_START] = 0};
        pvt_expect(check(file), d->rule, PVT_OFFSET(places[d->place]), d->words);
    }
}

static void an_elf_file_may_keep_its_counts_in_the_first_section(void **state) {
    pvt_file file = load("elf64.elf");
    pvt_field count = find(file, "e_shnum", 0);
    pvt_field names = find(file, "e_shstrndx", 0);
    pvt_put(file, find(file, "sh_size", 0).offset, 8, count.value);
    pvt_put(file, find(file, "sh_link", 0).offset, 4, names.value);
    pvt_put(file, count.offset, 2, 0);
    pvt_put(file, names.offset, 2, 0xffff);
    pv_objects *objects = open_sound(file);
    assert_int_equal(section_of(objects, PV_COUNTERS_SECTION).size, 64);
    pv_objects_free(objects);
}

static void a_fault_in_a_member_names_it(void **state) {
    pvt_file file = load("gnu.a");
    size_t at = find(file, "e_shentsize", 1).offset;
    pvt_put(file, at, 2, 1);
    assert_string_equal(pvt_expect(check(file), PV_R_BAD_FIELD, PVT_OFFSET(at), "e_shentsize")->source,
                        "app(dice_with_a_long_name.o)");
}

static void other_kinds_are_refused_by_name(void **state) {
    static const char wasm_object[] = "\0asm\1\0\0\0\0\11\7linking\2";
    pvt_expect(check(pvt_text("")), PV_R_EMPTY_FILE, PVT_OFFSET(0), "empty");
    pvt_expect(check(pvt_text("#!/bin/sh\n")), PV_R_UNKNOWN_FORMAT, PVT_OFFSET(0), "no ELF");
    pvt_expect(check(pvt_bytes("\xca\xfe\xba\xbe\0\0\0\x41", 8)), PV_R_UNKNOWN_FORMAT, PVT_OFFSET(0),
               "no ELF"); /* a Java class */
    pvt_expect(check(pvt_text("BC\xc0\xde")), PV_R_UNSUPPORTED_BINARY, PVT_OFFSET(0), "bitcode");
    pvt_expect(check(pvt_bytes(wasm_object, sizeof wasm_object - 1)), PV_R_UNSUPPORTED_BINARY, PVT_OFFSET(10),
               "wasm object");
    pvt_expect(check(pvt_head(load("wasm32.wasm"), 8)), PV_R_UNSUPPORTED_BINARY, PVT_OFFSET(0), "no name section");
    pvt_expect(check(load("thin.a")), PV_R_UNSUPPORTED_BINARY, PVT_NOWHERE, "thin archive");
}

static pvt_result read_debug_abbrev(const char *field_name, uint64_t value) {
    pvt_file file = load("elf64.elf");
    pvt_field field = find(file, field_name, 0);
    pvt_put(file, field.offset, field.size, value);
    pv_objects *objects = open_sound(file);
    pv_section_content content;
    pvt_result result = pvt_outcome(pv_objects_dwarf_section(objects, 0, ".debug_abbrev", &content));
    assert_int_equal(content.count, 0);
    pv_objects_free(objects);
    return result;
}

static void a_compressed_section_fails_only_when_it_is_asked_for(void **state) {
    pv_place stream = PVT_OFFSET(find(load("elf64.elf"), "ch_addralign", 0).offset + 8);
    pvt_expect(read_debug_abbrev("ch_type", 2), PV_R_UNSUPPORTED_BINARY, stream, "zstd");
    pvt_expect(read_debug_abbrev("ch_size", 5), PV_R_BAD_COMPRESSION, stream, "holds more");
    pvt_limit((pv_limits){.inflated_size = 1000});
    pvt_expect(read_debug_abbrev("ch_size", 2000), PV_R_LIMIT, stream, "max-inflated-size");
}

/* ---- Truncation ---- */

static uint64_t mix(uint64_t digest, uint64_t value) { return (digest * 1000003) + value; }

static void mix_function(void *digest, uint64_t name_hash, uint64_t hash, pv_string name) {
    *(uint64_t *)digest = mix(mix(*(uint64_t *)digest, name_hash), hash);
}

/* Of all that can be asked; 0 if the file is refused or has no object. The swapped Mach-O file has tables that fail. */
static uint64_t digest_of(pvt_file file) {
    pv_objects *objects;
    open_with(file, (pv_objects_options){.load_member = load_member}, &objects);
    uint64_t digest = 0;
    const pv_object_info *info;
    for (size_t i = 0; objects && (info = pv_objects_at(objects, i)); i++) {
        /* Wasm has no table of sections, so nothing shows that it was cut just before its last one, the build ID. */
        digest = mix(digest, info->container == PV_WASM ? 1 : pv_name_hash(info->build_id));
        for (int role = 0; role <= PV_PROBES_SECTION; role++) {
            pv_section_content content;
            assert_int_equal(pv_objects_section(objects, i, (pv_section_role)role, &content), PV_OK);
            digest = mix(mix(mix(digest, content.count), content.address), pv_name_hash(content.bytes));
        }
    }
    for (int table = 0; objects && table <= PV_EXPORTED_NAMES; table++) {
        pv_status status = pv_objects_functions(objects, (pv_function_table)table, mix_function, &digest);
        digest = mix(digest, status);
    }
    pv_objects_free(objects);
    return digest;
}

static void cut_everywhere(pvt_file whole) {
    uint64_t expected = digest_of(whole);
    assert_int_not_equal(expected, 0);
    char name[256];
    snprintf(name, sizeof name, "%s", whole.name);
    uint8_t *bytes = test_malloc(whole.size);
    memcpy(bytes, whole.data, whole.size);
    for (size_t size = 0; size < whole.size; size++) {
        uint64_t digest = digest_of(pvt_bytes(bytes, size));
        if (digest && digest != expected) fail_msg("%s reads differently when cut to %zu bytes", name, size);
        if (size % 64 == 0) pvt_reset();
    }
    test_free(bytes);
}

static void every_truncation_is_refused_or_reads_the_same(void **state) {
    pvt_each("corpus/objects/*", cut_everywhere);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_container_is_described),
        PVT_TEST(each_container_lists_the_same_functions),
        PVT_TEST(the_names_are_the_same_bytes_everywhere),
        PVT_TEST(the_build_id_is_what_the_windows_runtime_writes),
        PVT_TEST(one_segment_holds_the_code),
        PVT_TEST(dwarf_is_found_by_its_name_in_elf_and_inflated),
        PVT_TEST(an_architecture_picks_a_slice),
        PVT_TEST(numbers_that_name_nothing_are_refused),
        PVT_TEST(damage_is_named_and_placed),
        PVT_TEST(an_elf_file_may_keep_its_counts_in_the_first_section),
        PVT_TEST(a_fault_in_a_member_names_it),
        PVT_TEST(other_kinds_are_refused_by_name),
        PVT_TEST(a_compressed_section_fails_only_when_it_is_asked_for),
        PVT_TEST(every_truncation_is_refused_or_reads_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
