/* strip_ir.h: IR without the attributes, flags, metadata and data layout that a bug does not need.
 * It costs one test if none is needed, and otherwise a bisection for each that is. */
#ifndef LANESMITH_CAMPAIGN_REPORT_STRIP_IR_H
#define LANESMITH_CAMPAIGN_REPORT_STRIP_IR_H
#include "core/program/program.h"

typedef bool ShowsBug(void *context, Module *module, bool *shows, Error *err);

/* `stripped` is NULL if the bug needs something that reading and printing the module loses. */
bool strip_ir(Arena *arena, const Module *module, ShowsBug *test, void *context, Module **stripped,
              Error *err);

#endif
