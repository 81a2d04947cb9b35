#include "reducer/localize/bug.h"

#include <assert.h>

bool bug_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
              Bug *bug, Error *err) {
    assert(verdict_blames_compiler(judgement->verdict));
    *bug = (Bug){judge, *kernel, *judgement, judge_source(judge, arena, kernel)};
    bug->kernel.launches = (LaunchList){kernel->launches.items + judgement->launch, 1, 1};
    bug->judgement.launch = 0;
    bug->stage = NO_INDEX;
    if (!judge_build(judge, arena, kernel, &bug->pipeline, &bug->build, err))
        return false;
    if ((bug->build.status == BUILD_OK) != verdict_blames_code(judgement->verdict))
        return FAIL(err, "the compiler fails on this kernel only some of the time");
    for (uint32_t i = 0; judgement->stage && i < bug->pipeline.count; i++)
        if (string_equal(judgement->stage, bug->pipeline.stages[i].compiler.kind->name))
            bug->stage = i;
    return true;
}

const Stage *bug_stage(const Bug *bug) {
    return bug->stage == NO_INDEX ? NULL : &bug->pipeline.stages[bug->stage];
}

Bytes bug_stage_input(const Bug *bug, uint32_t stage) {
    return stage ? bug->build.outputs[stage - 1] : bug->source;
}

Presence bug_presence(const Bug *bug, Verdict verdict) {
    Verdict original = bug->judgement.verdict;
    if (verdict == original)
        return BUG_PRESENT;
    /* A weakened atomic does not explain a wrong value. */
    if (verdict_matches(verdict) || verdict == VERDICT_ATOMICITY)
        return BUG_ABSENT;
    /* The reference sees as UB what becomes a wrong value or a hang in machine code. */
    bool alike = verdict_blames_code(verdict) && verdict_blames_code(original) &&
                 original != VERDICT_ATOMICITY;
    return alike ? BUG_PRESENT : BUG_UNDECIDED;
}

bool bug_probe(const Bug *bug, Arena *arena, const Stage *stage, Probe *probe, Error *err) {
    Build build;
    if (!judge_stage(bug->judge, arena, &bug->kernel, stage, bug_stage_input(bug, bug->stage),
                     &probe->verdict, &build, err))
        return false;
    probe->output = build.outputs[0];
    probe->messages = build.messages;
    return true;
}

Stage stage_with(Arena *arena, const Stage *stage, const char *argument) {
    Stage copy = *stage;
    copy.arguments = (StringList){0};
    LIST_EACH(kept, &stage->arguments) {
        LIST_PUSH(arena, &copy.arguments, *kept);
    }
    LIST_PUSH(arena, &copy.arguments, argument);
    return copy;
}
