#include "campaign/run/user_kernels.h"

#include "campaign/store/finding.h"
#include "oracle/judge/source.h"

static void keep_launch(Kernel *kernel, Judgement *judgement) {
    kernel->launches = (LaunchList){kernel->launches.items + judgement->launch, 1, 1};
    judgement->launch = 0;
}

static bool drop_source(Arena *arena, UserKernel *own, Error *err) {
    SourceBuild build;
    if (!judge_compile_source(own->judge, arena, &own->kernel, &build, err))
        return false;
    own->kernel = build.kernel;
    return true;
}

/* Bitcode cannot follow a launch line, and IR without a triple would be read for another chip. */
static bool text_can_be_stored(const UserKernel *own) {
    Arena scratch = {0};
    KernelFile file;
    Bytes text = finding_kernel_text(&scratch, own->judge, &own->kernel, 0);
    bool can = kernel_file_parse(&scratch, "kernel", text, &file, &(Error){""}) &&
               file.kernel.module->arch.family == own->kernel.module->arch.family;
    arena_free(&scratch);
    return can;
}

static bool add(Arena *arena, UserKernel own, UserKernelList *kernels, Error *err) {
    keep_launch(&own.kernel, &own.judgement);
    if (verdict_blames_compiler(own.judgement.verdict) &&
        !(own.kernel.source && judgement_blames_frontend(&own.judgement))) {
        if (own.kernel.source && !drop_source(arena, &own, err))
            return false;
        if (!text_can_be_stored(&own))
            own.kernel.original = (Bytes){0};
    }
    LIST_PUSH(arena, kernels, own);
    return true;
}

/* A result has the whole judgement of only one of the module's kernels. */
static bool add_other_kernel(Arena *arena, const InputKernel *input, Judge *judge,
                             const char *symbol, UserKernelList *kernels, Error *err) {
    UserKernel own = {symbol, judge, input->kernel};
    own.kernel.launches = (LaunchList){0};
    own.kernel.left_out = NULL;
    LIST_EACH(launch, &input->kernel.launches) {
        if (string_equal(launch->kernel, symbol))
            LIST_PUSH(arena, &own.kernel.launches, *launch);
    }
    return judge_kernels(judge, arena, &own.kernel, 1, JUDGE_ALL_CHECKS & ~(unsigned)JUDGE_CONTROL,
                         &own.judgement, err) &&
           add(arena, own, kernels, err);
}

static bool add_result(Arena *arena, const InputKernel *input, const TargetResult *result,
                       UserKernelList *kernels, Error *err) {
    Verdict verdict = result->judgement.verdict;
    const char *shown = result->kernels.count && verdict_blames_code(verdict)
                            ? result_launch(input, result)->kernel
                            : NULL;
    bool ok = add(arena, (UserKernel){shown, result->judge, input->kernel, result->judgement},
                  kernels, err);
    LIST_EACH(other, &result->kernels) {
        if (ok && shown && verdict_blames_code(other->verdict) &&
            !string_equal(other->symbol, shown))
            ok = add_other_kernel(arena, input, result->judge, other->symbol, kernels, err);
    }
    return ok;
}

bool user_kernels_of_check(Arena *arena, const KernelCheck *check, UserKernelList *kernels,
                           Error *err) {
    *kernels = (UserKernelList){0};
    LIST_EACH(result, &check->results) {
        if (kernel_check_is_first_for_target(check, result) &&
            !add_result(arena, &check->input, result, kernels, err))
            return false;
    }
    return true;
}
