/* source_accesses.h: what the types of a source's loads and stores show.
 * Before any pass has run, clang's IR has a !tbaa tag on each access to a named scalar, and none on
 * the copy of a struct or on a bit-field. Each function here runs the launch again. */
#ifndef LANESMITH_ORACLE_JUDGE_SOURCE_ACCESSES_H
#define LANESMITH_ORACLE_JUDGE_SOURCE_ACCESSES_H
#include "oracle/judge/source_build.h"

/* Where a scalar with uninitialised bytes was stored as a result, which `outcome` may have taken
 * for padding. NULL if nowhere. Both give lines of the IR. */
const char *source_find_uninitialised_result(const SourceCase *source, const SourceBuild *build,
                                             uint32_t launch, const Outcome *outcome);
/* Where bytes that were stored as one type are loaded as another; or NULL. */
const char *source_find_type_pun(const SourceCase *source, const SourceBuild *build,
                                 uint32_t launch);

#endif
