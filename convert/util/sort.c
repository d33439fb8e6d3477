#include "util/sort.h"

#include "util/memory.h"

#include <stdbool.h>
#include <string.h>

typedef struct sorter {
    size_t size;
    int (*compare)(const void *, const void *, void *);
    void *user;
    char *spare; /* for half of the items */
} sorter;

static void merge_sort(const sorter *self, char *items, size_t count) {
    if (count < 2) return;
    size_t size = self->size;
    size_t half = count / 2;
    char *right = items + (half * size);
    merge_sort(self, items, half);
    merge_sort(self, right, count - half);
    const char *left = memcpy(self->spare, items, half * size);
    const char *left_end = left + (half * size);
    const char *right_end = items + (count * size);
    for (char *to = items; left < left_end; to += size) {
        bool takes_right = right < right_end && self->compare(left, right, self->user) > 0;
        memcpy(to, takes_right ? right : left, size);
        if (takes_right) right += size;
        else left += size;
    }
}

void sort_with(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *user) {
    if (count < 2) return;
    sorter self = {size, compare, user, allocated(malloc(count / 2 * size))};
    merge_sort(&self, items, count);
    free(self.spare);
}

typedef struct plain_order {
    int (*compare)(const void *, const void *);
} plain_order;

static int compare_plainly(const void *a, const void *b, void *order) { return ((plain_order *)order)->compare(a, b); }

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    sort_with(items, count, size, compare_plainly, &(plain_order){compare});
}
