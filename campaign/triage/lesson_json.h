/* lesson_json.h: lessons as JSON, so that other workers need not repeat the experiments. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_LESSON_JSON_H
#define LANESMITH_CAMPAIGN_TRIAGE_LESSON_JSON_H
#include "campaign/triage/learn.h"
#include "core/base/json.h"

json_t *lesson_json(const Lesson *lesson);
/* False if it is malformed. */
bool lesson_from_json(Arena *arena, const json_t *object, Lesson *lesson);

#endif
