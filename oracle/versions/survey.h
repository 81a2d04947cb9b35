/* survey.h: judge a kernel that shows a bug with every installed version of the compiler at fault.
 * It costs one judgement for each other version, and a few more for one that lacks the chip. */
#ifndef LANESMITH_ORACLE_VERSIONS_SURVEY_H
#define LANESMITH_ORACLE_VERSIONS_SURVEY_H
#include "oracle/judge/judge.h"
#include "oracle/versions/results.h"

/* `judgement` is the judge's, and blames a compiler; it gives the result for that version. Shipped
 * code gets no results. A version that cannot be tried has an unknown presence, so this fails only
 * when it is interrupted. */
bool versions_survey(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                     VersionResults *results, Error *err);

#endif
