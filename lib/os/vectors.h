/* Choosing vector instructions at run time. */
#ifndef PV_OS_VECTORS_H
#define PV_OS_VECTORS_H

/* A loop that takes on the instructions of the function that calls it. */
#define PV_ALWAYS_INLINE static inline __attribute__((always_inline))

/* A function that may use 256-bit vectors, and whether this processor can run one. */
#ifdef __x86_64__
#define PV_WIDE __attribute__((target("avx2")))
#define PV_HAS_WIDE_VECTORS() __builtin_cpu_supports("avx2")
#else
#define PV_WIDE
#define PV_HAS_WIDE_VECTORS() 0
#endif

#endif
