/* Each input is taken as one symbol. */
#include "harness/session.h"

#include "demangle/demangle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static demangler first;
    static demangler second;
    pv_string symbol = {(const char *)data, size};
    first.steps = UINT64_MAX;
    demangled_symbol result;
    demangle_status status = demangle(&first, symbol, &result);
    uint64_t spent = UINT64_MAX - first.steps;
    pvf_require(NULL, spent <= MOST_STEPS_FOR_A_SYMBOL, "a symbol keeps within its steps");
    if (status != DEMANGLED) {
        pvf_require(NULL, result.whole.data == symbol.data && result.whole.size == size, "an unread symbol stays");
        return 0;
    }
    pvf_require(NULL, result.whole.size <= spent, "each byte of the result is paid for");
    pvf_require(NULL,
                result.bare.data >= result.whole.data &&
                    result.bare.data + result.bare.size <= result.whole.data + result.whole.size,
                "the bare form is a part of the whole");

    demangled_symbol again;
    second.steps = spent;
    pvf_require(NULL, demangle(&second, symbol, &again) == DEMANGLED && same_bytes(result.whole, again.whole),
                "the same steps give the same text");
    second.steps = spent - 1;
    pvf_require(NULL, demangle(&second, symbol, &again) == TOO_COSTLY, "a step less gives no text");
    return 0;
}
