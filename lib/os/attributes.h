/* What the library asks of the compiler beyond ISO C. */
#ifndef PV_OS_ATTRIBUTES_H
#define PV_OS_ATTRIBUTES_H

#define PV_MUST_USE __attribute__((warn_unused_result))
/* The build defines PRINTF_DIALECT: to mingw's gcc, plain printf means Microsoft's, which has no %zu. */
#define PV_PRINTF(format_index, first_argument) __attribute__((format(PRINTF_DIALECT, format_index, first_argument)))
#define PV_COLD __attribute__((cold))
/* gcc drops a call to a function that only prefetches, unless it is inlined first. */
#define PV_PREFETCHER static inline __attribute__((always_inline)) void
#define PV_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#ifdef __SANITIZE_ADDRESS__
#define PV_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PV_HAS_ASAN
#endif
#endif

#endif
