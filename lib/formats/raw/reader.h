/* The raw reader's three stages, run for each module (executable or shared library) in a file.
 *
 * Frame cuts the module into sections. Layout validates the records and names, and reads nothing that differs between
 * two runs of one binary. Payload reads the counters, bitmaps and values against that layout.
 *
 * Payload makes a record for each function. Where the cache shows that this would find nothing, it checks whole
 * sections and leaves the records unmade. The file is then "whole", and pv_raw_make_records can still make them. */
#ifndef PV_FORMATS_RAW_READER_H
#define PV_FORMATS_RAW_READER_H

#include "core/bulk.h"
#include "core/cache.h"
#include "formats/instr_shared/value_data.h"
#include "formats/versions/raw_versions.h"
#include "model/instr.h"

typedef struct pv_raw_frame {
    pv_cur start; /* the file from the magic on */
    pv_raw_shape shape;
    uint64_t flags;
    uint64_t header[H_FIELDS];
    pv_cur sections[S_SECTIONS];
    uint64_t sizes[S_SECTIONS]; /* in bytes, as the header declares them */
    bool cut;                   /* only in salvage: the sections after the records may be shorter than declared */
    bool omits_values;          /* Apple's continuous mode: the records' value sites count for nothing */
    const char *binary;         /* names the source of a correlated module's records; else NULL */
    size_t borrowed_records;    /* the last records, which are the binary's and have no place in the file */
} pv_raw_frame;

/* Whether a raw magic stands at `c`, and its layout. */
bool pv_raw_magic_at(const pv_cur *c, unsigned *pointer_size, bool *big_endian);
/* From a magic to where it stands again, or else to the end. */
size_t pv_raw_distance_to_next(const pv_cur *module);
/* Leaves `file` at the module's value data. */
PV_MUST_USE bool pv_raw_read_frame(pv_cur *file, pv_raw_frame *frame);
/* pv_raw_read_frame for a module that may not lie as its header says. That is a fault, which salvage undoes. */
PV_MUST_USE bool pv_raw_open_module(pv_cur *file, pv_raw_frame *frame);

/* The two halves of pv_raw_read_frame, for trying a layout: they explain and report nothing. The first sets the byte
 * order, and the frame's start, shape and flags. The second sets the rest, and `after` to the value data. */
bool pv_raw_peek_version(const pv_cur *file, pv_raw_frame *frame);
bool pv_raw_peek_sections(pv_raw_frame *frame, pv_cur *after);
/* Reads no more than the header, which has the layout of `row` whatever its version word says. */
PV_MUST_USE bool pv_raw_read_header_as(pv_cur *file, const pv_raw_version *row);

/* How many zero bytes stand at `c`. Traces nothing. */
static inline size_t pv_raw_count_zeros(const pv_cur *c) {
    size_t count = 0;
    for (uint64_t byte; pv_peek(c, count, 1, &byte) && byte == 0;) count++;
    return count;
}

/* Of the bytes at `file`, which follow the sections of `module` and start no other. Zeros are not fill. */
bool pv_raw_fill_follows(const pv_cur *file, const pv_cur *module);
void pv_raw_report_trailing(const pv_cur *file, const pv_cur *module);

/* Empty if the module has none, or a damaged one. */
pv_string pv_raw_build_id(const pv_raw_frame *frame);

/* Adds the records and names that the caller's find_binary supplies, if the module lacks any. */
PV_MUST_USE bool pv_raw_correlate(pv_raw_frame *frame, pv_instr *instr);

/* Offsets are in bytes from the start of their section, and every range is in bounds. */
typedef struct pv_raw_record {
    pv_name name;
    uint64_t hash;
    uint64_t counters_at, bitmap_at, uniform_at;
    uint32_t counter_count; /* with the timestamp */
    uint32_t bitmap_size;
    uint32_t site_record; /* its place among the layout's records with sites */
    uint16_t site_count[PV_VALUE_KINDS];
    uint16_t wave_size;
    bool has_uniform;
    /* Only in salvage. Nothing else is set in an unreadable record. */
    bool unreadable, overlapped;
} pv_raw_record;

static inline bool pv_raw_has_sites(const pv_raw_record *record) {
    return record->site_count[PV_CALL_TARGET] || record->site_count[PV_MEMOP_SIZE] || record->site_count[PV_VTABLE];
}

