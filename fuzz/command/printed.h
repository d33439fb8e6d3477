/* Judges text that profvet has printed. */
#ifndef PROFVET_FUZZ_PRINTED_H
#define PROFVET_FUZZ_PRINTED_H

#include "profvet.h"

/* By jansson and by expat. */
bool pvf_is_json(pv_string text);
bool pvf_is_xml(pv_string text);

/* It has no control character but tabs, line ends, and profvet's own colours and progress bar. */
bool pvf_suits_terminal(pv_string text);

#endif
