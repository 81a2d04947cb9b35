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

bool examine_input(Arena *arena, const ExamineSettings *settings, Examination *examination,
                   Error *err) {
    if (settings->judge.targets.count > 1 || settings->judge.both_runners)
        return FAIL(err, "give one target and one runner");
    ResultList results = {0};
    if (!results_collect(arena, &examination->pool, &settings->judge, &examination->input, 1,
                         &results, err))
        return false;
    const Result *result = results.items;
    examination->result = *result;
    if (!verdict_blames_compiler(result->judgement.verdict))
        return refuse(arena, examination, err);
    return fault_open(result->judge, arena, &examination->input.kernel, &result->judgement,
                      &examination->fault, err);
}

bool examine_file(Arena *arena, const char *path, const ExamineSettings *settings,
                  Examination *examination, Error *err) {
    LocalizeOptions options = {settings->judge.options, settings->quick};
    return input_load(arena, path, &settings->input, &settings->judge, &examination->input, err) &&
           examine_input(arena, settings, examination, err) &&
           localize_fault(&examination->fault, arena, &options, &examination->localization, err);
}
