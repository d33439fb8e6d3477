/* Reading and validating a profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* An indexed file is of PV_INSTR, even if it also holds a memory profile. profvet/memprof.h says more. */
typedef enum pv_family { PV_ANY_FAMILY = 0, PV_INSTR = 1, PV_SAMPLE = 2, PV_MEMPROF = 3 } pv_family;

typedef enum pv_format {
    PV_NO_FORMAT = 0,
    PV_RAW = 1,
    PV_INDEXED = 2,
    PV_INSTR_TEXT = 3,
    PV_SAMPLE_TEXT = 4,
    PV_SAMPLE_BINARY = 5,
    PV_SAMPLE_COMPACT = 6,
    PV_SAMPLE_EXTBINARY = 7,
    PV_SAMPLE_GCOV = 8,
    PV_MEMPROF_RAW = 9,
    PV_MEMPROF_YAML = 10,
} pv_format;

/* [any, static] Returns a format's short name, which is also the command's, or "unknown" for PV_NO_FORMAT. */
PV_API const char *pv_format_name(pv_format format);
/* [any, plain] Returns the family that a format holds, or PV_ANY_FAMILY if there is no such format. */
PV_API pv_family pv_format_family(pv_format format);

typedef enum pv_field_kind {
    PV_FIELD_NUMBER = 0,
    PV_FIELD_TEXT = 1,
    PV_FIELD_BYTES = 2,
    PV_FIELD_MEANING = 3, /* no bytes: `name` says what the field before it means */
} pv_field_kind;

/* One step of a parser. Valid during the callback only. */
typedef struct pv_field {
    pv_field_kind kind;
    pv_place place;
    pv_string bytes;
    const char *name;
    uint64_t value; /* for PV_FIELD_NUMBER */
    pv_string function;
} pv_field;

typedef void (*pv_field_fn)(void *user, const pv_field *field);

/* What is known of an input, even of one that is refused. */
typedef struct pv_file_info {
    pv_format format;
    uint32_t version;         /* 0 for text */
    uint32_t skipped_modules; /* those that use_module turned down */
    /* The bytes show that a runtime in continuous mode wrote this raw file. Those of a program without value sites
     * need not, so false proves nothing. */
    bool continuous;
    /* After a raw file is refused, the build ID of the module at fault. It lies in the input's bytes, so a call that
     * takes a path leaves it empty. Also empty if the module has none, or if that is itself cut or damaged. */
    pv_string build_id;
    uint64_t reserved[3 - (sizeof(pv_string) / 8)];
} pv_file_info;

typedef struct pv_profile pv_profile;
typedef struct pv_merger pv_merger;

/* A program built with -profile-correlate writes only counters. Its records stay in its binary or its debug info, which
 * the caller opens. The library checks all that it is told of them. Addresses are those of link time. */
typedef struct pv_binary_function {
    pv_string name;
    uint64_t name_hash; /* pv_name_hash(name) */
    uint64_t hash;
    uint64_t counters_address, counter_count;
    uint64_t bitmap_address, bitmap_size;
    uint64_t reserved[3];
} pv_binary_function;

typedef struct pv_binary {
    size_t size;
    const char *source;                       /* names it in findings */
    pv_string build_id;                       /* empty if it has none */
    uint64_t counters_address, counters_size; /* of the section __llvm_prf_cnts */
    uint64_t bitmap_address, bitmap_size;     /* of __llvm_prf_bits */
    pv_string records, names;                 /* the bytes of __llvm_covdata and __llvm_covnames */
    const pv_binary_function *functions;      /* from debug info */
    size_t function_count;
} pv_binary;

/* A module of a raw file that has counters without records. Valid during the callback only. */
typedef struct pv_binary_query {
    pv_string build_id;     /* empty if it has none */
    uint64_t counters_size; /* in bytes */
} pv_binary_query;

/* Sets `binary`, which must last until the read returns, or leaves it NULL to go on without. Returns NULL, or the
 * reason why it cannot. It may be asked more than once for one module, and must not use the context. */
typedef const char *(*pv_find_binary_fn)(void *user, const pv_binary_query *query, const pv_binary **binary);

/* Whether to use a module (an executable or a shared library) of a raw file. `build_id` is empty if it has none, and
 * valid during the callback only. It may be asked more than once for one module, and must not use the context. */
typedef bool (*pv_use_module_fn)(void *user, pv_string build_id);

typedef struct pv_read_options {
    size_t size;
    const char *source;    /* names the input in findings */
    pv_family family;      /* refuse another family; PV_INSTR also takes a memory profile */
    uint32_t llvm_release; /* report what this release could not read */
    bool audit;            /* also run the checks that no result depends on, such as the stored summary's */
    pv_field_fn on_field;
    void *user;
    pv_file_info *info;      /* filled in if not NULL */
    bool accept_implausible; /* report an implausible count in a raw file, but do not refuse the file as LLVM does */

    /* Keep what is provably whole of a damaged input. Its faults are reported as usual, then each part that is dropped
     * as PV_R_SALVAGED. The status is PV_OK if a function is left. */
    bool salvage;
    /* Where salvage finds the names that a cut raw file lost: an intact profile of the same binary, or else a merger
     * that has been given one. With `like`, an indexed file that has its names is also read faster. */
    const pv_profile *like;
    const pv_merger *like_inputs_of;

    pv_find_binary_fn find_binary; /* takes `user`; not called together with on_field */

    /* A module that this turns down is passed over: only its header and its extent are checked. A raw memory
     * profile is checked whole, and passed over unless this accepts its program or one of its libraries. */
    pv_use_module_fn use_module;
    void *module_user;

    /* Turns the addresses of a raw memory profile into frames; see profvet/raw_memory.h. */
    const struct pv_profiled_binary *profiled_binary;

    /* May be told, again and again, of a start of the input that will not be looked at any more, so that the caller
     * can give its memory back while the profile grows. Takes `user`; not called with salvage or on_field, nor by
     * pv_merger_try_add. */
    void (*on_left_behind)(void *user, pv_string start);
} pv_read_options;

/* [alone, gives] Reads a profile of any format. Content findings leave the status PV_OK, but for an implausible count
 * in a raw file (see accept_implausible). */
PV_API pv_status pv_read(pv_context *context, const void *data, size_t size, const pv_read_options *options,
                         pv_profile **profile);
/* [alone, gives] pv_load_file and pv_read. The path is the default `source`. */
PV_API pv_status pv_read_file(pv_context *context, const char *path, const pv_read_options *options,
                              pv_profile **profile);
/* [alone, takes] Frees a profile, and all that it has lent. */
PV_API void pv_profile_free(pv_profile *profile);

/* [alone, plain] Reads with `audit`, and keeps nothing. PV_OK means that no finding was an error, as `profvet check`
 * judges. */
PV_API pv_status pv_validate(pv_context *context, const void *data, size_t size, const pv_read_options *options);
/* [alone, plain] Loads a file and calls pv_validate. Returns PV_IO_ERROR if the file cannot be read. */
PV_API pv_status pv_validate_file(pv_context *context, const char *path, const pv_read_options *options);
