#include "reducer/localize/bisect/variants.h"

#include "core/base/stop.h"
#include "reducer/localize/bisect/switches.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/nvcc.h"
#include "runners/compilers/nvvm.h"
#include "runners/compilers/ptxas.h"

typedef struct FrontendOption {
    const CompilerKind *kind;
    const char *aspect, *option;
    bool needs_level_0; /* ptxas optimises no code that has debug information */
} FrontendOption;

/* clang runs no pass here, but its level still changes the IR that it writes. */
static const FrontendOption frontend_options[] = {
    {&nvcc_kind, "level", "-Xcicc=-O0"}, {&nvcc_kind, "level", "-Xcicc=-O1"},
    {&nvcc_kind, "level", "-Xcicc=-O2"}, {&nvcc_kind, "level", "-Xcicc=-O3"},
    {&nvcc_kind, "option", "-G", true},  {&clang_kind, "level", "-O0"},
    {&clang_kind, "level", "-O2"},
};

/* One for each generation of machine code. From sm_100 on, nvcc has a newer NVVM. */
static const char *const architectures[][6] = {
    [ARCH_NVIDIA] = {"sm_80", "sm_89", "sm_90", "sm_100", "sm_120"},
    [ARCH_AMD] = {"gfx90a", "gfx942", "gfx950"},
};

typedef struct Survey {
    const Bug *bug;
    Arena *arena;
    JudgeOptions options;
    VariantList *variants;
} Survey;

static void add(Arena *arena, const Judge *judge, Variant variant, VariantList *variants) {
    bool ran = verdict_matches(variant.verdict) || verdict_blames_code(variant.verdict);
    variant.is_emulated = ran && !judge_uses_hardware(judge);
    LIST_PUSH(arena, variants, variant);
}

void variants_add(const Bug *bug, Arena *arena, const char *aspect, const char *name,
                  Verdict verdict, VariantList *variants) {
    add(arena, bug->judge, (Variant){aspect, name, verdict}, variants);
}

void variants_add_versions(Arena *arena, const VersionResults *versions, VariantList *variants) {
    LIST_EACH(result, versions) {
        LIST_PUSH(arena, variants,
                  (Variant){"version", result->version, result->verdict, result->is_emulated,
                            result->sibling});
    }
}

/* An older compiler that lacks an option or a chip fails with an Error. */
static void try_stage(const Survey *survey, const char *aspect, const char *name,
                      const Stage *stage) {
    Probe probe;
    Error ignored;
    if (!bug_probe(survey->bug, survey->arena, stage, &probe, &ignored))
        probe.verdict = VERDICT_UNSUPPORTED;
    variants_add(survey->bug, survey->arena, aspect, name, probe.verdict, survey->variants);
}

static void try_target(const Survey *survey, const char *aspect, const char *name,
                       const Target *target) {
    Error ignored;
    Judgement judgement;
    Judge *judge = judge_open(target, &survey->options, &ignored);
    if (!judge || !judge_kernels(judge, survey->arena, &survey->bug->kernel, 1, JUDGE_ORDERS,
                                 &judgement, &ignored))
        judgement.verdict = VERDICT_UNSUPPORTED;
    add(survey->arena, judge, (Variant){aspect, name, judgement.verdict}, survey->variants);
    judge_close(judge);
}

static void try_selectors(const Survey *survey) {
    static const struct {
        const char *name, *argument; /* GlobalISel is a setting of the target's */
        bool only_on_x86;
    } selectors[] = {
        {"SelectionDAG", "-fast-isel=false"}, {"FastISel", "-fast-isel", true}, {"GlobalISel"}};
    Target target = *judge_target(survey->bug->judge);
    for (size_t i = 0; i < COUNT_OF(selectors) && target.arch.family != ARCH_NVIDIA; i++) {
        if (selectors[i].only_on_x86 && target.arch.family != ARCH_X86)
            continue;
        target.gisel = !selectors[i].argument;
        Stage stage = llc_stage(survey->arena, &bug_stage(survey->bug)->compiler, &target);
        if (selectors[i].argument)
            LIST_PUSH(survey->arena, &stage.arguments, selectors[i].argument);
        try_stage(survey, "selector", selectors[i].name, &stage);
    }
}

