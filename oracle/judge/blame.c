/* Narrowing a fault down: the stage that brought it in, and a build that lacks it. */
#include "oracle/judge/trial.h"

static bool brings_in_poison(Verdict verdict, const Outcome *expected, const Outcome *outcome) {
    return verdict == VERDICT_UNSUPPORTED && outcome->output_poison && !expected->output_poison;
}

const char *trial_find_stage(const Judge *judge, Arena *arena, const Trial *trial,
                             const Pipeline *pipeline, const Build *build) {
    Judgement *judgement = trial->judgement;
    const Launch *launch = &trial->kernel->launches.items[judgement->launch];
    for (uint32_t i = 0; i + 1 < pipeline->count; i++) {
        const Stage *stage = &pipeline->stages[i];
        const char *name = stage->compiler.kind->name;
        Outcome outcome;
        if (!trial_interpret(judge, arena, trial, stage->output, build->outputs[i], &outcome))
            return NULL;
        Comparison comparison =
            compare_outcomes(judge, arena, launch, &judgement->expected, &outcome, true);
        bool is_undefined = comparison.verdict == VERDICT_FAULT;
        bool is_poison = brings_in_poison(comparison.verdict, &judgement->expected, &outcome);
        if (is_undefined || is_poison) {
            judgement->detail = arena_printf(
                arena, "%s; %s's output has %s that its input lacks: %s", judgement->detail, name,
                is_poison ? "poison" : "undefined behaviour", outcome.detail);
            return name;
        }
        /* A weakened atomic does not explain a wrong value. */
        if (comparison.verdict == VERDICT_ATOMICITY && judgement->verdict != VERDICT_ATOMICITY)
            continue;
        if (verdict_blames_compiler(comparison.verdict))
            return name;
        if (!verdict_matches(comparison.verdict))
            return NULL;
    }
    return pipeline->stages[pipeline->count - 1].compiler.kind->name;
}

static Verdict interpret_output(const Judge *judge, Arena *arena, const Trial *trial,
                                const Language *language, Bytes text) {
    Outcome outcome;
    if (!trial_interpret(judge, arena, trial, language, text, &outcome))
        return VERDICT_UNSUPPORTED;
    Comparison comparison = compare_outcomes(judge, arena, trial->kernel->launches.items,
                                             trial->expected, &outcome, true);
    return brings_in_poison(comparison.verdict, trial->expected, &outcome) ? VERDICT_MISCOMPILE
                                                                           : comparison.verdict;
}

bool judge_stage(Judge *judge, Arena *arena, const Kernel *kernel, const Stage *stage, Bytes input,
                 Verdict *verdict, Build *build, Error *err) {
    Kernel first_launch = *kernel;
    first_launch.launches.count = 1;
    Judgement judgement;
    Trial trial = {.kernel = &first_launch, .prefix = "", .judgement = &judgement};
    Pipeline alone = {{*stage}, 1};
    if (!trial_expect(judge, arena, &trial, err) ||
        !pipeline_build(arena, &alone, input, judge_compile_seconds(judge, input), build, err))
        return false;
    *verdict = judgement.verdict;
    if (judgement.verdict != VERDICT_AGREE)
        return true;
    if (build->status != BUILD_OK)
        *verdict = verdict_of_failed_build(build);
    else if (build->declined.count)
        *verdict = VERDICT_REJECTED;
    else if (stage->output)
        *verdict = interpret_output(judge, arena, &trial, stage->output, build->outputs[0]);
    else if (judge->runner->load(judge->session, build->outputs[0], err) &&
             trial_execute(judge, arena, &trial, JUDGE_ORDERS, err))
        *verdict = judgement.verdict;
    else
        return false;
    return true;
}

typedef struct ControlBuild {
    unsigned level;
    bool noopt, gisel;
} ControlBuild;

static const ControlBuild control_builds[] = {
    {0, false, false}, {1, false, false}, {2, true, false}, {2, false, false}, {0, false, true},
};

static bool build_agrees(Judge *judge, Arena *arena, const Trial *trial, const Target *target,
                         bool *agrees, Error *err) {
    Pipeline pipeline =
        pipeline_create(arena, &judge->tools, target, trial->kernel->module->language);
    Bytes source = judge_source(judge, arena, trial->kernel);
    Build build;
    *agrees = false;
    if (!pipeline_build(arena, &pipeline, source, judge_compile_seconds(judge, source), &build,
                        err))
        return false;
    if (build.status != BUILD_OK || build.declined.count)
        return true;
    return judge->runner->load(judge->session, build.outputs[pipeline.count - 1], err) &&
           trial_agrees(judge, trial, agrees, err);
}

bool trial_agrees_on(Judge *judge, Trial *trial, const Target *target, bool *agrees, Error *err) {
    Arena scratch = {0};
    trial->prefix = "";
    bool ok = build_agrees(judge, &scratch, trial, target, agrees, err);
    arena_free(&scratch);
    return ok;
}

bool trial_find_control(Judge *judge, Arena *arena, Trial *trial, Error *err) {
    const char *tested = target_name(arena, &judge->target);
    for (size_t i = 0; i < COUNT_OF(control_builds) && !trial->judgement->control; i++) {
        Target control = judge->target;
        control.level = control_builds[i].level;
        control.noopt = control_builds[i].noopt;
        control.gisel = control_builds[i].gisel;
        const char *name = target_name(arena, &control);
        if (string_equal(name, tested) ||
            (!target_uses_llvm(&control) && (control.noopt || control.gisel)))
            continue;
        bool agrees;
        if (!trial_agrees_on(judge, trial, &control, &agrees, err))
            return false;
        trial->judgement->control = agrees ? name : NULL;
    }
    return true;
}
