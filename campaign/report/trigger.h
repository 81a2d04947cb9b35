/* trigger.h: the operations that a fault depends on, which tell one report's title from another.
 * It costs one batch of experiments. */
#ifndef LANESMITH_CAMPAIGN_REPORT_TRIGGER_H
#define LANESMITH_CAMPAIGN_REPORT_TRIGGER_H
#include "reducer/localize/bug.h"

/* Appends their opcodes, sources first. It finds them only in a short kernel without branches. */
bool trigger_find(const Bug *bug, Arena *arena, StringList *opcodes, Error *err);

#endif
