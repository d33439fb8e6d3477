/* Repairing the last part of an input. If there are several, the first is the intact profile of `repair --like`. */
#include "harness/dialects.h"
#include "harness/parts.h"
#include "harness/properties.h"
#include "util/profile_access.h"

#include <stdlib.h>

static void require_clean_when_written(pvf_session *session, const pv_profile *kept, pv_format format) {
    pvf_bytes output;
    pv_status status = pvf_write(session, kept, (pv_write_options){.format = format, .allow_loss = true}, &output);
    pvf_require(session, status == PV_OK || status == PV_OVER_LIMIT || session->fired[PV_R_CANNOT_WRITE],
                "what repair keeps can be written");
    if (status == PV_OK) {
        pv_profile *again;
        status = pvf_read(session, pvf_view(output), (pv_read_options){.audit = true}, &again);
        pvf_require(session, status == PV_OVER_LIMIT || (again && !session->damaged),
                    "what repair writes passes the parser");
        pv_profile_free(again);
    }
    free(output.data);
}

static void repair(pvf_session *session, pv_string input, const pv_profile *like) {
    pv_profile *whole;
    pv_profile *kept;
    pvf_verdict verdict = pvf_check(session, input, &whole);
    bool may_be_cut = pvf_is_text(verdict.info.format) && input.data[input.size - 1] != '\n';
    bool intact = whole && !session->damaged && !may_be_cut;
    pv_profile_free(whole);

    pv_file_info salvaged; /* the format of a profile inside console output shows only now */
    pvf_read(session, input, (pv_read_options){.salvage = true, .like = like, .info = &salvaged}, &kept);
    if (intact)
        pvf_require(session, kept && pvf_measurements(kept) == verdict.measurements && !session->fired[PV_R_SALVAGED],
                    "an intact profile is kept whole");
    else if (kept) {
        pvf_require(session, pv_profile_function_count(kept) > 0 || has_memory(kept),
                    "a repair that succeeds keeps something");
        require_clean_when_written(session, kept, salvaged.format);
    }
    pv_profile_free(kept);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    pvf_session session;
    pv_profile *like = NULL;
    pvf_begin(&session, (pv_limits){0}, 1);
    if (parts.count > 1) pvf_read(&session, parts.items[0], (pv_read_options){0}, &like);
    repair(&session, parts.items[parts.count - 1], like);
    pv_profile_free(like);
    pvf_end(&session);
    return 0;
}
