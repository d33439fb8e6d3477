/* Measures an order of functions by the pages that traces touch. */
#include "analysis/order.h"
#include "core/vec.h"

#include <stdlib.h>

enum { FUNCTIONS_PER_PAGE = 32 };

typedef struct placement {
    uint64_t name_hash;
    size_t page;
} placement;

static int compare_places(const void *a, const void *b) {
    return pv_order(((const placement *)a)->name_hash, ((const placement *)b)->name_hash);
}

bool pv_measure_page_faults(pv_arena *scratch, const pv_trace_info *traces, size_t count, pv_function_order *order) {
    placement *places = pv_arena_alloc(scratch, order->count, sizeof *places);
    /* For each page, the last trace that touched it, counting from 1. */
    size_t *last_toucher = pv_arena_zeroed(scratch, (order->count / FUNCTIONS_PER_PAGE) + 1, sizeof *last_toucher);
    if (!places || !last_toucher) return false;
    for (size_t i = 0; i < order->count; i++) places[i] = (placement){order->name_hashes[i], i / FUNCTIONS_PER_PAGE};
    pv_sort(places, order->count, sizeof *places, compare_places);
    uint64_t area = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t step = 0, faults = 0; step < traces[i].length; step++) {
            const placement wanted = {.name_hash = traces[i].name_hashes[step]};
            const placement *place = bsearch(&wanted, places, order->count, sizeof *places, compare_places);
            if (!place) continue;
            faults += last_toucher[place->page] != i + 1;
            last_toucher[place->page] = i + 1;
            area += faults;
        }
    order->page_fault_area = area;
    return true;
}
