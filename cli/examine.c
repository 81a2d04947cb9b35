#include "cli/examine.h"

static bool refuse(Arena *arena, const Examination *examination, Error *err) {
    const Judgement *judgement = &examination->result.judgement;
    const Judge *judge = examination->result.judge;
    const char *found_as = examination->input.provenance;
    return FAIL(err, "%s shows no compiler fault on %s (%s): the verdict is %s%s%s%s%s",
                examination->input.path, target_name(arena, judge_target(judge)),
                judge_compiler_version(judge), verdict_name(judgement->verdict),
                judgement->detail ? ": " : "", judgement->detail ? judgement->detail : "",
                found_as ? "; it was found as " : "", found_as ? found_as : "");
}

typedef enum Showing { SHOWS_NOTHING, SHOWS_DOUBTFUL_FAULT, SHOWS_FIRM_FAULT } Showing;

static bool try_build(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                      const Input *input, Showing *showing, Error *err) {
    JudgeList judges = {0};
    Judgement judgement;
    if (!judge_pool_get(pool, arena, settings, input_targets(arena, input, settings).items, &judges,
                        err) ||
        !judge_kernels(judges.items[0], arena, &input->kernel, 1, JUDGE_REPLAY | JUDGE_ORDERS,
                       &judgement, err))
        return false;
    *showing = verdict_blames_compiler(judgement.verdict) + judgement_is_confirmed_bug(&judgement);
    return true;
}

static bool choose_faulty(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                          const Input *inputs, uint32_t count, Input *chosen, Error *err) {
    Input first = inputs[0];
    Showing best = SHOWS_NOTHING, showing;
    bool has_choice = settings->targets.count <= 1 && (count > 1 || first.builds.count > 1);
    for (uint32_t i = 0; has_choice && i < count; i++) {
        for (uint32_t j = 0; j < inputs[i].builds.count && best < SHOWS_FIRM_FAULT; j++) {
            Input narrowed = inputs[i];
            narrowed.builds = (TargetList){&inputs[i].builds.items[j], 1, 1};
            narrowed.target = *narrowed.builds.items;
            if (!try_build(arena, pool, settings, &narrowed, &showing, err))
                return false;
            first = showing > best ? narrowed : first;
            best = MAX_OF(best, showing);
        }
    }
    *chosen = first;
    chosen->builds.count = 1;
    return true;
}

bool examine_choose(Arena *arena, const char *path, const InputSettings *settings,
                    const JudgeSettings *judges, JudgePool *pool, Input *input, Error *err) {
    FileInputs file;
    if (!input_load_all(arena, path, settings, judges, &file, err) ||
        !choose_faulty(arena, pool, judges, file.inputs.items, file.inputs.count, input, err))
        return false;
    if (input->line)
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena, "this is the kernel at line %u", input->line));
    return true;
}

bool examine_input(Arena *arena, const ExamineSettings *settings, Examination *examination,
                   Error *err) {
    if (settings->judge.targets.count > 1 || settings->judge.both_runners)
        return FAIL(err, "give one target and one runner");
    ResultList results = {0};
    if (!choose_faulty(arena, &examination->pool, &settings->judge, &examination->input, 1,
                       &examination->input, err) ||
        !results_collect(arena, &examination->pool, &settings->judge, &examination->input, 1,
                         &results, err))
        return false;
    const Result *result = results.items;
    examination->result = *result;
    if (!verdict_blames_compiler(result->judgement.verdict))
        return refuse(arena, examination, err);
    return bug_open(result->judge, arena, &examination->input.kernel, &result->judgement,
                    &examination->bug, err);
}

bool examine_file(Arena *arena, const char *path, const ExamineSettings *settings,
                  Examination *examination, Error *err) {
    LocalizeOptions options = {settings->judge.options, settings->quick};
    return examine_choose(arena, path, &settings->input, &settings->judge, &examination->pool,
                          &examination->input, err) &&
           examine_input(arena, settings, examination, err) &&
           localize_fault(&examination->bug, arena, &options, &examination->localization, err);
}
