#include "reducer/localize/input_bug.h"

#include "oracle/check/buggy_input.h"

static bool fail_without_bug(Arena *arena, const InputBug *found, Error *err) {
    const Judgement *judgement = &found->result.judgement;
    const Judge *judge = found->result.judge;
    const FindingOrigin *finding = found->input.finding;
    return FAIL(err, "%s shows no compiler fault on %s (%s): the verdict is %s%s%s%s%s",
                found->input.path, target_name(arena, judge_target(judge)),
                judge_compiler_version(judge), verdict_name(judgement->verdict),
                judgement->detail ? ": " : "", judgement->detail ? judgement->detail : "",
                finding ? "; it was found as " : "", finding ? finding->description : "");
}

bool input_bug_open(Arena *arena, JudgePool *pool, const JudgeSettings *settings, InputBug *found,
                    Error *err) {
    if (settings->targets.count > 1 || settings->both_runners)
        return FAIL(err, "give one target and one runner");
    TargetResultList results;
    if (!input_keep_buggy_build(arena, pool, settings, &found->input, err) ||
        !judge_input_kernel(arena, pool, settings, &found->input, 1, &results, err))
        return false;
    const TargetResult *result = results.items;
    found->result = *result;
    if (!verdict_blames_compiler(result->judgement.verdict))
        return fail_without_bug(arena, found, err);
    return bug_open(result->judge, arena, &found->input.kernel, &result->judgement, &found->bug,
                    err);
}
