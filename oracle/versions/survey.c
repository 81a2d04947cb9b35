#include "oracle/versions/survey.h"

#include <assert.h>

#include "core/base/stop.h"
#include "core/ir/ir.h"
#include "core/ptx/directive.h"
#include "oracle/judge/retarget.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/frontend/frontend.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/nvcc.h"

enum { MOST_SIBLINGS = 2, GPU_RUNS = 3 };

/* One of each generation. */
static const struct {
    ArchFamily family;
    const char *name;
} sibling_chips[] = {
    {ARCH_NVIDIA, "sm_120"}, {ARCH_NVIDIA, "sm_100"}, {ARCH_NVIDIA, "sm_90"},
    {ARCH_NVIDIA, "sm_89"},  {ARCH_NVIDIA, "sm_80"},  {ARCH_NVIDIA, "sm_75"},
    {ARCH_AMD, "gfx950"},    {ARCH_AMD, "gfx942"},    {ARCH_AMD, "gfx90a"},
    {ARCH_AMD, "gfx1201"},   {ARCH_AMD, "gfx1151"},   {ARCH_AMD, "gfx1100"},
};

typedef LIST(Arch) ArchList;

typedef struct Survey {
    Judge *judge;
    Arena *scratch;
    Kernel kernel; /* with only the launch that shows the bug */
    const Judgement *judgement;
    Target target; /* whose compiler is varied */
} Survey;

/* The stage to blame, or else the last. A source's front end comes before the judge's pipeline. */
static bool find_blamed(const Survey *survey, Compiler *blamed, Error *err) {
    const char *stage = survey->judgement->stage ? survey->judgement->stage : "";
    if (survey->kernel.source) {
        if (!frontend_find(survey->scratch, judge_target(survey->judge), blamed, err))
            return false;
        if (string_equal(stage, blamed->kind->name))
            return true;
    }
    Pipeline pipeline;
    if (survey->kernel.source && judgement_blames_frontend(survey->judgement))
        return frontend_find(survey->scratch, judge_target(survey->judge), blamed, err);
    if (!judge_pipeline(survey->judge, survey->scratch, survey->kernel.module->language, &pipeline,
                        err))
        return false;
    uint32_t at = 0;
    while (at + 1 < pipeline.count && !string_equal(stage, pipeline.stages[at].compiler.kind->name))
        at++;
    *blamed = pipeline.stages[at].compiler;
    return true;
}

/* A target names only its last compiler, and IR for ptxas goes through LLVM first. */
static Target target_of_compiler(const Target *tested, const Compiler *blamed) {
    if (target_uses_llvm(tested) || !stage_is_llvm(&(Stage){*blamed}))
        return *tested;
    Target llvm = target_default(target_kind_for(&ir_language, ARCH_NVIDIA), &tested->arch);
    llvm.level = tested->level;
    return llvm;
}

/* Wrong code may give a wrong value with one version, and trap or never end with the next. */
static bool is_same_failure(Verdict a, Verdict b) {
    return a == b || (verdict_blames_code(a) && verdict_blames_code(b) && a != VERDICT_ATOMICITY &&
                      b != VERDICT_ATOMICITY);
}

static VersionResult result_of(const Survey *survey, const Judge *judge,
                               const Judgement *judgement) {
    Verdict verdict = judgement->verdict, original = survey->judgement->verdict;
    bool ran = verdict_blames_code(verdict) || verdict_matches(verdict);
    VersionResult result = {.verdict = verdict, .is_emulated = ran && !judge_uses_hardware(judge)};
    PrintOptions options = judge_print_options(judge);
    if (!survey->kernel.source && retarget_lowers_version(&survey->kernel, &options))
        result.ptx_version = ptx_version_name(survey->scratch, options.newest_ptx);
    /* A kernel that was reduced for a compiler's crash or hang seldom has results to compare. */
    if (verdict == VERDICT_AGREE || (verdict == VERDICT_PARTIAL && !verdict_blames_code(original)))
        result.presence = VERSION_ABSENT;
    else if (judgement->evidence == EVIDENCE_UNCONFIRMED)
        result.reason = arena_printf(survey->scratch, "an unconfirmed %s", verdict_name(verdict));
    else if (is_same_failure(verdict, original))
        result.presence = VERSION_SHOWS;
    else
        result.reason = verdict_name(verdict);
    return result;
}

static VersionResult untried(const Survey *survey, const char *reason) {
    return (VersionResult){.verdict = VERDICT_UNSUPPORTED,
                           .reason = arena_string(survey->scratch, reason)};
}

