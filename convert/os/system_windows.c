#include "os/system.h"

#include <windows.h>

void tune_allocator(void) {}

uint64_t usable_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : UINT64_MAX;
}

size_t usable_processors(void) {
    DWORD_PTR allowed;
    DWORD_PTR present;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) ? (size_t)__builtin_popcountll(allowed) : 0;
}

/* What _aligned_malloc gives, free() does not take. */
void *allocate_aligned(size_t alignment, size_t size) {
    (void)alignment;
    return malloc(size);
}

void prefer_huge_pages(void *block, size_t size) {
    (void)block;
    (void)size;
}

void discard_huge_pages(const void *start, size_t size) {
    (void)start;
    (void)size;
}

int64_t milliseconds(void) { return (int64_t)GetTickCount64(); }