/* One run's addresses of functions and vtables, with which value data is turned into name hashes. */
typedef struct pv_address_range {
    uint64_t start, size, name_hash;
} pv_address_range;

typedef struct pv_raw_addresses {
    pv_address_range *ranges[PV_VALUE_KINDS]; /* by rising start */
    size_t count[PV_VALUE_KINDS];
    uint64_t slide; /* how far the functions lie from their ranges */
    /* The functions' addresses, cut into as many equal steps as there are functions: how many lie before each step. */
    uint32_t *before_step;
    unsigned step_bits;
} pv_raw_addresses;

/* A record that has a block of value data. */
typedef struct pv_site_record {
    pv_string name;
    uint32_t record;
    uint16_t site_count[PV_VALUE_KINDS];
} pv_site_record;

/* What all runs of a module have in common. */
typedef struct pv_raw_layout {
    pv_raw_record *records;
    size_t count;
    pv_site_record *site_records;
    size_t site_record_count;
    pv_raw_addresses addresses; /* of the functions in the run that was read, if there are sites */
    bool relative;              /* see pv_raw_choose_dialect */
    bool has_main;
    bool names_are_sound; /* each record has a name of its own, and each name passes pv_check_name */
    bool shares_counters; /* as the definitions of a weak function do */

    /* Only a layout in the cache has these. */
    bool cached;
    bool plain;               /* its counters are evenly spaced, and it has nothing of a GPU's */
    const pv_extent *extents; /* the counters of each record in turn, without timestamps */
    size_t extent_count;
    uint64_t claimed; /* counters in them */
} pv_raw_layout;

/* The layout's arrays go in `arena`. The text of its names goes to the profile, unless it is in the cache.
 * `self_contained` is set if the layout refers to nothing but those arrays and the cache. */
PV_MUST_USE bool pv_raw_read_layout(const pv_raw_frame *frame, pv_instr *instr, pv_arena *arena, pv_raw_layout *layout,
                                    bool *self_contained);
/* The module's layout, from the cache or else read. It lasts as long as the read's scratch arena. `slide` is how far
 * this run's functions lie from the layout's addresses. NULL after a failure. */
PV_MUST_USE const pv_raw_layout *pv_raw_get_layout(const pv_raw_frame *frame, pv_instr *instr, uint64_t *slide);

PV_MUST_USE bool pv_raw_read_fields(pv_cur *data, const pv_raw_shape *shape, uint64_t fields[D_FIELDS]);

/* Only when explaining, after a fault. They report nothing. */
void pv_raw_explain_unread(const pv_raw_frame *frame);
void pv_raw_explain_cut_module(const pv_raw_frame *frame);

/* For salvage: adds the records' names from ps->like, if that is of the same binary. */
PV_MUST_USE bool pv_raw_borrow_names(const pv_raw_frame *frame, pv_names *names);

static inline bool pv_raw_is_borrowed(const pv_raw_frame *frame, size_t index) {
    return PV_UNLIKELY(frame->binary != NULL) && index + frame->borrowed_records >= frame->header[H_NUM_DATA];
}

static inline pv_place pv_raw_record_place(const pv_raw_frame *frame, size_t index, pv_record_field field) {
    if (pv_raw_is_borrowed(frame, index)) return pv_offset_place(frame->start.offset);
    return pv_offset_place(frame->sections[S_DATA].offset + ((uint64_t)index * frame->shape.record_size) +
                           frame->shape.offset[field]);
}

/* A record's field without explaining it; 0 if the version lacks it. */
static inline uint64_t pv_raw_peek_field(const pv_raw_frame *frame, size_t index, pv_record_field field) {
    const pv_raw_shape *shape = &frame->shape;
    uint64_t distance = ((uint64_t)index * shape->record_size) + shape->offset[field];
    uint64_t value;
    return shape->width[field] && pv_peek(&frame->sections[S_DATA], distance, shape->width[field], &value) ? value : 0;
}

/* Whether the module's counter pointers are relative to their records. Only the pointers tell v6's and v7's apart. */
PV_MUST_USE bool pv_raw_choose_dialect(const pv_raw_frame *frame, bool *relative);

static inline uint64_t pv_raw_section_offset(const pv_raw_frame *frame, size_t index, uint64_t pointer,
                                             pv_header_field delta, bool relative) {
    uint64_t base = relative ? (uint64_t)index * frame->shape.record_size : 0;
    return pv_raw_address(&frame->shape, pointer - frame->header[delta] + base);
}

