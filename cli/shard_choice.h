/* shard_choice.h: which part of a campaign this process does. */
#ifndef LANESMITH_CLI_SHARD_CHOICE_H
#define LANESMITH_CLI_SHARD_CHOICE_H
#include "cli/command.h"

typedef struct ShardChoice {
    uint32_t index, count; /* a count of 0: not chosen */
} ShardChoice;

OptionParser option_shard;
/* Unless it is chosen already, takes it from Slurm's array variables, if they are set. */
bool shard_from_slurm(ShardChoice *shard, Error *err);

#endif
