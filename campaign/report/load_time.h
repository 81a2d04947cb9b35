/* load_time.h: code that a host program would run merely by loading the compiled kernel.
 * lanesmith's own runners start only the kernel, so nothing has vetted such code. */
#ifndef LANESMITH_CAMPAIGN_REPORT_LOAD_TIME_H
#define LANESMITH_CAMPAIGN_REPORT_LOAD_TIME_H
#include "reducer/localize/bug.h"

/* Fails, naming the section or symbol, unless the bug's object is known to have none. */
bool load_time_check(const Bug *bug, Error *err);

#endif
