/* reduce_text.h: the last resort, for a kernel whose bug goes when lanesmith prints it.
 * It edits the original text, and keeps the launch. Each candidate is read, run by the reference
 * and then compiled alone, so it is as sound as any reduction, but slower and less thorough. */
#ifndef LANESMITH_REDUCER_REDUCE_TEXT_H
#define LANESMITH_REDUCER_REDUCE_TEXT_H
#include "reducer/reduce.h"

/* The task's kernel has its original text, and so has the result's. */
bool reduce_text(Arena *arena, ReduceTask *task, Error *err);

#endif
