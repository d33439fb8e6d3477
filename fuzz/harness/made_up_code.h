/* Made-up debug info for raw memory profiles, which has an answer for any address. */
#ifndef PVF_MADE_UP_CODE_H
#define PVF_MADE_UP_CODE_H

#include "profvet.h"

enum { PVF_USUAL_CHAIN = 3, PVF_DEEPEST_CHAIN = 48 };

typedef struct pvf_code {
    pv_source_frame frames[PVF_DEEPEST_CHAIN];
} pvf_code;

/* A pv_look_up_fn, whose `user` is a pvf_code. An address that 7 divides is in no function. A function may be inlined
 * in itself, and a line may stand above its function's first. */
static inline const char *pvf_look_up(void *user, uint64_t address, pv_source_chain *chain) {
    static const char *const names[] = {"main", "grow", "_ZN5space4Type3newEv", "take.__uniq.42", "walk"};
    pvf_code *code = user;
    chain->frames = code->frames;
    chain->depth = address % 7 ? 1 + (size_t)(address % PVF_USUAL_CHAIN) : 0;
    if (address % 128 == 77) chain->depth = PVF_DEEPEST_CHAIN;
    for (size_t i = 0; i < chain->depth; i++) {
        code->frames[i] = (pv_source_frame){.function = pv_string_of(names[(address >> i) % 5]),
                                            .function_line = 2,
                                            .line = (uint32_t)(address % 11),
                                            .column = (uint32_t)(address % 251)};
    }
    return NULL;
}

#endif
