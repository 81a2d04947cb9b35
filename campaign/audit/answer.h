/* answer.h: the kernels in what a model wrote. Any bytes are accepted. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_ANSWER_H
#define LANESMITH_CAMPAIGN_AUDIT_ANSWER_H
#include "core/base/list.h"
#include "core/base/text.h"

enum { ANSWER_MOST_KERNELS = 8, ANSWER_KERNEL_BYTES = 64 << 10 };

/* The first code blocks that are marked as PTX or IR, or that define a function in either.
 * With no such block, the lines of the answer that look like one. Longer kernels are cut short. */
StringList answer_kernels(Arena *arena, Bytes answer);
/* The same for kernels that differ only in their spacing. */
uint64_t answer_kernel_key(const char *kernel);

#endif
