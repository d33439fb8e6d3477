/* Allocates in an inlined function, in a recursive one, and from two callers. */
#include <stdlib.h>

static char *volatile last;

static inline __attribute__((always_inline)) char *new_box(size_t size) { return last = malloc(size); }

__attribute__((noinline)) void fill_shelf(size_t size) {
    char *box = new_box(size);
    box[0] = 1;
    free(last);
}

static __attribute__((noinline)) void stack_shelves(int height) {
    if (height > 0) stack_shelves(height - 1);
    fill_shelf(16);
    last = NULL;
}

int main(void) {
    for (int i = 0; i < 3; i++) fill_shelf(100);
    stack_shelves(1);
    return 0;
}
