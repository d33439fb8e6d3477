#include "os/posix_text.h"

#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <regex.h>
#include <wchar.h>

struct expression {
    regex_t regex;
};

static bool has_back_reference(const char *text) {
    for (; *text; text++)
        if (text[0] == '\\' && text[1] >= '1' && text[1] <= '9') return true;
    return false;
}

/* regexec tries every start in turn, which is quadratic for "a.*b". Anchored, it makes one pass. The added group would
 * renumber back references, and pair with a stray ')'. */
static void make_linear(regex_t *regex, const char *text) {
    if (has_back_reference(text)) return;
    regex_t other;
    char *opened = format_text("(%s", text);
    char *anchored = format_text("^.*(%s)", text);
    if (regcomp(&other, opened, REG_EXTENDED | REG_NOSUB) == 0) {
        regfree(&other);
    } else if (regcomp(&other, anchored, REG_EXTENDED | REG_NOSUB) == 0) {
        regfree(regex);
        *regex = other;
    }
    free(opened);
    free(anchored);
}

expression *compile_expression(const char *text, char **reason) {
    expression *compiled = allocated(malloc(sizeof *compiled));
    int error = regcomp(&compiled->regex, text, REG_EXTENDED | REG_NOSUB);
    if (!error) {
        make_linear(&compiled->regex, text);
        return compiled;
    }
    char words[128];
    regerror(error, &compiled->regex, words, sizeof words);
    *reason = copy_text(words);
    free(compiled);
    return NULL;
}

bool expression_matches(const expression *compiled, const char *text) {
    return regexec(&compiled->regex, text, 0, NULL, 0) == 0;
}

void free_expression(expression *compiled) {
    if (compiled) regfree(&compiled->regex);
    free(compiled);
}

bool wildcard_matches(const char *pattern, const char *text) { return fnmatch(pattern, text, 0) == 0; }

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
