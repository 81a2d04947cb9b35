#include "campaign/triage/back_end.h"

#include "campaign/triage/dedup.h"
#include "campaign/triage/known.h"

static bool load(BackEndCauses *back_end, const Causes *causes, Error *err) {
    if (back_end->causes.judge)
        return true;
    Judge *judge = judge_open_back_end(causes->judge, err);
    if (!judge)
        return false;
    back_end->causes = causes_create(causes->arena, causes->ctx, judge);
    return known_load(&back_end->causes, err);
}

/* `lowered` gets no module unless the last stage is to blame, and its input can be read. */
static bool lower(const Causes *causes, Arena *arena, const Kernel *kernel,
                  const Judgement *judgement, Kernel *lowered, Error *err) {
    Pipeline pipeline;
    Build build;
    *lowered = (Kernel){.launches = {kernel->launches.items + judgement->launch, 1, 1}};
    if (!judge_pipeline(causes->judge, arena, kernel->module->language, &pipeline, err))
        return false;
    uint32_t last = pipeline.count - 1;
    if (!string_equal(judgement->stage, pipeline.stages[last].compiler.kind->name))
        return true;
    if (!judge_build(causes->judge, arena, kernel, &pipeline, &build, err))
        return false;
    Source source = {judgement->stage, build.outputs[last - 1], &kernel->module->arch};
    if (build.stage == last)
        lowered->module = pipeline.stages[last - 1].output->read(arena, &source, &(Error){""});
    return true;
}

/* A probe that agrees says something only if the kernel itself fails. */
static bool match(const Causes *known, Arena *arena, const Kernel *lowered, Verdict verdict,
                  bool is_reduced, Cause **cause, Error *err) {
    PendingFinding pending = {.indexed = indexed_kernel_create(arena, known->judge, lowered)};
    Judgement alone;
    if (!judge_kernels(known->judge, arena, &pending.indexed.kernel, 1, JUDGE_ORDERS, &alone, err))
        return false;
    if (alone.verdict != verdict)
        return true;
    if (!verdict_blames_code(verdict)) {
        *cause = causes_find(known, signature_of_failed_build(arena, &alone).key);
        return true;
    }
    if (!dedup_pending(known, (PendingFinding *[]){&pending}, 1, err))
        return false;
    *cause = pending.cause;
    return *cause || !is_reduced || dedup_reduced(known, &pending.indexed, cause, err);
}

bool back_end_find_known(BackEndCauses *back_end, Causes *causes, const Kernel *kernel,
                         const Judgement *judgement, bool is_reduced, Cause **cause, Error *err) {
    *cause = NULL;
    if (!judge_target(causes->judge)->as_cxx || !judgement->stage)
        return true;
    Arena scratch = {0};
    Kernel lowered;
    Cause *known = NULL;
    bool ok = lower(causes, &scratch, kernel, judgement, &lowered, err) &&
              (!lowered.module ||
               (load(back_end, causes, err) && match(&back_end->causes, &scratch, &lowered,
                                                     judgement->verdict, is_reduced, &known, err)));
    arena_free(&scratch);
    if (known) {
        *cause = causes_add(causes, judgement->verdict, known->known);
        (*cause)->known = known->known;
        (*cause)->known_path = known->known_path;
    }
    return ok;
}

void back_end_close(BackEndCauses *back_end) {
    judge_close(back_end->causes.judge);
}
