#include "os/posix_text.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>
#include <xlocale.h>

static locale_t loaded; /* with none, uselocale changes nothing */

static void load_locale(void) { loaded = newlocale(LC_CTYPE_MASK, "UTF-8", (locale_t)0); }

static locale_t utf8_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_locale);
    return loaded;
}

void *enter_utf8_locale(void) { return uselocale(utf8_locale()); }

void leave_utf8_locale(void *entered) { uselocale(entered); }

size_t decode_utf8(utf8_decoder *decoder, pv_string text, uint32_t *character) {
    decoder->state = utf8_locale();
    if (!decoder->state) return 0;
    wchar_t wide = 0;
    size_t size = mbrtowc_l(&wide, text.data, text.size, &(mbstate_t){0}, decoder->state);
    *character = (uint32_t)wide;
    bool is_surrogate = *character >= 0xd800 && *character <= 0xdfff; /* which older releases let through */
    return size > 4 || is_surrogate ? 0 : size;
}

void close_decoder(utf8_decoder *decoder) { decoder->state = NULL; }
