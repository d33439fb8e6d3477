/* Each input is taken as one symbol. */
#include "harness/session.h"

#include "demangle/symbol.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static pv_symbol_reader first;
    static pv_symbol_reader second;
    if (!first.ctx) first.ctx = pv_context_new(NULL);
    if (!first.ctx) abort();
    second.ctx = first.ctx;
    pv_string symbol = {(const char *)data, size};
    first.steps = UINT64_MAX;
    pv_demangled_symbol result;
    pv_symbol_status status = pv_demangle_symbol(&first, symbol, &result);
    uint64_t spent = UINT64_MAX - first.steps;
    pvf_require(NULL, spent <= PV_MOST_STEPS_FOR_A_SYMBOL, "a symbol keeps within its steps");
    if (status != PV_DEMANGLED) {
        pvf_require(NULL, result.whole.data == symbol.data && result.whole.size == size, "an unread symbol stays");
        return 0;
    }
    pvf_require(NULL, result.whole.size <= spent, "each byte of the result is paid for");
    pvf_require(NULL,
                result.bare.data >= result.whole.data &&
                    result.bare.data + result.bare.size <= result.whole.data + result.whole.size,
                "the bare form is a part of the whole");

    pv_demangled_symbol again;
    second.steps = spent;
    pvf_require(NULL,
                pv_demangle_symbol(&second, symbol, &again) == PV_DEMANGLED && pv_str_equal(result.whole, again.whole),
                "the same steps give the same text");
    second.steps = spent - 1;
    pvf_require(NULL, pv_demangle_symbol(&second, symbol, &again) == PV_TOO_COSTLY, "a step less gives no text");
    return 0;
}