/* Reports records that share counters: always if their names differ, and otherwise in an audit. */
PV_MUST_USE bool pv_raw_check_overlap(const pv_raw_frame *frame, pv_raw_layout *layout);

/* Each fills in its own kind. */
PV_MUST_USE bool pv_raw_read_addresses(const pv_raw_frame *frame, pv_raw_layout *layout, pv_arena *arena);
PV_MUST_USE bool pv_raw_read_vtables(const pv_raw_frame *frame, pv_raw_addresses *addresses);
/* For a pv_value_map over pv_raw_addresses. */
uint64_t pv_raw_resolve(const void *addresses, pv_value_kind kind, uint64_t address);

typedef struct pv_first_call {
    uint64_t timestamp, name_hash;
} pv_first_call;

/* One module of a file. */
typedef struct pv_raw_run {
    pv_raw_frame frame;
    const pv_raw_layout *layout; /* once the read has ended, NULL unless it is in the cache */
    bool big_endian, relative;
    size_t lead;    /* the bytes before the first counter: Windows puts a marker there */
    pv_cur values;  /* empty in continuous mode */
    size_t padding; /* the zeros after it */

    /* The value data of the layout's first `sites_read` site records, if it was read before the records were made. A
     * block without values is NULL. */
    pv_extras **sites;
    size_t sites_read;
} pv_raw_run;

/* What making the records of some modules, one after another, has once given without a finding. It is in the cache. */
typedef struct pv_raw_sequence {
    const struct pv_raw_sequence *before; /* all but the last; NULL if there are none */
    const pv_raw_layout *last;
    size_t function_count;
    pv_origin origin;
    uint64_t name_bytes; /* of all the records */
    uint64_t repeats;    /* records that were added to an earlier one */
} pv_raw_sequence;

/* What the modules of one file build up. */
typedef struct pv_raw_file {
    pv_instr *instr;
    PV_VEC(pv_raw_run) runs;
    PV_VEC(pv_first_call) first_calls;
    bool implausible; /* LLVM refuses a raw file with such a counter, but all of them are reported first */
    bool lost_track;  /* only in salvage: where the latest module ends is not known */

    const pv_raw_sequence *sequence; /* of the runs; NULL if the cache lacks it */
    bool whole;                      /* no run has had its records made */
    uint64_t total, value_total;     /* of a whole file's counters and value counts */
    uint64_t value_bytes;            /* of its blocks that have values */
} pv_raw_file;

/* pv_raw_read that leaves the file whole if it can. Start with a zeroed `raw`, and free it even after a failure. */
PV_MUST_USE bool pv_raw_read_runs(pv_cur *file, pv_instr *instr, pv_raw_file *raw);
void pv_raw_file_free(pv_raw_file *raw);

static inline size_t pv_raw_function_count(const pv_raw_file *raw) {
    return raw->whole ? raw->sequence->function_count : raw->instr->records.count;
}

/* Gives the profile the records of a whole file, which then is whole no longer. */
PV_MUST_USE bool pv_raw_make_records(pv_raw_file *raw);
/* Gives it one of them. */
PV_MUST_USE bool pv_raw_make_record(pv_raw_file *raw, const pv_raw_run *run, size_t index);

/* Reads the value data from `file`, and checks the counts of the latest run. */
PV_MUST_USE bool pv_raw_read_payload(pv_cur *file, pv_raw_file *raw, pv_raw_addresses addresses);

/* Where the blocks of a run's value data come from. */
typedef struct pv_raw_values {
    pv_cur *file; /* NULL if the module has none */
    pv_value_map addresses;
} pv_raw_values;

/* Reads the next block, which must have as many sites of each kind as its record declares. */
PV_MUST_USE bool pv_raw_read_block(const pv_raw_run *run, const pv_raw_values *values, const uint16_t *site_count,
                                   pv_arena *arena, pv_record *record);
/* Checks each function of a run, and makes its record. */
PV_MUST_USE bool pv_raw_read_functions(pv_raw_file *raw, const pv_raw_run *run, const pv_raw_values *values);
/* Notes a function's timestamp, if that shows that it ran. */
PV_MUST_USE bool pv_raw_note_first_call(pv_raw_file *raw, uint64_t timestamp, uint64_t name_hash);

/* Moves `file` past the value data of a module that is not used. */
PV_MUST_USE bool pv_raw_pass_values(pv_cur *file, const pv_raw_frame *frame);

#endif
