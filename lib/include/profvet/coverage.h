/* Source coverage from a profile and the binaries that wrote it, with the numbers of llvm-cov 22. Include profvet.h,
 * which gathers this header. docs/coverage.md explains the measures. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* ---- Loading ---- */

/* Make one, add each binary, and finish it. Only then can it be looked into and written. */
typedef struct pv_coverage pv_coverage;

typedef struct pv_coverage_options {
    size_t size;
    /* It must stay as it is until pv_coverage_finish returns. Without one, every count is 0. */
    const pv_profile *profile;
    pv_string compilation_dir; /* replaces the directory that mappings join their relative paths to */
    /* A path that is `from`, or lies under it, gets `to` in its place. The first that fits wins. Files that then have
     * one path are one file. */
    const pv_renaming *path_changes;
    size_t path_change_count;
    bool no_cache; /* reuse no names of earlier objects: the result is the same, and one binary takes less memory */
    uint8_t reserved[7];
} pv_coverage_options;

typedef struct pv_coverage_input {
    size_t size;
    const char *source;       /* names it in findings */
    const char *architecture; /* the slice of a universal file, such as "arm64" */
    /* Supplies the members of a thin archive, as a pv_load_member_fn. Without it, each of them is refused. */
    const char *(*load_member)(void *user, const char *path, pv_string *bytes);
    void *user;
} pv_coverage_input;

/* [alone, gives] Starts with no binaries. Returns PV_REFUSED for a sample or a memory profile. The profile may be of
 * another context. */
PV_API pv_status pv_coverage_new(pv_context *context, const pv_coverage_options *options, pv_coverage **coverage);
/* [alone, plain] Adds the functions of a program, a library, an object file or each member of an archive. One without a
 * coverage mapping is passed over. Of functions with the same name and files, the first is kept.
 * A damaged object or record is reported, listed as an omission and left out, and the call returns PV_INVALID or
 * PV_UNSUPPORTED. All else was added, so the caller may go on. After PV_NO_MEMORY or PV_OVER_LIMIT every call fails. */
PV_API pv_status pv_coverage_add(pv_coverage *coverage, const void *data, size_t size, const pv_coverage_input *input);
/* [alone, plain] The same for a file, whose path is the default `source`. One that cannot be read is PV_IO_ERROR, and
 * an omission too, as is such a member of a thin archive. It copies the whole file, so for a large binary it is faster
 * to map it into memory and call pv_coverage_add. */
PV_API pv_status pv_coverage_add_file(pv_coverage *coverage, const char *path, const pv_coverage_input *input);
/* [alone, plain] Ends the adding, and works out the summaries. Warns of the functions that the profile does not fit
 * (stale-function), and of counts below zero (negative-count). Returns PV_INVALID if no binary had a mapping. After a
 * failure the coverage can only be freed. */
PV_API pv_status pv_coverage_finish(pv_coverage *coverage);
/* [alone, takes] Frees a coverage, finished or not, and all that it has lent. */
PV_API void pv_coverage_free(pv_coverage *coverage);

/* What was met so far, for a caller that allows only so much to be bad. Each archive member is an object. */
typedef struct pv_coverage_tally {
    uint64_t objects, bad_objects; /* the first includes the second, but not those without a mapping */
    uint64_t records, bad_records; /* likewise; a record that several objects have counts for each */
    uint64_t stale_functions;      /* these two are known once it is finished */
    uint64_t negative_functions;
    uint64_t reserved[6];
} pv_coverage_tally;

typedef enum pv_omission_kind { PV_BAD_OBJECT = 0, PV_BAD_RECORD = 1, PV_STALE_FUNCTION = 2 } pv_omission_kind;

typedef struct pv_coverage_omission {
    pv_omission_kind kind;
    const char *source; /* the object's name, or NULL if it has none */
    pv_string function; /* empty if it is not known */
    uint64_t offset;    /* of a record in its object */
    uint64_t reserved[3];
} pv_coverage_omission;

/* [shared, plain] Counts what was added and what was left out. */
PV_API pv_coverage_tally pv_coverage_tally_of(const pv_coverage *coverage);
/* [shared, lends] Gets one of the things that were left out. Findings stop at ten of a rule, but this list is whole.
 * False past the last one. */
