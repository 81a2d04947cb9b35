/* campaign_options.h: the options that `fuzz` and `triage` share. */
#ifndef LANESMITH_CLI_CAMPAIGN_OPTIONS_H
#define LANESMITH_CLI_CAMPAIGN_OPTIONS_H
#include "cli/command.h"

#define WORKERS_HELP "workers (one for each core)"
#define NO_KNOWN_HELP "start without the causes in crashes/"
#define KNOWN_HELP "more known causes: a campaign, or a folder of reduced kernels"

/* For -j: sets a uint32_t. */
OptionParser option_workers;
/* `given` is 0 without -j. */
uint32_t workers_or_default(uint32_t given);

#endif
