/* Memory, processors, the clock and terminals, as the operating system has them. */
#ifndef PROFVET_OS_SYSTEM_H
#define PROFVET_OS_SYSTEM_H

#include "util/text.h"

#include <stdio.h>

/* Call each once, first. */
void tune_allocator(void);
void prepare_standard_streams(void);

/* The machine's, or the container's. */
uint64_t usable_memory(void);
/* 0 if the system does not tell. */
size_t usable_processors(void);

/* False for a block that would fill the machine or the container. The system may grant one all the same, and then kill
 * the process that uses it. */
bool fits_in_memory(size_t size);

/* Aligned where the system can free() such a block. The size is a multiple of the alignment. NULL if it fails. */
void *allocate_aligned(size_t alignment, size_t size);

enum { HUGE_PAGE = 2 << 20 };
/* A hint, for a block that is aligned to HUGE_PAGE. */
void prefer_huge_pages(void *block, size_t size);
/* Lets the system take back the whole huge pages in a part of a block. Their content is lost, but they stay usable. */
void discard_huge_pages(const void *start, size_t size);

/* From some fixed moment. */
int64_t milliseconds(void);

bool is_terminal(FILE *stream);
/* Whether it is a terminal that knows the codes for colours and for erasing. */
bool takes_escape_codes(FILE *stream);

#endif
