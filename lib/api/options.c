#include "api/options.h"

#include "api/family.h"

bool pv_take_options(pv_context *ctx, void *known, size_t known_size, const void *given) {
    return pv_copy_options(known, known_size, given) ||
           pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                     "the options lack their size, or set a member that this library does not know");
}

static bool check_release(pv_context *ctx, uint32_t release) {
    return release == 0 || (release >= PV_OLDEST_RELEASE && release <= PV_NEWEST_RELEASE) ||
           pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "LLVM %" PRIu32 " is not among the known releases, %d to %d",
                     release, PV_OLDEST_RELEASE, PV_NEWEST_RELEASE);
}

bool pv_check_family(pv_context *ctx, pv_family family) {
    return family == PV_ANY_FAMILY || pv_family_ops_of(family) ||
           pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no family number %d", (int)family);
}

bool pv_take_read_options(pv_context *ctx, pv_read_options *known, const pv_read_options *given) {
    *known = (pv_read_options){0};
    if (!pv_take_options(ctx, known, sizeof *known, given)) return false;
    known->size = sizeof *known;
    return pv_check_family(ctx, known->family) && check_release(ctx, known->llvm_release);
}

bool pv_take_write_options(pv_context *ctx, pv_write_options *known, const pv_write_options *given) {
    *known = (pv_write_options){0};
    if (!pv_take_options(ctx, known, offsetof(pv_write_options, reserved), given)) return false;
    known->size = sizeof *known;
    if ((unsigned)known->byte_order > PV_BIG_ENDIAN)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no byte order number %d",
                         (int)known->byte_order);
    return check_release(ctx, known->llvm_release);
}
