#include "core/base.h"

static const pv_rule_info rules[PV_RULE_END] = {
#define PV_RULE(identifier, name, severity, status, cause, remedy)                                                     \
    [PV_R_##identifier] = {name, severity, status, cause, remedy},
#include "core/rules.def"
#undef PV_RULE
};

const pv_rule_info *pv_rule_describe(pv_rule rule) { return rule >= 1 && rule < PV_RULE_END ? &rules[rule] : NULL; }

bool pv_rule_find(const char *name, pv_rule *rule) {
    for (int i = 1; i < PV_RULE_END; i++) {
        if (strcmp(rules[i].name, name) != 0) continue;
        *rule = (pv_rule)i;
        return true;
    }
    return false;
}
