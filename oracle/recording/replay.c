#include "oracle/recording/replay.h"

#include <string.h>

#include "core/base/file.h"
#include "core/kernel_file/load.h"
#include "runners/compilers/installed.h"

enum { MAX_FILE_BYTES = 1 << 30 };

/* Other versions give other code. Sets `judge` to NULL if the recorded one is not installed. */
static bool find_judge(Replayer *replayer, Arena *arena, const Recording *recording, Judge **judge,
                       Error *err) {
    const JudgeSettings emulated = {.options.runner = RUNNER_EMULATOR};
    const CompilerList *installed = compilers_installed(target_compiler_kind(&recording->target));
    const Compiler *same = compiler_with_version(installed, recording->compiler);
    *judge = NULL;
    if (!same)
        return true;
    Target target = target_with_compiler(&recording->target, same);
    JudgeList judges = {0};
    if (!judge_pool_get(&replayer->pool, arena, &emulated, &target, &judges, err))
        return false;
    *judge = judges.items[0];
    return true;
}

static bool replay_line(Replayer *replayer, Arena *arena, const char *line, Error *err) {
    Recording recording;
    if (!recording_parse(arena, line, &recording, err))
        return false;
    if (recording_is_from_standin(&recording) && !replayer->allows_standin)
        return FAIL(err, "this was recorded with a stand-in, not on a GPU");
    Judge *judge;
    /* The kernel's own launch line is not read, since it may name files. */
    SourcePartList parts;
    Kernel kernel;
    if (!source_split(arena, recording.name, recording.text, &parts, err) ||
        !source_part_read(arena, recording.name, parts.items, NULL, &kernel, err) ||
        !find_judge(replayer, arena, &recording, &judge, err))
        return false;
    if (!judge) {
        recording_stats_undecided(
            &replayer->stats, recording.name,
            arena_printf(arena, "version %s of its compiler is not installed", recording.compiler));
        return true;
    }
    kernel.launches = (LaunchList){&recording.launch, 1, 1};
    Judgement emulated;
    if (!judge_kernels(judge, arena, &kernel, 1, 0, &emulated, err))
        return false;
    recording_stats_compare(&replayer->stats, arena, &recording, &emulated);
    return true;
}

bool replay_file(Replayer *replayer, Arena *arena, const char *path, Error *err) {
    Bytes contents;
    if (!file_read(arena, path, MAX_FILE_BYTES, &contents, err))
        return false;
    char *rest = arena_substring(arena, contents.data, contents.size);
    for (unsigned number = 1; rest; number++) {
        const char *line = strsep(&rest, "\n");
        Arena scratch = {0};
        bool ok = !line[strspn(line, " \r")] || replay_line(replayer, &scratch, line, err);
        arena_free(&scratch);
        if (!ok) {
            error_prefix(err, "%s:%u: ", path, number);
            return false;
        }
    }
    return true;
}
