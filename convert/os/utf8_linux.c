#include "os/posix_text.h"

#include <iconv.h>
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
