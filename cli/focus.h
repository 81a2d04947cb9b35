/* focus.h: --disable and --only, which `fuzz` and `gen` share. */
#ifndef LANESMITH_CLI_FOCUS_H
#define LANESMITH_CLI_FOCUS_H
#include "cli/targets.h"
#include "generator/focus.h"

/* They fill a Focus. Its names are sorted, so that their order does not make another campaign. */
extern const Option focus_options[];

/* Each name must mean something to one of the targets, and --only something to each. */
bool focus_check(const Focus *focus, const TargetList *targets, Error *err);

#endif
