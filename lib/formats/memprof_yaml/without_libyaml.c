/* Stands in for the folder libyaml in a build without that library. */
#include "core/context.h"

bool pv_context_enable_yaml(pv_context *context) {
    (void)context;
    return false;
}
