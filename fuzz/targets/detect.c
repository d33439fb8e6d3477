/* Telling the format: any bytes at all, as files reach `check` by mistake. */
#include "harness/properties.h"

static pv_file_info detect(pvf_session *session, pv_string input, pv_family family, pv_status *status) {
    pv_file_info info;
    pv_profile *profile;
    *status = pvf_read(session, input, (pv_read_options){.family = family, .info = &info}, &profile);
    pvf_require(session, !profile || pv_profile_family(profile) == pv_format_family(info.format),
                "a profile is of its format's family");
    pv_profile_free(profile);
    return info;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pv_string input = {(const char *)data, size};
    pvf_session session;
    pv_status status;
    pvf_begin(&session, (pv_limits){0}, 1);
    pv_format format = detect(&session, input, PV_ANY_FAMILY, &status).format;
    pvf_require(&session, format != PV_NO_FORMAT || status != PV_OK, "a file of no format is refused");

    for (pv_family family = PV_INSTR; family <= PV_SAMPLE; family++) {
        pv_status enforced;
        pv_format named = detect(&session, input, family, &enforced).format;
        /* Text with nothing in it is an empty profile of whichever family is asked for. */
        bool both_text = (format == PV_INSTR_TEXT || format == PV_SAMPLE_TEXT) &&
                         (named == PV_INSTR_TEXT || named == PV_SAMPLE_TEXT);
        pvf_require(&session, named == format || both_text, "asking for a family does not change the format");
        /* As in llvm-profdata, memory profiles go with instrumentation. */
        if (pv_format_family(format) == family || (pv_format_family(format) == PV_MEMPROF && family == PV_INSTR))
            pvf_require(&session, enforced == status, "asking for a file's own family changes nothing");
        else if (named == format) pvf_require(&session, enforced != PV_OK, "the other family is refused");
    }

    pv_profile *profile;
    pvf_verdict checked = pvf_check(&session, input, &profile);
    pvf_require(&session, checked.status == status, "auditing and naming a release never change the status");
    pv_profile_free(profile);
    pvf_end(&session);
    return 0;
}
