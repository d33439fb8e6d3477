/* A profile that a caller builds. It passes through the readers' own steps and checks, as if it were a file. */
#ifndef PV_API_DRAFT_H
#define PV_API_DRAFT_H

#include "api/profile.h"
#include "formats/sample/builder.h"

struct pv_draft {
    pv_context *ctx;
    pv_status status;    /* of the first failure */
    pv_profile *profile; /* NULL once it is finished */
    pv_parse ps;
    pv_builder samples;
};

/* Begins a public call that needs a draft of this family. Whatever it returns, end with pv_draft_leave. */
PV_MUST_USE bool pv_draft_enter(pv_draft *draft, pv_family family);
pv_status pv_draft_leave(pv_draft *draft, bool ok);

/* For `return pv_draft_refuse(draft, "...")`. The finding names the function in hand. */
#define pv_draft_refuse(draft, ...) pv_fail(&(draft)->ps, PV_R_BAD_ARGUMENT, PV_NO_PLACE, __VA_ARGS__)

/* Refuses a name that is empty or holds a control character. */
PV_MUST_USE bool pv_draft_check_name(pv_draft *draft, pv_string name);

/* What each family does in pv_draft_new and in pv_draft_finish. */
PV_MUST_USE bool pv_draft_start_instr(pv_draft *draft, const pv_draft_options *options);
PV_MUST_USE bool pv_draft_end_instr(pv_draft *draft);
PV_MUST_USE bool pv_draft_start_samples(pv_draft *draft, const pv_draft_options *options);
PV_MUST_USE bool pv_draft_end_samples(pv_draft *draft);
PV_MUST_USE bool pv_draft_start_memprof(pv_draft *draft, const pv_draft_options *options);
PV_MUST_USE bool pv_draft_end_memprof(pv_draft *draft);

#endif
