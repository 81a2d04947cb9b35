/* chart.h: the set of patterns that a shard avoids for one compiler and target, as files.
 * Triage draws a new chart, and each batch reads the latest as it starts. Every chart is kept, with
 * a log of the batches that went by it. */
#ifndef LANESMITH_CAMPAIGN_STEER_CHART_H
#define LANESMITH_CAMPAIGN_STEER_CHART_H
#include "campaign/run/job.h"
#include "campaign/steer/avoid.h"

/* From the causes that are known now. The first time, that means studying crashes/. */
bool chart_redraw(const Workbench *bench, Judge *judge, Error *err);
/* Only if there is none, and no other worker is drawing one. */
bool chart_draw_first(const Workbench *bench, Judge *judge, Error *err);
/* The latest for the job in hand, which is logged. It is empty if there is none yet. */
bool chart_take(const Workbench *bench, const Judge *judge, Arena *arena, Avoidance *avoidance,
                Error *err);

#endif
