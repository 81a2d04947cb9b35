/* learn.h: find out by experiment what a small kernel's fault depends on.
 * Each source is hidden in turn, and each instruction replaced; what cures the kernel is essential.
 */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_LEARN_H
#define LANESMITH_CAMPAIGN_TRIAGE_LEARN_H
#include "campaign/triage/neutralise.h"

typedef struct Lesson {
    /* The kinds of operation that are essential, in words. Faults with one key have one cause. */
    const char *key;
    bool has_pattern;
    Pattern pattern;
} Lesson;

/* One batch for all the specimens, each of which ran wrongly. */
bool learn_lessons(Judge *judge, Arena *arena, Specimen *specimens, uint32_t count, Lesson *lessons,
                   Error *err);

#endif
