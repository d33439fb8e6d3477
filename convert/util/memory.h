/* Allocation and growing arrays. The command exits when memory runs out. */
#ifndef PROFVET_UTIL_MEMORY_H
#define PROFVET_UTIL_MEMORY_H

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Passes on what an allocation returned, unless that is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *block);

/* A growing array. Zeroed, it is empty; free its `items`. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot stand in parentheses */                      \
        size_t count, capacity;                                                                                        \
    }
#define APPEND(list, ...)                                                                                              \
    ((list)->items = (__typeof__((list)->items))room_for_one((void *)(list)->items, (list)->count, &(list)->capacity,  \
                                                             sizeof *(list)->items),                                   \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

void *room_for_one(void *items, size_t count, size_t *capacity, size_t item_size);

#endif
