#include "os/posix_text.h"

#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <pthread.h>
#include <wchar.h>

static locale_t utf8_locale; /* with none, uselocale changes nothing */

static void load_utf8_locale(void) { utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0); }

void *enter_utf8_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8_locale);
    return uselocale(utf8_locale);
}

void leave_utf8_locale(void *entered) { uselocale(entered); }

/* Replaces the C library's function for the whole command. libarchive converts a zip's names to the encoding that this
 * states, drops those that do not fit, and has no option for it. Small containers have no C.UTF-8 to make it say UTF-8.
 * For other items the answer stays the same, since the command never leaves the C locale. */
__attribute__((visibility("default"))) char *nl_langinfo(nl_item item) {
    if (item == CODESET) return (char *)"UTF-8";
    return nl_langinfo_l(item, newlocale(LC_ALL_MASK, "C", (locale_t)0)); /* which is built in, and not allocated */
}

size_t decode_utf8(utf8_decoder *decoder, pv_string text, uint32_t *character) {
    if (!decoder->state) {
        iconv_t opened = iconv_open("WCHAR_T", "UTF-8");
        if ((intptr_t)opened == -1) return 0;
        decoder->state = opened;
    }
    wchar_t wide = 0;
    char *in = (char *)text.data;
    char *out = (char *)&wide;
    size_t in_left = text.size < 4 ? text.size : 4;
    size_t out_left = sizeof wide;
    iconv(decoder->state, &in, &in_left, &out, &out_left);
    *character = (uint32_t)wide;
    return out_left == 0 ? (size_t)(in - text.data) : 0;
}

void close_decoder(utf8_decoder *decoder) {
    if (decoder->state) iconv_close(decoder->state);
}
