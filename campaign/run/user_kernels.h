/* user_kernels.h: what `check` found in a user's file, as kernels that a campaign can store.
 * A campaign holds PTX or IR with one launch. So a module gives a kernel for each of its own that
 * has a bug, and CUDA or HIP gives what its front end made of it. */
#ifndef LANESMITH_CAMPAIGN_RUN_USER_KERNELS_H
#define LANESMITH_CAMPAIGN_RUN_USER_KERNELS_H
#include "oracle/check/check.h"

typedef struct UserKernel {
    const char *symbol; /* in a module of several; else NULL */
    Judge *judge;
    /* With one launch. It has its `source` only if the front end is at fault. */
    Kernel kernel;
    Judgement judgement;
} UserKernel;

typedef LIST(UserKernel) UserKernelList;

/* At least one for each target and runner that the user asked for, in the order of the results. */
bool user_kernels_of_check(Arena *arena, const KernelCheck *check, UserKernelList *kernels,
                           Error *err);

#endif
