/* Looks for a control: another build of the kernel that agrees on the same runner. */
#include "oracle/judge/internal.h"

typedef struct ControlBuild {
    unsigned level;
    bool noopt, gisel;
} ControlBuild;

static const ControlBuild control_builds[] = {
    {0, false, false}, {1, false, false}, {2, true, false}, {2, false, false}, {0, false, true},
};

static bool build_agrees(Judge *judge, Arena *arena, const TestCase *test, const Target *target,
                         bool *agrees, Error *err) {
    Pipeline pipeline;
    Build build;
    *agrees = false;
    if (!judge_build_for(judge, arena, test->kernel, target, false, &pipeline, &build, err))
        return false;
    if (build.status != BUILD_OK || build.declined.count)
        return true;
    return judge_load(judge, build.outputs[pipeline.count - 1], err) &&
           case_agrees(judge, test, agrees, err);
}

bool case_agrees_on(Judge *judge, TestCase *test, const Target *target, bool *agrees, Error *err) {
    Arena scratch = {0};
    test->prefix = "";
    bool ok = build_agrees(judge, &scratch, test, target, agrees, err);
    arena_free(&scratch);
    return ok;
}

bool case_find_control(Judge *judge, Arena *arena, TestCase *test, Error *err) {
    const char *tested = target_name(arena, &judge->target);
    for (size_t i = 0; i < COUNT_OF(control_builds) && !test->judgement->control; i++) {
        Target control = judge->target;
        control.shipped = false;
        control.level = control_builds[i].level;
        control.noopt = control_builds[i].noopt;
        control.gisel = control_builds[i].gisel;
        const char *name = target_name(arena, &control);
        if (string_equal(name, tested) || !target_has_level(control.kind, control.level) ||
            (!target_uses_llvm(&control) && (control.noopt || control.gisel)) ||
            (control.gisel && control.arch.family == ARCH_NVIDIA)) /* NVPTX has no GlobalISel */
            continue;
        bool agrees;
        if (!case_agrees_on(judge, test, &control, &agrees, err))
            return false;
        test->judgement->control = agrees ? name : NULL;
    }
    return true;
}
