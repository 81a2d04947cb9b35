#include "campaign/triage/back_end.h"

#include "campaign/triage/dedup.h"
#include "campaign/triage/derive.h"
#include "campaign/triage/known.h"
#include "campaign/triage/similarity.h"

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

typedef bool MatchFn(const Causes *known, Arena *arena, StudiedKernel *lowered, Cause **cause,
                     Error *err);

static bool match_by_probes(const Causes *known, UNUSED Arena *arena, StudiedKernel *lowered,
                            Cause **cause, Error *err) {
    PendingFinding pending = {
        .stored = {.verdict = lowered->judgement.verdict, .detail = lowered->judgement.detail},
        .indexed = lowered->indexed};
    bool ok = dedup_pending(known, (PendingFinding *[]){&pending}, 1, err);
    *cause = pending.cause;
    return ok;
}

static bool match_by_signature(const Causes *known, Arena *arena, StudiedKernel *lowered,
                               Cause **cause, Error *err) {
    BugSignature signature;
    if (!derive_signatures(known->judge, arena, lowered, 1, &signature, err))
        return false;
    *cause = causes_match(known, &signature).same;
    return true;
}

static bool match_lowered(const Causes *known, Arena *arena, const Kernel *lowered, Verdict verdict,
                          MatchFn *match, Cause **cause, Error *err) {
    StudiedKernel studied = {indexed_kernel_create(arena, known->judge, lowered)};
    return judge_kernels(known->judge, arena, &studied.indexed.kernel, 1, DERIVE_JUDGE_FLAGS,
                         &studied.judgement, err) &&
           (studied.judgement.verdict != verdict || match(known, arena, &studied, cause, err));
}

static bool find_known(BackEndCauses *back_end, Causes *causes, const Kernel *kernel,
                       const Judgement *judgement, MatchFn *match, Cause **cause, Error *err) {
    *cause = NULL;
    if (!judge_target(causes->judge)->as_cxx || !judgement->stage)
        return true;
    Arena scratch = {0};
    Kernel lowered;
    Cause *known = NULL;
    bool ok = lower(causes, &scratch, kernel, judgement, &lowered, err) &&
              (!lowered.module || (load(back_end, causes, err) &&
                                   match_lowered(&back_end->causes, &scratch, &lowered,
                                                 judgement->verdict, match, &known, err)));
    arena_free(&scratch);
    if (known)
        *cause = causes_add_known(causes, judgement->verdict, known->known, known->known_path);
    return ok;
}

bool back_end_probe(BackEndCauses *back_end, Causes *causes, const Kernel *kernel,
                    const Judgement *judgement, Cause **cause, Error *err) {
    return find_known(back_end, causes, kernel, judgement, match_by_probes, cause, err);
}

bool back_end_match_reduced(BackEndCauses *back_end, Causes *causes, const Kernel *kernel,
                            const Judgement *judgement, Cause **cause, Error *err) {
    return find_known(back_end, causes, kernel, judgement, match_by_signature, cause, err);
}

void back_end_close(BackEndCauses *back_end) {
    judge_close(back_end->causes.judge);
}
