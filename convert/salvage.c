#include "salvage.h"

enum { SHOWN_DROPS = 20 };

pv_status flush_salvage_findings(job *run, pv_status status) {
    finding_list *list = &run->findings;
    size_t kept = 0;
    size_t drops = 0;
    size_t first_hidden = 0;
    for (size_t i = 0; i < list->count; i++) {
        drops += list->items[i].rule == PV_R_SALVAGED;
        if (list->items[i].rule == PV_R_SALVAGED && drops > SHOWN_DROPS + 1) {
            free_finding(&list->items[i]);
            continue;
        }
        if (list->items[i].rule == PV_R_SALVAGED) first_hidden = kept;
        list->items[kept++] = list->items[i];
    }
    list->count = kept;
    if (drops > SHOWN_DROPS + 1) {
        pv_finding *rest = &list->items[first_hidden];
        rest->place = (pv_place){0};
        rest->function.size = 0;
        replace_message(rest,
                        format_text("%zu more parts were dropped; --report FILE lists each", drops - SHOWN_DROPS));
    }
    return flush_findings(run, status);
}
