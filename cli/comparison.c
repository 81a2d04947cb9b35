#include "cli/comparison.h"

#include <stdio.h>

void recording_stats_undecided(RecordingStats *stats, const char *name, const char *reason) {
    stats->undecided++;
    printf("undecided: %s: %s\n", name, reason);
    fflush(stdout);
}

const char *recording_stats_reason(Arena *arena, const char *side, const Judgement *judgement) {
    return arena_printf(arena, "%s %s (%s)", verdict_name(judgement->verdict), side,
                        judgement->detail ? judgement->detail : "no detail");
}

static void compare(RecordingStats *stats, Arena *arena, const Recording *recording,
                    const Judgement *emulated) {
    if (!judgement_has_run(emulated)) {
        recording_stats_undecided(stats, recording->name,
                                  recording_stats_reason(arena, "in the emulator", emulated));
        return;
    }
    const char *difference =
        recording_difference(arena, &recording->launch, &recording->outcome, emulated);
    if (!difference) {
        if (recording_has_results(arena, &recording->launch, &recording->outcome,
                                  &emulated->expected))
            stats->agreed++;
        else
            recording_stats_undecided(stats, recording->name,
                                      "it has no specified result to compare");
        return;
    }
    stats->differed++;
    printf("DIFFERS: %s on %s: %s\n", recording->name, target_name(arena, &recording->target),
           difference);
    fflush(stdout);
}

void recording_stats_compare(RecordingStats *stats, const Recording *recording,
                             const Judgement *emulated) {
    Arena scratch = {0};
    compare(stats, &scratch, recording, emulated);
    arena_free(&scratch);
}

ExitStatus recording_stats_finish(const RecordingStats *stats) {
    printf("emulator against GPU: %u agree, %u differ, %u undecided\n", stats->agreed,
           stats->differed, stats->undecided);
    if (stats->differed)
        return STATUS_COMPILER_FAULT;
    return stats->agreed ? STATUS_DONE : STATUS_UNDECIDED;
}
