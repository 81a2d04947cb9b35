/* judge_kernels: many kernels to one compiler run, split until what fails stands alone. */
#include <stdlib.h>
#include <string.h>

#include "core/base/stop.h"
#include "oracle/judge/trial.h"

enum {
    MAX_BATCH = 256,
    /* A batch that overruns is only split, so its limit can be tight. */
    BATCH_SECONDS = 2,
    BATCH_BYTES_PER_SECOND = 80 * 1000,
};

typedef struct Batch {
    Judge *judge;
    Arena *arena; /* the caller's, for the judgements */
    unsigned judge_flags;
    Pipeline pipeline;
} Batch;

static bool judge_trials(const Batch *batch, Trial *trials, uint32_t count, Error *err);

static Bytes print_trials(const Batch *batch, Arena *scratch, Trial *trials, uint32_t count) {
    if (count == 1) {
        trials->prefix = "";
        return judge_source(batch->judge, scratch, trials->kernel);
    }
    const Module **modules = ARENA_ARRAY(scratch, const Module *, count);
    for (uint32_t i = 0; i < count; i++) {
        modules[i] = trials[i].kernel->module;
        trials[i].prefix = arena_printf(batch->arena, BATCH_PREFIX, i);
    }
    Text text = {0};
    PrintOptions options = judge_print_options(batch->judge);
    trials->kernel->module->language->print_batch(modules, count, &options, &text);
    return text_finish(&text, scratch);
}

/* A dying compiler often names the function that it was working on. */
static uint32_t find_suspect(Arena *scratch, const Build *build, const Trial *trials,
                             uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *at =
            strstr(build->messages.data,
                   arena_printf(scratch, "%s%s", trials[i].prefix, trials[i].entries[0]));
        if (at)
            return i;
    }
    return NO_INDEX;
}

static bool split(const Batch *batch, Trial *trials, uint32_t count, uint32_t suspect, Error *err) {
    uint32_t first = count / 2;
    if (suspect != NO_INDEX) {
        Trial moved = trials[0];
        trials[0] = trials[suspect];
        trials[suspect] = moved;
        first = 1;
    }
    return judge_trials(batch, trials, first, err) &&
           judge_trials(batch, trials + first, count - first, err);
}

Verdict verdict_of_failed_build(const Build *build) {
    static const Verdict verdicts[] = {
        [BUILD_REJECTED] = VERDICT_REJECTED,
        [BUILD_CRASHED] = VERDICT_COMPILER_CRASH,
        [BUILD_HUNG] = VERDICT_COMPILER_HANG,
    };
    return verdicts[build->status];
}

static void record_failed_build(const Batch *batch, const Build *build, Judgement *judgement) {
    judgement->verdict = verdict_of_failed_build(build);
    judgement->detail = arena_string(batch->arena, build->detail);
    judgement->stage = batch->pipeline.stages[build->stage].compiler.kind->name;
    /* The compiler ran on this CPU, and nothing was emulated. */
    judgement->evidence = build->status == BUILD_REJECTED ? EVIDENCE_NONE : EVIDENCE_HARDWARE;
}

static bool was_declined(const Batch *batch, const Build *build, const Trial *trial) {
    LIST_EACH(name, &build->declined) {
        if (!string_starts_with(*name, trial->prefix))
            continue;
        trial->judgement->verdict = VERDICT_REJECTED;
        trial->judgement->stage = "llc";
        trial->judgement->detail = arena_printf(batch->arena, "GlobalISel declined to select %s",
                                                *name + strlen(trial->prefix));
        return true;
    }
    return false;
}

/* Code that cannot be listed has an empty listing; running it has said why. */
static CompiledCode keep_code(const Batch *batch, Bytes image, const Trial *trial) {
    const Judge *judge = batch->judge;
    CompiledCode code = {image,
                         arena_printf(batch->arena, "%s%s", trial->prefix, trial->entries[0])};
    if (judge->runner == judge->target.kind->emulator) {
        Text text = {0};
        Error ignored;
        judge->runner->listing(judge->session, code.symbol, &text, &ignored);
        code.listing = text_finish(&text, batch->arena).data;
    }
    return code;
}

static bool run_trials(const Batch *batch, const Build *build, Trial *trials, uint32_t count,
                       Error *err) {
    Judge *judge = batch->judge;
    const Pipeline *pipeline = &batch->pipeline;
    Bytes image = build->outputs[pipeline->count - 1];
    if (!judge->runner->load(judge->session, image, err))
        return false;
    if (batch->judge_flags & JUDGE_KEEP_CODE)
        image.data = arena_substring(batch->arena, image.data, image.size);
    for (Trial *trial = trials; trial < trials + count; trial++) {
        if (stop_requested())
            return FAIL(err, "interrupted");
        if (was_declined(batch, build, trial))
            continue;
        if (trial->is_control ? !trial_run_control(judge, batch->arena, trial, err)
                              : !trial_execute(judge, batch->arena, trial, batch->judge_flags, err))
            return false;
        if (batch->judge_flags & JUDGE_KEEP_CODE)
            trial->judgement->code = keep_code(batch, image, trial);
        bool can_tell = pipeline->count == 1 || (batch->judge_flags & JUDGE_STAGE);
        if (verdict_blames_compiler(trial->judgement->verdict) && can_tell)
            trial->judgement->stage = trial_find_stage(judge, batch->arena, trial, pipeline, build);
    }
    return true;
}