PV_API bool pv_coverage_omission_at(const pv_coverage *coverage, size_t index, pv_coverage_omission *omission);

/* ---- Looking into it ---- */

typedef struct pv_measure {
    uint64_t total, covered;
} pv_measure;

/* Functions that start at one place, such as those made from a template, count as one function, and each is an
 * instantiation. For the other measures they count with the largest total and the largest covered number among them. */
typedef struct pv_coverage_summary {
    pv_measure lines, functions, instantiations, regions;
    pv_measure branches;   /* arms that the compiler did not fold away */
    pv_measure conditions; /* for MC/DC */
    pv_measure reserved[2];
} pv_coverage_summary;

typedef struct pv_coverage_file {
    pv_string path;
    pv_string recorded_path; /* before path_changes; the first, if several became this one */
    pv_coverage_summary summary;
    uint64_t reserved[4];
} pv_coverage_file;

typedef struct pv_coverage_function {
    pv_string name;
    uint64_t count;
    size_t file; /* where it is defined, as an index for pv_coverage_file_at */
    uint32_t line, column;
    size_t region_count, decision_count;
    pv_coverage_summary summary;
    bool has_negative_count;
    uint64_t reserved[4];
} pv_coverage_function;

/* The numbers are those of llvm-cov's JSON. */
typedef enum pv_region_kind {
    PV_REGION_CODE = 0,
    PV_REGION_EXPANSION = 1, /* a macro use or an #include */
    PV_REGION_SKIPPED = 2,
    PV_REGION_GAP = 3, /* the space between statements */
    PV_REGION_BRANCH = 4,
    PV_REGION_DECISION = 5, /* for MC/DC */
    PV_REGION_CONDITION = 6 /* a branch that is part of a decision */
} pv_region_kind;

/* Lines and columns start at 1, columns count bytes, and the end is exclusive. */
typedef struct pv_source_range {
    uint32_t start_line, start_column, end_line, end_column;
} pv_source_range;

typedef struct pv_coverage_region {
    pv_region_kind kind;
    pv_source_range range;
    size_t file;
    uint32_t file_id;     /* within the function: its own text has one, and so has each use of a macro */
    uint32_t expanded_id; /* the file ID that an expansion stands for */
    uint64_t count;       /* of a branch or a condition, how often it was true */
    uint64_t false_count;
    bool true_folded, false_folded; /* the compiler knew that this arm is never taken */
    uint64_t reserved[2];
} pv_coverage_region;

typedef struct pv_coverage_condition {
    size_t region; /* an index for pv_coverage_region_at */
    bool covered;  /* two test vectors that ran show that it decides the result by itself */
} pv_coverage_condition;

enum { PV_CONDITION_FALSE = 0, PV_CONDITION_TRUE = 1, PV_CONDITION_NOT_EVALUATED = 2 };

typedef struct pv_test_vector {
    const uint8_t *values; /* a PV_CONDITION_ value for each condition */
    bool result;
} pv_test_vector;

/* A Boolean expression that was measured for MC/DC. */
typedef struct pv_coverage_decision {
    size_t region;
    const pv_coverage_condition *conditions;
    size_t condition_count;
    const pv_test_vector *vectors; /* those that ran, false results first */
    size_t vector_count;
    uint64_t reserved[2];
} pv_coverage_decision;

/* Those that take an index return false past the last item, and for a coverage that is not finished. */

/* [shared, lends] Gets a file that some function has a region in. Files are in the byte order of their paths. */
PV_API bool pv_coverage_file_at(const pv_coverage *coverage, size_t index, pv_coverage_file *file);
/* [shared, plain] Finds the index of the file with this path. False if there is none. */
PV_API bool pv_coverage_file_find(const pv_coverage *coverage, pv_string path, size_t *index);
/* [shared, lends] Gets a function. They are in the order in which they were added. */
PV_API bool pv_coverage_function_at(const pv_coverage *coverage, size_t index, pv_coverage_function *function);
/* [shared, plain] Gets a region, of any kind, of the function with index `function`. */
PV_API bool pv_coverage_region_at(const pv_coverage *coverage, size_t function, size_t index,
                                  pv_coverage_region *region);
/* [shared, lends] Gets a decision of the function with index `function`. */
PV_API bool pv_coverage_decision_at(const pv_coverage *coverage, size_t function, size_t index,
                                    pv_coverage_decision *decision);
