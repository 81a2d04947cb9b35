#include "oracle/recording/stats.h"

void recording_stats_undecided(RecordingStats *stats, const char *name, const char *reason) {
    stats->undecided++;
    stats->on_undecided(name, reason);
}

void recording_stats_unusable(RecordingStats *stats, Arena *arena, const char *name,
                              const char *where, const Judgement *judgement) {
    recording_stats_undecided(stats, name,
                              arena_printf(arena, "%s %s (%s)", verdict_name(judgement->verdict),
                                           where,
                                           judgement->detail ? judgement->detail : "no detail"));
}

void recording_stats_compare(RecordingStats *stats, Arena *arena, const Recording *recording,
                             const Judgement *emulated) {
    if (!judgement_has_run(emulated)) {
        recording_stats_unusable(stats, arena, recording->name, "in the emulator", emulated);
        return;
    }
    const char *difference =
        recording_difference(arena, &recording->launch, &recording->outcome, emulated);
    if (difference) {
        stats->differed++;
        stats->on_difference(recording->name, target_name(arena, &recording->target), difference);
    } else if (recording_has_results(arena, &recording->launch, &recording->outcome,
                                     &emulated->expected)) {
        stats->agreed++;
    } else {
        recording_stats_undecided(stats, recording->name, "it has no specified result to compare");
    }
}
