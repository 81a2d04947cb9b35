/* Finds the stage of a pipeline that brought a bug in, by running what each stage wrote. */
#include "core/ir/ir.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/ptx_runner.h"

static bool brings_in_poison(Verdict verdict, const Outcome *expected, const Outcome *outcome) {
    return verdict == VERDICT_UNSUPPORTED && outcome->output_poison && !expected->output_poison;
}

/* Whether the wrong result is one that a stage's output permits, as when it makes a NaN's bits
 * open. */
static bool permits_result(const Launch *launch, const Outcome *outcome,
                           const Judgement *judgement) {
    return judgement->verdict == VERDICT_MISCOMPILE && outcome->status == RUN_OK &&
           judgement->actual.buffers &&
           outputs_count_differences(launch, &judgement->expected, &judgement->actual,
                                     &(OutputPosition){0}) &&
           !outputs_count_differences(launch, outcome, &judgement->actual, &(OutputPosition){0});
}

/* IR that has gained a fast-math flag is wrong already, though only a later pass acts on it. */
static bool bounds_permit_result(const Judge *judge, Arena *arena, const TestCase *test,
                                 const Module *module, const Judgement *bug) {
    Outcome outcome;
    return bug && bug->verdict == VERDICT_MISCOMPILE && module->language == &ir_language &&
           case_interpret_output(judge, arena, test, module, false, &outcome) &&
           permits_result(&test->kernel->launches.items[test->judgement->launch], &outcome, bug);
}

const char *case_find_stage(const Judge *judge, Arena *arena, const TestCase *test,
                            const Pipeline *pipeline, const Build *build) {
    Judgement *judgement = test->judgement;
    const Launch *launch = &test->kernel->launches.items[judgement->launch];
    for (uint32_t i = 0; i + 1 < pipeline->count; i++) {
        const Stage *stage = &pipeline->stages[i];
        const char *name = stage->compiler.kind->name;
        Outcome outcome;
        const Module *module = judge_read_output(judge, arena, stage->output, build->outputs[i]);
        if (!case_interpret_output(judge, arena, test, module, true, &outcome))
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
            return permits_result(launch, &outcome, judgement) ? name : NULL;
        if (bounds_permit_result(judge, arena, test, module, judgement))
            return name;
    }
    return pipeline->stages[pipeline->count - 1].compiler.kind->name;
}

const Language *judge_interpreted_output(const Judge *judge, const Stage *stage) {
    return judge->runner == &ptx_runner && stage->output == &ptx_language ? NULL : stage->output;
}

Verdict case_judge_output(const Judge *judge, Arena *arena, const TestCase *test,
                          const Module *module, const Judgement *bug) {
    Outcome outcome;
    if (!case_interpret_output(judge, arena, test, module, true, &outcome))
        return VERDICT_UNSUPPORTED;
    Comparison comparison = compare_outcomes(judge, arena, test->kernel->launches.items,
                                             test->expected, &outcome, true);
    if (comparison.verdict == VERDICT_MISCOMPILE)
        test->judgement->actual_hash = outputs_hash(&outcome, test->expected);
    if (verdict_matches(comparison.verdict) &&
        bounds_permit_result(judge, arena, test, module, bug))
        return VERDICT_MISCOMPILE;
    return brings_in_poison(comparison.verdict, test->expected, &outcome) ? VERDICT_MISCOMPILE
                                                                          : comparison.verdict;
}

bool judge_stage(Judge *judge, Arena *arena, const Kernel *kernel, const Stage *stage, Bytes input,
                 const Judgement *bug, Verdict *verdict, Build *build, Error *err) {
    Kernel first_launch = *kernel;
    first_launch.launches.count = 1;
    Judgement judgement;
    TestCase test = {.kernel = &first_launch, .prefix = "", .judgement = &judgement};
    Pipeline alone = {{*stage}, 1};
    if (!case_run_reference(judge, arena, &test, err) ||
        !pipeline_build(arena, &alone, input, judge_compile_seconds(judge, input), build, err))
        return false;
    *verdict = judgement.verdict;
    if (judgement.verdict != VERDICT_AGREE)
        return true;
    if (build->status != BUILD_OK)
        *verdict = verdict_of_failed_build(build);
    else if (build->declined.count)
        *verdict = VERDICT_REJECTED;
    else if (judge_interpreted_output(judge, stage))
        *verdict = case_judge_output(
            judge, arena, &test, judge_read_output(judge, arena, stage->output, build->outputs[0]),
            bug);
    else if (judge_load(judge, build->outputs[0], err) &&
             case_execute(judge, arena, &test, JUDGE_ORDERS, err))
        *verdict = judgement.verdict;
    else
        return false;
    return true;
}

/* Poison may become any value, or a register that nothing wrote, which leaves no result. */
static bool poison_permits_result(const Judge *judge, Arena *arena, const TestCase *test,
                                  const Module *module, const Judgement *bug) {
    Outcome outcome;
    return case_interpret_output(judge, arena, test, module, true, &outcome) &&
           outcome.output_poison && !test->expected->output_poison &&
           (!bug->actual.buffers || permits_result(test->kernel->launches.items, &outcome, bug));
}

Verdict judge_intermediate(Judge *judge, const Kernel *kernel, const Language *language, Bytes text,
                           const Judgement *bug, bool *shows_bug) {
    Arena scratch = {0};
    Kernel first_launch = *kernel;
    first_launch.launches.count = 1;
    Judgement judgement = {0};
    TestCase test = {.kernel = &first_launch, .prefix = "", .judgement = &judgement};
    Error ignored;
    Verdict verdict = VERDICT_UNSUPPORTED;
    const Module *module = judge_read_output(judge, &scratch, language, text);
    if (case_run_reference(judge, &scratch, &test, &ignored) && judgement.verdict == VERDICT_AGREE)
        verdict = case_judge_output(judge, &scratch, &test, module, NULL);
    *shows_bug = verdict == bug->verdict &&
                 (verdict != VERDICT_MISCOMPILE || judgement.actual_hash == bug->actual_hash ||
                  poison_permits_result(judge, &scratch, &test, module, bug));
    arena_free(&scratch);
    return verdict;
}