static bool judge_trials(const Batch *batch, Trial *trials, uint32_t count, Error *err) {
    Arena scratch = {0};
    Bytes source = print_trials(batch, &scratch, trials, count);
    double seconds =
        judge_compile_seconds(batch->judge, source) / (trials->is_quick ? QUICK_DIVISOR : 1);
    if (count > 1)
        seconds = BATCH_SECONDS + (double)source.size / BATCH_BYTES_PER_SECOND;
    Build build;
    bool ok = pipeline_build(&scratch, &batch->pipeline, source, seconds, &build, err);
    bool must_split = ok && build.status != BUILD_OK && count > 1;
    uint32_t suspect = must_split ? find_suspect(&scratch, &build, trials, count) : NO_INDEX;
    if (ok && build.status == BUILD_OK)
        ok = (batch->judge_flags & JUDGE_BUILD_ONLY) ||
             run_trials(batch, &build, trials, count, err);
    else if (ok && !must_split)
        record_failed_build(batch, &build, trials->judgement);
    arena_free(&scratch);
    return must_split ? split(batch, trials, count, suspect, err) : ok;
}

bool trials_judge(Judge *judge, Arena *arena, Trial *trials, uint32_t count, unsigned judge_flags,
                  Error *err) {
    Batch batch = {judge, arena, judge_flags};
    if (count &&
        !judge_pipeline(judge, arena, trials->kernel->module->language, &batch.pipeline, err))
        return false;
    for (uint32_t start = 0; start < count; start += MAX_BATCH)
        if (!judge_trials(&batch, trials + start, MIN_OF(count - start, MAX_BATCH), err))
            return false;
    return true;
}

static bool check_kernel_fits(const Judge *judge, const Kernel *kernel, const Language *language,
                              Error *err) {
    static const char *const families[] = {
        [ARCH_NVIDIA] = "NVIDIA GPUs", [ARCH_AMD] = "AMD GPUs", [ARCH_X86] = "x86"};
    ArchFamily family = kernel->module->arch.family;
    if (kernel->module->language != language)
        return FAIL(err, "kernels that are judged together must be in one language");
    if (family != judge->target.arch.family)
        return FAIL(err, "the kernel is written for %s, and %s compiles for %s", families[family],
                    judge->target.kind->name, families[judge->target.arch.family]);
    return kernel->launches.count || FAIL(err, "the kernel has no launch");
}

static bool lacks_excuse(const Trial *trial) {
    return verdict_blames_code(trial->judgement->verdict) &&
           judgement_is_confirmed_bug(trial->judgement);
}

static bool look_for_excuse(Judge *judge, Arena *arena, Trial *trial, Error *err) {
    if (lacks_excuse(trial))
        trial_check_alternatives(judge, arena, trial);
    return (!lacks_excuse(trial) || trial_check_options(judge, arena, trial, err)) &&
           (!lacks_excuse(trial) || trial_check_promises(judge, arena, trial, err));
}

bool judge_kernels(Judge *judge, Arena *arena, const Kernel *kernels, uint32_t count,
                   unsigned judge_flags, Judgement *judgements, Error *err) {
    if (!count)
        return true;
    const Language *language = kernels->module->language;
    Pipeline possible;
    if (!judge_pipeline(judge, arena, language, &possible, err))
        return false;
    Trial *trials = ARENA_ARRAY(arena, Trial, count);
    uint32_t defined = 0;
    for (uint32_t i = 0; i < count; i++) {
        trials[defined] = (Trial){.kernel = &kernels[i],
                                  .judgement = &judgements[i],
                                  .is_quick = judge_flags & JUDGE_QUICK};
        if (stop_requested())
            return FAIL(err, "interrupted");
        if (!check_kernel_fits(judge, &kernels[i], language, err) ||
            !trial_expect(judge, arena, &trials[defined], err))
            return false;
        defined += judgements[i].verdict == VERDICT_AGREE;
    }
    if (!trials_judge(judge, arena, trials, defined, judge_flags, err))
        return false;
    for (Trial *trial = trials; (judge_flags & JUDGE_REPLAY) && trial < trials + defined; trial++)
        if (!look_for_excuse(judge, arena, trial, err))
            return false;
    for (Trial *trial = trials; (judge_flags & JUDGE_CONTROL) && trial < trials + defined; trial++)
        if (verdict_blames_code(trial->judgement->verdict) &&
            !trial_find_control(judge, arena, trial, err))
            return false;
    return true;
}
