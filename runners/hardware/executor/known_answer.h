/* known_answer.h: the kernel that every GPU executor must get right before its results count.
 * It is kernel(u32 *in, u32 *out, u32 factor), and computes out[t] = in[t] * factor + t. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_KNOWN_ANSWER_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_KNOWN_ANSWER_H
#include "runners/runner.h"

#define KNOWN_ANSWER_KERNEL "lanesmith_known_answer"

RunRequest known_answer_request(Arena *arena);
bool known_answer_check(const RunRequest *request, const Outcome *outcome, Error *err);

#endif
