/* Writing a profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

typedef enum pv_byte_order { PV_AS_INPUT = 0, PV_LITTLE_ENDIAN = 1, PV_BIG_ENDIAN = 2 } pv_byte_order;

typedef struct pv_write_options {
    size_t size;
    pv_format format;        /* has no default */
    uint32_t llvm_release;   /* write what this release reads */
    uint32_t format_version; /* with neither, docs/releases.md says what is chosen */
    bool allow_loss;         /* warn, in place of refusing, if the target cannot hold some measurements */

    /* Instrumentation profiles. */
    bool drop_vtable_names;
    uint32_t max_site_values; /* by default as many as the format holds */

    /* Raw profiles. The layout follows a raw input, and is otherwise 64-bit little-endian. */
    uint32_t pointer_size;
    pv_byte_order byte_order;
    bool plain_names;
    bool development_v7; /* relative pointers and padded IDs, as between releases 13 and 14 */

    /* Extbinary. It is also compressed, split or partial if the profile was read so, and has MD5 names if any name is
     * known only by its GUID. */
    bool use_md5;
    bool compress;
    bool split_layout; /* functions with nothing inlined go apart; text marks them !Flat */
    bool partial;
    bool drop_vtable_counts; /* a loss like any other, but the file suits releases before 22 */

    /* The MemProf section of an indexed file. docs/memprof.md says which version is chosen by default. */
    bool has_memprof_version;
    uint8_t memprof_version;
    /* By default a block keeps every field that was measured. */
    bool memprof_hint_fields; /* write only the four that a compiler uses; that is no loss to report */
    bool memprof_full_schema; /* write all fields, with 0 for those that were not measured */

    uint8_t reserved[1];
} pv_write_options;

/* The format_version of gcov's "*704", which LLVM reads. GCC reads version 2. */
#define PV_GCOV_704 704

/* Takes the next bytes. Returns NULL, or the reason why it cannot. */
typedef const char *(*pv_sink_fn)(void *user, const void *bytes, size_t size);

/* [alone, plain] Hands the profile's bytes to `sink`, and leaves the profile as it is. The same profile and options
 * give the same bytes. Returns PV_BAD_ARGUMENT for an unknown format or release, and PV_REFUSED, before the first byte,
 * if the target cannot hold the profile. Returns PV_IO_ERROR if the sink fails. After that, or when memory or a limit
 * runs out, the sink may have part of the output. */
PV_API pv_status pv_write(const pv_profile *profile, const pv_write_options *options, pv_sink_fn sink, void *user);
/* [alone, gives] Writes the profile into the buffer, replacing its content. It fails as pv_write does, and the buffer
 * is then empty. Free the buffer either way. */
PV_API pv_status pv_write_buffer(const pv_profile *profile, const pv_write_options *options, pv_buffer *buffer);
/* [alone, plain] Makes or replaces a regular file, whole or not at all: a file beside it is written and then renamed.
 * An older file's permissions stay, and a symbolic link to it is followed. It fails as pv_write does, or with
 * PV_IO_ERROR if the file cannot be written. For a pipe or a device, use pv_write. */
PV_API pv_status pv_write_file(const pv_profile *profile, const pv_write_options *options, const char *path);

/* Ends the name of that file beside it, which a kill can leave behind. */
#define PV_UNFINISHED_SUFFIX ".profvet-unfinished"

/* [alone, plain] Drops the sampled functions with the lowest totals until pv_write with these options takes at most
 * `size` bytes, and reports them. Returns PV_REFUSED if none would be left, PV_BAD_ARGUMENT for an instrumentation
 * profile, and any error of pv_write. A failure leaves the profile as it was. */
PV_API pv_status pv_sample_fit(pv_profile *profile, const pv_write_options *options, uint64_t size);
