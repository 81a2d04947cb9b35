/* confirm.h: judge a divergence again, compiled alone. A saved file must reproduce by itself, a
 * kernel's code can differ in a batch, and a GPU can be defective. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_CONFIRM_H
#define LANESMITH_CAMPAIGN_CONTEXT_CONFIRM_H
#include "campaign/context/worker_context.h"
#include "campaign/store/finding.h"

/* `kernel` has one launch, and `judgement` is its batch's, which is replaced. One that does
 * not repeat becomes `unsupported`. On a GPU it is rerun, and replayed on a second one. */
bool confirm_alone(const WorkerContext *ctx, Judge *judge, Arena *arena, const Kernel *kernel,
                   Judgement *judgement, Confirmation *confirmation, Error *err);
/* If the kernel matched when judged alone, even in part, makes its verdict `unsupported`. */
void judgement_did_not_repeat(Arena *arena, Verdict in_batch, Judgement *judgement);

#endif
