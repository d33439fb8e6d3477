/* Building a profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* A profile in the making. Its calls return PV_BAD_ARGUMENT for whatever `profvet check` would call an error, for a
 * name that is empty or has control characters, for a call of the other family, and where their comments say so. After
 * a failure every call returns that status and does nothing, so it is enough to check pv_draft_finish. The finding
 * comes only once, and pv_context_error keeps its message. */
typedef struct pv_draft pv_draft;

typedef struct pv_draft_options {
    size_t size;
    pv_family family;     /* default PV_INSTR */
    uint64_t flags;       /* PV_INSTR_ flags but DEBUG_INFO and MEMPROF, or PV_SAMPLE_ flags */
    uint64_t traces_seen; /* at least the number of traces added, which is the default */
} pv_draft_options;

/* [alone, gives] Starts an empty draft. Returns PV_BAD_ARGUMENT for an unknown family, or flags that it cannot have. */
PV_API pv_status pv_draft_new(pv_context *context, const pv_draft_options *options, pv_draft **draft);
/* [alone, gives] Hands over the profile, or returns the status of the draft's first failure. Either way, the draft can
 * then only be freed. */
PV_API pv_status pv_draft_finish(pv_draft *draft, pv_profile **profile);
/* [alone, takes] Frees a draft, finished or not. A profile that it handed over stays valid. */
PV_API void pv_draft_free(pv_draft *draft);

/* [alone, plain] Adds an instrumented function. Fails if it has no counter, if its hash is 2^64-2 or more, or if the
 * draft already has this name and hash. */
PV_API pv_status pv_draft_add_record(pv_draft *draft, pv_string name, uint64_t hash, const uint64_t *counters,
                                     size_t count);
/* [alone, plain] Sets or replaces the MC/DC bitmap of the last record. Fails if there is no record yet. */
PV_API pv_status pv_draft_set_bitmap(pv_draft *draft, const uint8_t *bitmap, size_t size);
/* [alone, plain] Gives the last record its next site of this kind, which may have no values. Fails if there is no
 * record yet, or no such kind. */
PV_API pv_status pv_draft_add_site(pv_draft *draft, pv_value_kind kind, const pv_value *values, size_t count);
/* [alone, plain] Makes known the name of a PV_VTABLE, or of a PV_CALL_TARGET or traced function that has no record.
 * Fails for any other kind. */
PV_API pv_status pv_draft_add_name(pv_draft *draft, pv_value_kind kind, pv_string name);
/* [alone, plain] Adds the build ID of a profiled binary to an instrumentation draft. Fails if the ID is empty. */
PV_API pv_status pv_draft_add_binary_id(pv_draft *draft, pv_string id);
/* [alone, plain] Adds a temporal trace to an instrumentation draft, and sets PV_INSTR_TEMPORAL. Fails if the trace is
 * empty. */
PV_API pv_status pv_draft_add_trace(pv_draft *draft, uint64_t weight, const uint64_t *name_hashes, size_t length);

/* In a sample profile a decimal name is a GUID, and a line is at most 65535. */
typedef struct pv_draft_caller {
    pv_string name;
    pv_sample_location location; /* of the call to the next frame */
} pv_draft_caller;

/* [alone, plain] Ends the current sampled function with all its callees, and begins another, which becomes the current
 * body. `callers` is its context, outermost first. Fails if the draft already has this function, or if there are
 * callers without PV_SAMPLE_CONTEXTS. The five calls below fail until a function has begun. */
PV_API pv_status pv_draft_begin_function(pv_draft *draft, pv_string name, uint64_t total, uint64_t head,
                                         const pv_draft_caller *callers, size_t caller_count);
/* [alone, plain] Begins a callee that is inlined in the current body. The callee is the current body until it ends. */
PV_API pv_status pv_draft_begin_callee(pv_draft *draft, pv_sample_location location, pv_string name, uint64_t total);
/* [alone, plain] Ends the innermost callee, so that later calls add to its caller again. Fails if no callee is open. */
PV_API pv_status pv_draft_end_callee(pv_draft *draft);
/* [alone, plain] Adds a line's samples to the current body. Within a body, any order will do and repeats add up. */
PV_API pv_status pv_draft_add_line(pv_draft *draft, pv_sample_location location, uint64_t count);
/* [alone, plain] Adds the count of a PV_ENTRY_TARGET or PV_ENTRY_VTABLE to the current body, and fails for any other
 * kind. A call target gets a line of 0 samples if there is none at its location. */
PV_API pv_status pv_draft_add_target(pv_draft *draft, pv_entry_kind kind, pv_sample_location location, pv_string name,
                                     uint64_t count);
/* [alone, plain] Sets the current body's probe checksum and attribute bits. PV_SHOULD_BE_INLINED also sets
 * PV_SAMPLE_PRE_INLINED. Fails for a checksum other than 0 without PV_SAMPLE_PROBES. */
PV_API pv_status pv_draft_set_metadata(pv_draft *draft, uint64_t checksum, uint32_t attributes);
