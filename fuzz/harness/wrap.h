/* Takes over the calls to a function that is linked with --wrap=NAME. The body follows, and may call real_NAME. */
#ifndef PROFVET_FUZZ_WRAP_H
#define PROFVET_FUZZ_WRAP_H

/* NOLINTBEGIN(bugprone-macro-parentheses,misc-use-internal-linkage): a type takes none, and the linker calls it */
#define PVF_WRAP(type, name, ...)                                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                                            \
    type wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                                         \
    type wrapped_##name(__VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses,misc-use-internal-linkage) */

#endif
