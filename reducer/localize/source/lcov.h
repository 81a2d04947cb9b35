/* lcov.h: line coverage from the tracefiles of lcov, llvm-cov, gcovr and coverage.py. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_LCOV_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_LCOV_H
#include "reducer/localize/source/sources.h"

/* Adds `tests`, which is COVERAGE_FAILING or COVERAGE_PASSING, to the lines that ran. Files are
 * matched by the ends of their paths, so the coverage may be from another checkout. */
bool lcov_read(Arena *arena, const char *path, LineCoverage tests, SourceList *sources, Error *err);

#endif