/* [any, plain] Adds each measure of `part` to that of `sum`. */
PV_API void pv_coverage_summary_add(pv_coverage_summary *sum, const pv_coverage_summary *part);

/* The count that holds from this place to the next segment's. */
typedef struct pv_segment {
    uint32_t line, column;
    uint64_t count;
    bool has_count; /* false between functions, and in what the compiler skipped */
    bool is_entry;  /* a region starts here */
    bool is_gap;
} pv_segment;

/* Successive lines that have code, and the same count. */
typedef struct pv_line_run {
    uint32_t first, last;
    uint64_t count;
} pv_line_run;

/* A branch in a macro stands at the macro's definition, and again on the line that uses it. */
typedef struct pv_line_branch {
    uint32_t line;
    uint64_t true_count, false_count;
} pv_line_branch;

/* One file's text, with the counts of all functions and instantiations added up. Each array is in source order. Only
 * the library allocates one. */
typedef struct pv_file_counts {
    const pv_segment *segments;
    size_t segment_count;
    const pv_line_run *lines;
    size_t line_run_count;
    const pv_line_branch *branches;
    size_t branch_count;
} pv_file_counts;

/* [alone, gives] Works out the counts of the file with this index. Returns PV_BAD_ARGUMENT if there is none. */
PV_API pv_status pv_file_counts_new(const pv_coverage *coverage, size_t file, pv_file_counts **counts);
/* [alone, takes] Frees the counts and their arrays. */
PV_API void pv_file_counts_free(pv_file_counts *counts);

/* ---- Writing ---- */

typedef enum pv_coverage_format {
    PV_COVERAGE_LCOV = 0,
    PV_COVERAGE_JSON = 1, /* llvm-cov's */
    PV_COVERAGE_COBERTURA = 2,
    PV_COVERAGE_FILE_TABLE = 3,
    PV_COVERAGE_FUNCTION_TABLE = 4, /* a table for each file, with a row for each function */
} pv_coverage_format;

/* Flags for writing. A format ignores those that are not meant for it. */
#define PV_COVERAGE_SUMMARY_ONLY UINT64_C(1)         /* lcov and JSON */
#define PV_COVERAGE_SKIP_FUNCTIONS UINT64_C(2)       /* lcov, JSON and Cobertura */
#define PV_COVERAGE_SKIP_BRANCHES UINT64_C(4)        /* lcov, Cobertura and both tables */
#define PV_COVERAGE_SKIP_EXPANSIONS UINT64_C(8)      /* JSON */
#define PV_COVERAGE_SKIP_REGIONS UINT64_C(16)        /* the file table */
#define PV_COVERAGE_SEPARATE_BRANCHES UINT64_C(32)   /* lcov and Cobertura: do not add up instantiations */
#define PV_COVERAGE_SHOW_INSTANTIATIONS UINT64_C(64) /* the file table */
#define PV_COVERAGE_SHOW_CONDITIONS UINT64_C(128)    /* both tables: MC/DC */
#define PV_COVERAGE_COLOR UINT64_C(256)              /* both tables */
#define PV_COVERAGE_DEMANGLE UINT64_C(512)           /* the function table and Cobertura */

typedef struct pv_coverage_write_options {
    size_t size;
    pv_coverage_format format;
    uint64_t flags;
    /* The indexes of the files to write, in this order; JSON sorts them. NULL stands for all files, so to write none
     * give any other pointer and a count of 0. */
    const size_t *files;
    size_t file_count;
    /* For Cobertura: the folder that is named as the source, and that paths under it are written relative to. By
     * default, paths are written whole. */
    pv_string source_root;
} pv_coverage_write_options;

/* [alone, plain] Hands a report to `sink` as it is made. The same coverage and options give the same bytes. Whatever
 * bytes a name or a path holds, it stays text. Returns PV_BAD_ARGUMENT for an unknown format, flag or file, or a
 * coverage that is not finished, and PV_IO_ERROR if the sink fails. A report far beyond the expansion limit is refused
 * before its first byte; after any other failure the sink may have part of it. */
PV_API pv_status pv_coverage_write(const pv_coverage *coverage, const pv_coverage_write_options *options,
                                   pv_sink_fn sink, void *user);
