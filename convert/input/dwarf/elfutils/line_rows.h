/* The rows of a line table as libdw gives them: those of all sequences together, sorted by address. */
#ifndef PROFVET_INPUT_DWARF_ELFUTILS_LINE_ROWS_H
#define PROFVET_INPUT_DWARF_ELFUTILS_LINE_ROWS_H

#include <elfutils/libdw.h>
#include <stdbool.h>

typedef struct row_place {
    Dwarf_Addr address;
    bool ends_sequence;
} row_place;

static inline row_place place_of(Dwarf_Lines *rows, size_t index) {
    Dwarf_Line *row = dwarf_onesrcline(rows, index);
    row_place place = {0};
    dwarf_lineaddr(row, &place.address);
    dwarf_lineendsequence(row, &place.ends_sequence);
    return place;
}

static inline bool same_place(row_place a, row_place b) {
    return a.address == b.address && a.ends_sequence == b.ends_sequence;
}

#endif
