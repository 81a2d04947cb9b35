/* user_kernels.h: what `check` found in a user's file, as kernels that a campaign can store.
 * A campaign holds PTX or IR with one launch. So a module gives a kernel for each of its own that
 * has a bug. CUDA or HIP gives what its front end made of it; or, if the front end is at fault,
 * another front end's IR, for the `c++` target that prints it as source again. */
#ifndef LANESMITH_CAMPAIGN_RUN_USER_KERNELS_H
#define LANESMITH_CAMPAIGN_RUN_USER_KERNELS_H
#include "oracle/check/check.h"

typedef struct UserKernel {
    const char *symbol; /* in a module of several; else NULL */
    Judge *judge;
    /* With one launch. It has its `source` only if no PTX or IR shows the bug. */
    Kernel kernel;
    Judgement judgement;
} UserKernel;

typedef LIST(UserKernel) UserKernelList;

/* At least one for each target and runner that the user asked for, in the order of the results.
 * `pool` gets any further judge that they need. */
bool user_kernels_of_check(Arena *arena, JudgePool *pool, const KernelCheck *check,
                           UserKernelList *kernels, Error *err);

#endif
