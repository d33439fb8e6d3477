/* Branches, a compound condition, a copy of varying size, and indirect calls in and out of the profile. */
#include <stdlib.h>
#include <string.h>

int total_area(int rounds);

static int twice(int number) { return 2 * number; }

int main(int argc, char **argv) {
    static int (*volatile steps[])(int) = {twice, total_area, abs};
    static char buffer[32];
    int rounds = argc > 1 ? atoi(argv[1]) : 1;
    int sum = 0;
    for (int i = 0; i < rounds; i++) {
        if (i > 1 && (i % 2 || sum > 40)) memset(buffer, i, (size_t)i % sizeof buffer);
        sum += steps[i % 3](i) + buffer[i % 4];
    }
    return sum < 0;
}
