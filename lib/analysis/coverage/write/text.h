/* Names, paths and fractions in a report. A name or a path can hold any bytes, and must not act as anything but text.
 */
#ifndef PV_ANALYSIS_COVERAGE_WRITE_TEXT_H
#define PV_ANALYSIS_COVERAGE_WRITE_TEXT_H

#include "core/out.h"
#include "core/str.h"

#define PV_PUT_LITERAL(out, text) pv_put_string(out, PV_LITERAL(text))

/* ASCII's controls become \xNN. Other bytes stay, so that a path in any encoding still opens its file. */
void pv_put_on_one_line(pv_out *out, pv_string text);
/* Valid UTF-8, in which broken bytes, controls, and characters that reorder or hide text stand as \xNN. */
void pv_put_printable(pv_out *out, pv_string text);
/* The same, with XML's entities. */
void pv_put_xml_text(pv_out *out, pv_string text);
/* In quotes. What is not UTF-8 becomes U+FFFD. */
void pv_put_json_string(pv_out *out, pv_string text);

typedef struct pv_real_text {
    char text[40];
} pv_real_text;

/* As printf's %.*f and %.*g, but with a point whatever the locale. */
pv_real_text pv_with_decimals(double value, int decimals);
pv_real_text pv_with_digits(double value, int digits);

#endif
