/* What repair and merge --salvage share: saying what was dropped, without a flood. */
#ifndef PROFVET_SALVAGE_H
#define PROFVET_SALVAGE_H

#include "job.h"

/* flush_findings for a read with salvage. Beyond the first few dropped parts, it gives their number. */
pv_status flush_salvage_findings(job *run, pv_status status);

#endif
