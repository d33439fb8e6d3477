/* C++ and Rust symbols as people read them. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* A short symbol can stand for gigabytes of text, so a demangler has one budget of steps for all its names. A step is
 * about one byte read or written. */
typedef struct pv_demangler pv_demangler;

enum { PV_SHORT_NAME_SIZE = 160 };

typedef struct pv_demangle_options {
    size_t size;
    const char *omission; /* put in the bare form after each symbol that has lost something there; default nothing */
    size_t enough;        /* stop once both forms are longer than this many bytes; default never */
} pv_demangle_options;

typedef struct pv_readable_name {
    pv_string whole;
    pv_string bare;  /* without return types, parameters and clone suffixes */
    bool too_costly; /* a limit or the budget was reached, so some of the name is still mangled */
    uint64_t reserved[2];
} pv_readable_name;

/* [alone, gives] Makes a demangler with a budget that is ample for the names in `input_size` bytes of profiles. Fails
 * only for lack of memory. */
PV_API pv_status pv_demangler_new(pv_context *context, uint64_t input_size, pv_demangler **demangler);
/* [alone, takes] Frees the demangler and its last result. */
PV_API void pv_demangler_free(pv_demangler *demangler);
/* [alone, lends] Demangles each C++ or Rust symbol in a function's name: the one after a static function's "file;", and
 * every frame of a context. Other text is copied, and a NUL byte becomes "\x00". The result lasts until the demangler's
 * next use, and may point into `name`. Fails for lack of memory or for unknown options; both forms are then `name`, and
 * the demangler is still usable. */
PV_API pv_status pv_demangle(pv_demangler *demangler, pv_string name, const pv_demangle_options *options,
                             pv_readable_name *readable);
/* [alone, lends] Demangles and shortens a name as findings do, and sets both forms to the result. A long name loses its
 * parameters, and the start of a long path. What is left is cut after PV_SHORT_NAME_SIZE bytes. Each cut is marked with
 * "...". Fails only for lack of memory. */
PV_API pv_status pv_demangle_short(pv_demangler *demangler, pv_string name, pv_readable_name *readable);
/* [alone, plain] Charges the budget for the caller's own work on names, such as matching them. If fewer steps are left,
 * it takes none and returns false. */
PV_API bool pv_demangler_spend(pv_demangler *demangler, uint64_t steps);

/* [any, lends] The part of `name` after the "file;" or "file:" that marks a static function, or else all of it. */
PV_API pv_string pv_name_without_file(pv_string name);
