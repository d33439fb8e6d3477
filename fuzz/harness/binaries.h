/* Made-up binaries for a raw input that has counters without records. */
#ifndef PVF_BINARIES_H
#define PVF_BINARIES_H

#include "harness/session.h"

/* Reads the input with several, sound and unsound. Each gives a profile or a reason. */
void pvf_read_with_binaries(pvf_session *session, pv_string input);

#endif
