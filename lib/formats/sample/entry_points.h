/* The five formats of sample profiles. */
#ifndef PV_FORMATS_SAMPLE_ENTRY_POINTS_H
#define PV_FORMATS_SAMPLE_ENTRY_POINTS_H

#include "core/cur.h"
#include "model/sample.h"

/* A sniffer reports nothing. Try the binary formats' before text's.
 *
 * A reader fills an empty profile. In salvage it keeps the functions that are whole, and says what it drops.
 *
 * A writer reports every loss and refusal before its first byte. The caller finishes `out`. */

bool pv_sample_text_sniff(const pv_cur *file);
PV_MUST_USE bool pv_sample_text_read(pv_cur *file, pv_sample *out);
PV_MUST_USE bool pv_sample_text_write(const pv_sample *sample, const pv_write_options *options, pv_out *out);

bool pv_sample_binary_sniff(const pv_cur *file);
PV_MUST_USE bool pv_sample_binary_read(pv_cur *file, pv_sample *out);
PV_MUST_USE bool pv_sample_binary_write(const pv_sample *sample, const pv_write_options *options, pv_out *out);

bool pv_sample_compact_sniff(const pv_cur *file);
PV_MUST_USE bool pv_sample_compact_read(pv_cur *file, pv_sample *out);
PV_MUST_USE bool pv_sample_compact_write(const pv_sample *sample, const pv_write_options *options, pv_out *out);

bool pv_sample_extbinary_sniff(const pv_cur *file);
PV_MUST_USE bool pv_sample_extbinary_read(pv_cur *file, pv_sample *out);
PV_MUST_USE bool pv_sample_extbinary_write(const pv_sample *sample, const pv_write_options *options, pv_out *out);

bool pv_sample_gcov_sniff(const pv_cur *file);
PV_MUST_USE bool pv_sample_gcov_read(pv_cur *file, pv_sample *out);
PV_MUST_USE bool pv_sample_gcov_write(const pv_sample *sample, const pv_write_options *options, pv_out *out);

#endif