static void try_options(const Survey *survey) {
    const Stage *tested = bug_stage(survey->bug);
    const Target *given = judge_target(survey->bug->judge);
    SwitchList switches = switches_for(survey->arena, tested, given);
    LIST_EACH(each, &switches) {
        Stage stage = stage_with_arguments(survey->arena, tested, each->arguments);
        if (!each->is_broad)
            try_stage(survey, "option", each->arguments, &stage);
    }
    LIST_EACH(dropped, &given->options) {
        Target target = *given;
        target.options = (StringList){0};
        LIST_EACH(option, &given->options) {
            if (option != dropped)
                LIST_PUSH(survey->arena, &target.options, *option);
        }
        Stage stage = ptxas_stage(survey->arena, &tested->compiler, &target);
        try_stage(survey, "option", arena_printf(survey->arena, "without %s", *dropped), &stage);
    }
}

static void try_levels(const Survey *survey) {
    Target target = *judge_target(survey->bug->judge);
    for (const char *digit = target.kind->levels; *digit; digit++) {
        target.level = (unsigned)(*digit - '0');
        try_target(survey, "level", arena_printf(survey->arena, "O%u", target.level), &target);
    }
}

static void try_frontend_option(const Survey *survey, const FrontendOption *row) {
    Bug bug = *survey->bug;
    Target target = *judge_target(bug.judge);
    Verdict verdict;
    Error ignored;
    target.level = 0;
    if (row->needs_level_0)
        bug.judge = judge_open(&target, &survey->options, &ignored);
    if (!bug.judge || !bug_probe_frontend(&bug, survey->arena, row->option, &verdict, &ignored))
        verdict = VERDICT_UNSUPPORTED;
    add(survey->arena, bug.judge, (Variant){row->aspect, row->option, verdict}, survey->variants);
    if (row->needs_level_0)
        judge_close(bug.judge);
}

static void try_architectures(const Survey *survey) {
    const Target *tested = judge_target(survey->bug->judge);
    variants_add(survey->bug, survey->arena, "architecture",
                 arena_string(survey->arena, tested->arch.name), survey->bug->judgement.verdict,
                 survey->variants);
    for (const char *const *name = architectures[tested->arch.family]; *name; name++) {
        Target target = *tested;
        Error ignored;
        if (arch_parse(tested->arch.family, *name, &target.arch, &ignored) &&
            target.arch.number >= target.kind->oldest_arch &&
            target.arch.number != tested->arch.number)
            try_target(survey, "architecture", *name, &target);
    }
}

bool variants_try(const Bug *bug, Arena *arena, const JudgeOptions *options, VariantList *variants,
                  Error *err) {
    const Stage *stage = bug_stage(bug);
    Survey survey = {bug, arena, *options, variants};
    if (!stage || bug->judgement.verdict == VERDICT_COMPILER_HANG)
        return true;
    /* The GPU that was asked for runs only its own architecture. */
    if (options->runner == RUNNER_GPU)
        survey.options.runner = RUNNER_AUTO;
    if (stage->compiler.kind == &llc_kind)
        try_selectors(&survey);
    if (stage->compiler.kind == &ptxas_kind) {
        try_options(&survey);
        try_architectures(&survey);
    }
    for (size_t i = 0; i < COUNT_OF(frontend_options); i++)
        if (frontend_options[i].kind == stage->compiler.kind)
            try_frontend_option(&survey, &frontend_options[i]);
    if (judgement_blames_frontend(&bug->judgement))
        try_architectures(&survey);
    if (stage->compiler.kind == &nvvm_kind) {
        try_levels(&survey);
        try_architectures(&survey);
    }
    return !stop_requested() || FAIL(err, "interrupted");
}
