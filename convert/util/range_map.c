#include "util/range_map.h"

#include "util/numbers.h"
#include "util/sort.h"

void add_range(range_map *map, uint64_t start, uint64_t end, size_t value) {
    APPEND(&map->added, (address_range){start, end, value});
}

static int compare_starts(const void *left, const void *right) {
    return ORDER(((const address_range *)left)->start, ((const address_range *)right)->start);
}

void finish_range_map(range_map *map) {
    address_range *ranges = map->added.items;
    size_t count = map->added.count;
    if (count) sort_items(ranges, count, sizeof *ranges, compare_starts);
    /* The ranges that have begun are a stack at the front of the array, innermost last. */
    size_t open = 0;
    uint64_t reached = 0;
    for (size_t i = 0; i <= count; i++) {
        uint64_t next_start = i < count ? ranges[i].start : UINT64_MAX;
        while (open && reached < next_start) {
            const address_range *inner = &ranges[open - 1];
            uint64_t end = inner->end < next_start ? inner->end : next_start;
            if (end > reached) APPEND(&map->pieces, (address_range){reached, end, inner->value});
            if (end > reached) reached = end;
            if (inner->end <= reached) open--;
        }
        reached = next_start;
        if (i < count) ranges[open++] = ranges[i];
    }
    free(ranges);
    map->added.items = NULL;
    map->added.count = map->added.capacity = 0;
}

size_t find_range(const range_map *map, uint64_t address) {
    size_t low = 0;
    for (size_t high = map->pieces.count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (map->pieces.items[middle].end <= address) low = middle + 1;
        else high = middle;
    }
    bool found = low < map->pieces.count && map->pieces.items[low].start <= address;
    return found ? map->pieces.items[low].value : NO_RANGE;
}

void free_range_map(range_map *map) {
    free(map->added.items);
    free(map->pieces.items);
}
