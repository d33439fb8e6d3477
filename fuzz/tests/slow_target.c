/* A target for tests/fuzz/test_targets.py. The first byte of its input says what work it does on the rest. */
#include "harness/session.h"

#include <stdlib.h>
#include <string.h>

static volatile size_t result;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text || size == 0) abort();
    memcpy(text, data, size);
    for (size_t i = 0; i < size; i++) {
        switch (data[0]) {
        case 'p': /* pairs */
            for (size_t j = 0; j < size; j++) result += data[i] == data[j];
            break;
        case 's': result += strlen(text + i); break;
        case 'm': memmove(text, text + 1, size - i); break;
        case 'e': i = 0; break; /* endless */
        default: result += data[i];
        }
    }
    free(text);
    return 0;
}
