#include "oracle/check/buggy_input.h"

#include <assert.h>

typedef enum Severity { NO_BUG, UNCONFIRMED_BUG, CONFIRMED_BUG } Severity;

static bool try_build(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                      const InputKernel *input, Severity *severity, Error *err) {
    JudgeList judges = {0};
    Judgement judgement;
    if (!judge_pool_get(pool, arena, settings, input_targets(arena, input, settings).items, &judges,
                        err) ||
        !judge_kernels(judges.items[0], arena, &input->kernel, 1, JUDGE_REPLAY | JUDGE_ORDERS,
                       &judgement, err))
        return false;
    *severity = verdict_blames_compiler(judgement.verdict) + judgement_is_confirmed_bug(&judgement);
    return true;
}

static bool choose_buggy(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                         const InputKernel *inputs, uint32_t count, InputKernel *chosen,
                         Error *err) {
    assert(count);
    InputKernel first = inputs[0];
    Severity best = NO_BUG, severity;
    bool has_choice = settings->targets.count <= 1 && (count > 1 || first.builds.count > 1);
    for (uint32_t i = 0; has_choice && i < count; i++) {
        for (uint32_t j = 0; j < inputs[i].builds.count && best < CONFIRMED_BUG; j++) {
            InputKernel narrowed = inputs[i];
            narrowed.builds = (TargetList){&inputs[i].builds.items[j], 1, 1};
            narrowed.target = *narrowed.builds.items;
            if (!try_build(arena, pool, settings, &narrowed, &severity, err))
                return false;
            first = severity > best ? narrowed : first;
            best = MAX_OF(best, severity);
        }
    }
    *chosen = first;
    chosen->builds.count = 1;
    return true;
}

bool input_load_buggy(Arena *arena, const InputPath *path, const InputOptions *options,
                      const JudgeSettings *judges, JudgePool *pool, InputKernel *input,
                      Error *err) {
    assert(!options->own_kind_only);
    LoadedFile file;
    if (!input_load_all(arena, path, options, judges, &file, err) ||
        !choose_buggy(arena, pool, judges, file.inputs.items, file.inputs.count, input, err))
        return false;
    if (input->line)
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena, "this is the kernel at line %u", input->line));
    return true;
}

bool input_keep_buggy_build(Arena *arena, JudgePool *pool, const JudgeSettings *judges,
                            InputKernel *input, Error *err) {
    return choose_buggy(arena, pool, judges, input, 1, input, err);
}
