#include "campaign/run/user_kernels.h"

#include "campaign/store/finding.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/ir.h"
#include "oracle/judge/source.h"

enum { JUDGE_FLAGS = JUDGE_ALL_CHECKS & ~JUDGE_CONTROL };

typedef struct Collector {
    Arena *arena;
    JudgePool *pool;
    const InputKernel *input;
    UserKernelList *kernels;
} Collector;

static void keep_launch(Kernel *kernel, Judgement *judgement) {
    kernel->launches = (LaunchList){kernel->launches.items + judgement->launch, 1, 1};
    judgement->launch = 0;
}

static bool replace_source_by_output(Arena *arena, UserKernel *own, Error *err) {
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

/* The kernel stays as it is unless the IR shows the same fault. */
static bool replace_source_by_ir(const Collector *collector, UserKernel *own, Error *err) {
    Arena *arena = collector->arena;
    SourceBuild witness;
    if (!judge_compile_witness(own->judge, arena, &own->kernel, &witness, err))
        return false;
    if (witness.problem || witness.kernel.module->language != &ir_language ||
        !cxx_can_print(witness.kernel.module, &(Error){""}))
        return true;
    Target target = *judge_target(own->judge);
    target.as_cxx = true;
    JudgeSettings settings = {.options = *judge_get_options(own->judge)};
    JudgeList judges = {0};
    UserKernel ir = {own->symbol, .kernel = kernel_copy(arena, &witness.kernel)};
    ir.kernel.original = (Bytes){0};
    if (!judge_pool_get(collector->pool, arena, &settings, &target, &judges, err))
        return false;
    ir.judge = judges.items[0];
    if (!judge_kernels(ir.judge, arena, &ir.kernel, 1, JUDGE_FLAGS, &ir.judgement, err))
        return false;
    if (ir.judgement.verdict == own->judgement.verdict &&
        ir.judgement.evidence == own->judgement.evidence &&
        judgement_blames_frontend(&ir.judgement))
        *own = ir;
    return true;
}

static bool replace_source(const Collector *collector, UserKernel *own, Error *err) {
    if (!judgement_blames_frontend(&own->judgement))
        return replace_source_by_output(collector->arena, own, err);
    return !verdict_blames_code(own->judgement.verdict) ||
           replace_source_by_ir(collector, own, err);
}

static bool add(const Collector *collector, UserKernel own, Error *err) {
    keep_launch(&own.kernel, &own.judgement);
    if (verdict_blames_compiler(own.judgement.verdict)) {
        if (own.kernel.source && !replace_source(collector, &own, err))
            return false;
        if (!own.kernel.source && !text_can_be_stored(&own))
            own.kernel.original = (Bytes){0};
    }
    LIST_PUSH(collector->arena, collector->kernels, own);
    return true;
}

/* A result has the whole judgement of only one of the module's kernels. */
static bool add_other_kernel(const Collector *collector, Judge *judge, const char *symbol,
                             Error *err) {
    UserKernel own = {symbol, judge, collector->input->kernel};
    own.kernel.launches = (LaunchList){0};
    own.kernel.left_out = NULL;
    LIST_EACH(launch, &collector->input->kernel.launches) {
        if (string_equal(launch->kernel, symbol))
            LIST_PUSH(collector->arena, &own.kernel.launches, *launch);
    }
    return judge_kernels(judge, collector->arena, &own.kernel, 1, JUDGE_FLAGS, &own.judgement,
                         err) &&
           add(collector, own, err);
}

static bool add_result(const Collector *collector, const TargetResult *result, Error *err) {
    const InputKernel *input = collector->input;
    const char *shown = result->kernels.count && verdict_blames_code(result->judgement.verdict)
                            ? result_launch(input, result)->kernel
                            : NULL;
    bool ok =
        add(collector, (UserKernel){shown, result->judge, input->kernel, result->judgement}, err);
    LIST_EACH(other, &result->kernels) {
        if (ok && shown && verdict_blames_code(other->verdict) &&
            !string_equal(other->symbol, shown))
            ok = add_other_kernel(collector, result->judge, other->symbol, err);
    }
    return ok;
}

bool user_kernels_of_check(Arena *arena, JudgePool *pool, const KernelCheck *check,
                           UserKernelList *kernels, Error *err) {
    *kernels = (UserKernelList){0};
    Collector collector = {arena, pool, &check->input, kernels};
    LIST_EACH(result, &check->results) {
        if (kernel_check_is_first_for_target(check, result) && !add_result(&collector, result, err))
            return false;
    }
    return true;
}
