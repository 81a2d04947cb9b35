/* kernel_symptoms.h: the symptoms that a bug has by its kernel: the essential operations, how they
 * feed each other, and their constants. Spellings of one operation, such as `neg` and `0 - x`, give
 * the same words. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_KERNEL_SYMPTOMS_H
#define LANESMITH_CAMPAIGN_TRIAGE_KERNEL_SYMPTOMS_H
#include "campaign/triage/essentials.h"
#include "campaign/triage/symptoms.h"

/* Whether it is one block of a few operations. In any other kernel much is there only by the way,
 * such as to keep a register busy, and so its details and those of its code say little. */
bool kernel_is_plain(Arena *arena, const StudiedKernel *studied);
/* `faulty` is the id of the instruction that has the mistake, or 0. */
void symptoms_add_kernel(Arena *arena, Symptoms *symptoms, const StudiedKernel *studied,
                         uint32_t faulty);

#endif
