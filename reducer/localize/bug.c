#include "reducer/localize/bug.h"

#include <assert.h>

bool fault_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                Fault *fault, Error *err) {
    assert(verdict_blames_compiler(judgement->verdict));
    *fault = (Fault){judge, *kernel, *judgement, judge_source(judge, arena, kernel)};
    fault->kernel.launches = (LaunchList){kernel->launches.items + judgement->launch, 1, 1};
    fault->judgement.launch = 0;
    fault->stage = NO_INDEX;
    if (!judge_build(judge, arena, kernel, &fault->pipeline, &fault->build, err))
        return false;
    if ((fault->build.status == BUILD_OK) != verdict_blames_code(judgement->verdict))
        return FAIL(err, "the compiler fails on this kernel only some of the time");
    for (uint32_t i = 0; judgement->stage && i < fault->pipeline.count; i++)
        if (string_equal(judgement->stage, fault->pipeline.stages[i].compiler.kind->name))
            fault->stage = i;
    return true;
}

const Stage *fault_stage(const Fault *fault) {
    return fault->stage == NO_INDEX ? NULL : &fault->pipeline.stages[fault->stage];
}

Bytes fault_stage_input(const Fault *fault, uint32_t stage) {
    return stage ? fault->build.outputs[stage - 1] : fault->source;
}

Presence fault_presence(const Fault *fault, Verdict verdict) {
    Verdict original = fault->judgement.verdict;
    if (verdict == original)
        return FAULT_PRESENT;
    /* A weakened atomic does not explain a wrong value. */
    if (verdict_matches(verdict) || verdict == VERDICT_ATOMICITY)
        return FAULT_ABSENT;
    /* The reference sees as UB what becomes a wrong value or a hang in machine code. */
    bool alike = verdict_blames_code(verdict) && verdict_blames_code(original) &&
                 original != VERDICT_ATOMICITY;
    return alike ? FAULT_PRESENT : FAULT_UNDECIDED;
}

bool fault_probe(const Fault *fault, Arena *arena, const Stage *stage, Probe *probe, Error *err) {
    Build build;
    if (!judge_stage(fault->judge, arena, &fault->kernel, stage,
                     fault_stage_input(fault, fault->stage), &probe->verdict, &build, err))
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
