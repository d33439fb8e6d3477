/* Raw memory profiles and memory profiles in YAML: what reading them needs of the caller. Include profvet.h, which
 * gathers this header.
 *
 * A raw memory profile holds addresses. With `profiled_binary` among the read options, they become the frames and
 * records of profvet/memprof.h. Without it the file is checked all the same, but the profile has no records, and can
 * be written only as PV_MEMPROF_RAW. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* A function at an address, as debug info gives it. A number that it does not state is 0. */
typedef struct pv_source_frame {
    pv_string function;     /* the linkage name, or else the plain name */
    uint32_t function_line; /* of its declaration */
    uint32_t line, column;  /* of the instruction, or of the call to the frame before */
    uint32_t reserved;
} pv_source_frame;

/* Only the library allocates one, and hands it over zeroed. */
typedef struct pv_source_chain {
    const pv_source_frame *frames; /* innermost first; each is inlined in the next */
    size_t depth;                  /* 0 if no function covers the address */
    pv_string file;                /* of the innermost line; it tells the profiler's own functions apart */
} pv_source_chain;

/* Describes an address of link time. What it puts in `chain` must last until its next call. Returns NULL, or the reason
 * why it cannot. It runs on the thread that reads, once for each address of an input, and must not use the context. */
typedef const char *(*pv_look_up_fn)(void *user, uint64_t address, pv_source_chain *chain);

/* The program or shared library whose frames are wanted. The caller opens it. */
typedef struct pv_profiled_binary {
    size_t size;
    const char *source; /* names it in findings */
    pv_string build_id; /* empty if it has none */
    pv_look_up_fn look_up;
    void *user;
    bool position_independent; /* raw versions 1 and 2 do not say where such a binary was loaded */
    uint8_t reserved[7];
} pv_profiled_binary;

/* Code that was mapped into the profiled process. */
typedef struct pv_memory_segment {
    uint64_t start, end;
    uint64_t offset;    /* what the loader added to the addresses of link time; in versions 1 and 2, a file offset */
    pv_string build_id; /* empty if it has none, as always in versions 1 and 2 */
    uint64_t reserved[2];
} pv_memory_segment;

/* [shared, lends] Gets a segment of a profile that was read from one raw memory profile. The program's comes first.
 * Returns false past the last one. */
PV_API bool pv_memprof_segment_at(const pv_profile *profile, size_t index, pv_memory_segment *segment);
/* [shared, plain] Returns how many stack IDs of such a profile have a frame in the binary, or how many there are if it
 * was read without one. Several IDs can come to the same frames. */
PV_API uint64_t pv_memprof_raw_stack_count(const pv_profile *profile);

/* [alone, plain] Lets this context, and the mergers made from it afterwards, read PV_MEMPROF_YAML. Until then such an
 * input is PV_UNSUPPORTED; writing needs no such call. Returns false if the library was built without libyaml.
 *
 * A program that calls this and links the static library also needs -lyaml. libyaml takes its working memory from
 * malloc, outside the context's allocator and limits: some 100 KB, and a few times the input's longest string. */
PV_API bool pv_context_enable_yaml(pv_context *context);
