/* Every kind of coverage region: macros, skipped lines, gaps, branches and decisions. */
#include "gate.h"

static int opens(int badge, int code, int escorted) {
    if ((badge && IS_DIGIT(code)) || escorted)
        return 1;
#if 0
    return 2;
#endif
    return 0;
}

/* Only clang 23 and later measure a decision inside a condition. */
int alarms(int night, int door, int window) { return night && doubled(door || window) && !door; }

int unused(int level) { return level > 3 ? doubled(level) : 0; }

int main(void) {
    int opened = 0;
    for (int i = 0; i < 6; i++) {
        opened += opens(i % 2, '5' + i, i == 4);
        opened += alarms(i > 0, i == 2, i > 3);
    }
    return opened == 0;
}