/* A GPU runs only its own chip, and need not fail every time. */
static bool try_target(const Survey *survey, const Target *target, VersionResult *result,
                       Error *err) {
    JudgeOptions options = *judge_get_options(survey->judge);
    bool on_gpu = target->kind->emulator && judge_uses_hardware(survey->judge) &&
                  string_equal(target->arch.name, survey->target.arch.name);
    options.runner = on_gpu ? RUNNER_GPU : RUNNER_EMULATOR;
    /* A source keeps its builds, which point into the judge that made them. */
    Kernel kernel = survey->kernel;
    if (kernel.source)
        kernel.source = cxx_source_create(survey->scratch, kernel.source->path, kernel.source->text,
                                          kernel.source->options);
    Judge *judge = judge_open(target, &options, err);
    Judgement judgement;
    Reruns reruns;
    bool ok = judge && judge_repeatedly(judge, survey->scratch, &kernel, on_gpu ? GPU_RUNS : 1,
                                        JUDGE_REPLAY | JUDGE_ORDERS, &judgement, &reruns, err);
    if (ok)
        *result = result_of(survey, judge, &judgement);
    judge_close(judge);
    return ok;
}

static uint32_t distance(const Arch *a, const Arch *b) {
    return MAX_OF(a->number, b->number) - MIN_OF(a->number, b->number);
}

/* Nearest first. */
static ArchList siblings_of(Arena *arena, const Arch *own) {
    ArchList siblings = {0};
    for (size_t i = 0; i < COUNT_OF(sibling_chips); i++) {
        Arch arch;
        if (sibling_chips[i].family != own->family ||
            !arch_parse(own->family, sibling_chips[i].name, &arch, &(Error){""}) ||
            arch.warp_size != own->warp_size || string_equal(arch.name, own->name))
            continue;
        uint32_t at = 0;
        while (at < siblings.count && distance(&siblings.items[at], own) <= distance(&arch, own))
            at++;
        LIST_INSERT(arena, &siblings, at, arch);
    }
    return siblings;
}

static bool tested_version_shows(const Survey *survey, const Target *sibling) {
    VersionResult result;
    return try_target(survey, sibling, &result, &(Error){""}) && result.presence == VERSION_SHOWS;
}

/* That a sibling is right says something only if the tested version gets that sibling wrong. */
static VersionResult try_siblings(const Survey *survey, const Compiler *compiler,
                                  const char *problem) {
    ArchList siblings = siblings_of(survey->scratch, &survey->target.arch);
    const char *tried = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < siblings.count && count < MOST_SIBLINGS; i++) {
        Target sibling = survey->target;
        sibling.arch = siblings.items[i];
        if (!compiler_supports(compiler, &sibling, &(Error){""}))
            continue;
        const char *name = arena_string(survey->scratch, sibling.arch.name);
        Target other = target_with_compiler(&sibling, compiler);
        VersionResult result;
        if (try_target(survey, &other, &result, &(Error){""}) &&
            (result.presence == VERSION_SHOWS ||
             (result.presence == VERSION_ABSENT && tested_version_shows(survey, &sibling)))) {
            result.sibling = name;
            return result;
        }
        tried = count++ ? arena_printf(survey->scratch, "%s or %s", tried, name) : name;
    }
    return untried(survey,
                   tried ? arena_printf(survey->scratch, "it lacks %s, and %s cannot stand in",
                                        survey->target.arch.name, tried)
                         : problem);
}

static VersionResult try_version(const Survey *survey, const Compiler *compiler) {
    Target target = target_with_compiler(&survey->target, compiler);
    VersionResult result;
    Error problem;
    if (try_target(survey, &target, &result, &problem))
        return result;
    return compiler_supports(compiler, &target, &(Error){""})
               ? untried(survey, problem.message)
               : try_siblings(survey, compiler, problem.message);
}

static bool is_frontend_missing(const Survey *survey, const Compiler *blamed,
                                const Compiler *compiler) {
    return (blamed->kind == &nvcc_kind || blamed->kind == &clang_kind) &&
           !compiler_has_own_frontend(compiler, &survey->target);
}

static bool survey_all(Survey *survey, VersionResults *results, Error *err) {
    Compiler blamed;
    if (!find_blamed(survey, &blamed, err))
        return false;
    survey->target = target_of_compiler(judge_target(survey->judge), &blamed);
    uint32_t newer = 0;
    LIST_EACH(compiler, compilers_installed(target_compiler_kind(&survey->target))) {
        /* Another build without a version could be older or newer, and so says nothing. */
        if (string_equal(compiler->version, blamed.version) ||
            !version_is_numbered(compiler->version) ||
            is_frontend_missing(survey, &blamed, compiler))
            continue;
        VersionResult result = try_version(survey, compiler);
        result.version = compiler->version;
        LIST_PUSH(survey->scratch, results, result);
        newer += version_compare(compiler->version, blamed.version) > 0;
    }
    VersionResult tested = result_of(survey, survey->judge, survey->judgement);
    tested.version = blamed.version;
    LIST_INSERT(survey->scratch, results, newer, tested);
    return !stop_requested() || FAIL(err, "interrupted");
}

bool versions_survey(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                     VersionResults *results, Error *err) {
    assert(verdict_blames_compiler(judgement->verdict));
    Arena scratch = {0};
    Survey survey = {judge, &scratch, *kernel, judgement};
    survey.kernel.launches = (LaunchList){kernel->launches.items + judgement->launch, 1, 1};
    VersionResults found = {0};
    bool ok = judge_target(judge)->shipped || survey_all(&survey, &found, err);
    *results = versions_copy(arena, &found);
    arena_free(&scratch);
    return ok;
}
