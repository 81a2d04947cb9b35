#include "oracle/check/results.h"

#include "oracle/judge/source.h"

static bool judge_each(Arena *arena, const JudgeSettings *settings, const JudgeList *judges,
                       const InputKernel *input, uint32_t repeat, TargetResultList *results,
                       Error *err) {
    unsigned flags = JUDGE_ALL_CHECKS & ~(settings->omits_controls ? (unsigned)JUDGE_CONTROL : 0);
    *results = (TargetResultList){0};
    LIST_EACH(judge, judges) {
        TargetResult result = {.judge = *judge};
        if (!judge_by_kernel(*judge, arena, input, repeat, flags, &result.judgement, &result.reruns,
                             &result.kernels, err)) {
            error_prefix(err, "%s: ", input->module_name ? input_name(arena, input) : input->path);
            return false;
        }
        Judgement *judgement = &result.judgement;
        if (!input->kernel.source && !verdict_blames_compiler(judgement->verdict))
            judgement->detail =
                frontend_translate_lines(arena, &input->compiled, judgement->detail);
        LIST_PUSH(arena, results, result);
    }
    return true;
}

static bool cross_check(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                        const InputKernel *input, TargetResult *result, Error *err) {
    if (result->judgement.expected.status != RUN_UNSUPPORTED || input->kernel.launches_are_guesses)
        return true;
    Judge *control = judge_pool_get_control(pool, arena, settings, result->judge, err);
    return control && judge_against(result->judge, control, arena, &input->kernel, 1, JUDGE_REPLAY,
                                    &result->cross_check, err);
}

static uint32_t first_buggy_launch(const TargetResultList *results) {
    LIST_EACH(result, results) {
        if (verdict_blames_compiler(result->judgement.verdict))
            return result->judgement.launch;
    }
    return results->items[0].judgement.launch;
}

static bool judge_and_order(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                            const JudgeList *judges, InputKernel *input, uint32_t repeat,
                            TargetResultList *results, Error *err) {
    if (!judge_each(arena, settings, judges, input, repeat, results, err))
        return false;
    LIST_EACH(result, results) {
        if (!cross_check(arena, pool, settings, input, result, err))
            return false;
    }
    uint32_t buggy = first_buggy_launch(results);
    bool has_one_kernel = !results->items->kernels.count;
    Launch *launches = input->kernel.launches.items, first = launches[0];
    launches[0] = launches[buggy];
    launches[buggy] = first;
    LIST_EACH(result, results) {
        uint32_t *launch = &result->judgement.launch;
        *launch = *launch == buggy ? 0 : *launch ? *launch : buggy;
    }
    /* Judge again, so that the targets that agree show their values for the same launch. */
    return !buggy || results->count == 1 || !has_one_kernel ||
           judge_each(arena, settings, judges, input, repeat, results, err);
}

static void add_note(Arena *arena, InputKernel *input, const char *note) {
    LIST_EACH(known, &input->notes) {
        if (string_equal(*known, note))
            return;
    }
    LIST_PUSH(arena, &input->notes, note);
}

static bool note_frontends(Arena *arena, InputKernel *input, const TargetResultList *results,
                           Error *err) {
    for (uint32_t i = 0; input->kernel.source && i < results->count; i++) {
        const TargetResult *result = &results->items[i];
        SourceBuild build;
        if (!judge_compile_source(result->judge, arena, &input->kernel, &build, err))
            return false;
        const Compiler *frontend = &build.output->stage.compiler;
        add_note(arena, input,
                 arena_printf(arena, "the front end is %s %s, run as `%s`", frontend->kind->name,
                              frontend->version, build.output->command));
        if (result->judgement.note)
            add_note(arena, input, result->judgement.note);
    }
    return true;
}

static void hold_module(Judge *judge, const InputKernel *input) {
    const Target *target = judge_target(judge);
    const ShippedCode *code =
        target->shipped ? shipment_find(&input->shipment, &target->arch) : NULL;
    if (code || input_has_several_kernels(input))
        judge_hold_module(judge, input->kernel.module, code ? code->image : (Bytes){0});
}

bool judge_input_kernel(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                        InputKernel *input, uint32_t repeat, TargetResultList *results,
                        Error *err) {
    TargetList targets = input_targets(arena, input, settings);
    JudgeList judges = {0};
    LIST_EACH(target, &targets) {
        if (!judge_pool_get(pool, arena, settings, target, &judges, err))
            return false;
    }
    LIST_EACH(judge, &judges) {
        hold_module(*judge, input);
    }
    bool ok = judge_and_order(arena, pool, settings, &judges, input, repeat, results, err) &&
              note_frontends(arena, input, results, err);
    LIST_EACH(judge, &judges) {
        judge_release_module(*judge);
    }
    return ok;
}
