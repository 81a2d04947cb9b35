#include "campaign/report/lit_builds.h"

#include <string.h>

#include "reducer/localize/bisect/switches.h"
#include "reducer/localize/trace/wrong_value.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/llvm.h"

enum { MOST_REARRANGEMENTS = 5 };

static const char *const rearrangements[][MOST_REARRANGEMENTS] = {
    [ARCH_NVIDIA] = {"-pre-RA-sched=list-burr"},
    [ARCH_AMD] = {"-enable-misched=0", "-enable-post-misched=0", "-amdgpu-sched-strategy=max-ilp",
                  "-sgpr-regalloc=basic -vgpr-regalloc=basic", "-pre-RA-sched=list-burr"},
    [ARCH_X86] = {"-enable-misched=0", "-regalloc=basic", "-pre-RA-sched=list-burr"},
};

typedef struct Builder {
    const Bug *bug;
    Arena *arena;
    const LitSubject *subject;
    const Stage *stage; /* the subject's last */
    const CodeSyntax *syntax;
    StringList outputs; /* so far */
    LitBuilds *builds;
} Builder;

Stage lit_stage(Arena *arena, const Stage *stage) {
    Stage textual = *stage;
    textual.arguments = (StringList){0};
    LIST_EACH(argument, &stage->arguments) {
        if (!string_equal(*argument, "-filetype=obj"))
            LIST_PUSH(arena, &textual.arguments, *argument);
    }
    if (stage->compiler.kind == &llc_kind)
        LIST_PUSH(arena, &textual.arguments, "-asm-verbose=0");
    return textual;
}

static bool build_text(const Builder *builder, const Stage *stage, Build *build, Error *err) {
    Pipeline alone = {{lit_stage(builder->arena, stage)}, 1};
    return pipeline_build(builder->arena, &alone, builder->subject->last_input, LIT_COMPILE_SECONDS,
                          build, err);
}

static bool is_new_output(Builder *builder, const char *output) {
    LIST_EACH(earlier, &builder->outputs) {
        if (string_equal(*earlier, output))
            return false;
    }
    LIST_PUSH(builder->arena, &builder->outputs, output);
    return true;
}

/* A wrong build that does more than rearrange says nothing: it may be wrong in another way. */
static bool add_build(Builder *builder, const Stage *stage, const char *name, bool only_rearranges,
                      Error *err) {
    Arena *arena = builder->arena;
    Build text, object;
    Verdict verdict;
    if (!build_text(builder, stage, &text, err))
        return false;
    if (text.status != BUILD_OK || !is_new_output(builder, text.outputs[0].data))
        return true;
    if (!judge_stage(builder->bug->judge, arena, &builder->subject->kernel, stage,
                     builder->subject->last_input, &builder->bug->judgement, &verdict, &object,
                     err))
        return false;
    CodeLines code = code_lines_read(arena, builder->syntax, text.outputs[0].data);
    if (verdict_matches(verdict))
        LIST_PUSH(arena, &builder->builds->right, (RightBuild){name, code});
    else if (only_rearranges && verdict == builder->bug->judgement.verdict)
        LIST_PUSH(arena, &builder->builds->rearranged, code);
    return true;
}

static bool add_arguments(Builder *builder, const char *arguments, bool only_rearranges,
                          Error *err) {
    Stage stage = stage_with_arguments(builder->arena, builder->stage, arguments);
    /* llc takes only one level. */
    for (uint32_t i = builder->stage->arguments.count; i-- > 0;)
        if (string_starts_with(arguments, "-O") &&
            string_starts_with(stage.arguments.items[i], "-O"))
            LIST_REMOVE(&stage.arguments, i);
    return add_build(builder, &stage, arena_printf(builder->arena, "with %s", arguments),
                     only_rearranges, err);
}

static bool has_string(const StringList *list, const char *wanted) {
    LIST_EACH(item, list) {
        if (string_equal(*item, wanted))
            return true;
    }
    return false;
}

static bool add_llc_builds(Builder *builder, const Localization *localization, Error *err) {
    const Target *target = judge_target(builder->bug->judge);
    const char *const *flags = rearrangements[target->arch.family];
    bool ok = true;
    for (size_t i = 0; ok && i < MOST_REARRANGEMENTS && flags[i]; i++)
        ok = add_arguments(builder, flags[i], true, err);
    SwitchList switches = switches_for(builder->arena, builder->stage, target);
    LIST_EACH(each, &switches) {
        if (each->is_broad || has_string(&localization->cures.curing, each->name))
            ok = ok && add_arguments(builder, each->arguments, false, err);
    }
    const char *right = localization->change.right_arguments;
    return ok && (!right || add_arguments(builder, right, false, err));
}

static bool add_other_versions(Builder *builder, const VersionResults *versions, Error *err) {
    Arena *arena = builder->arena;
    Stage stage = *builder->stage;
    bool is_opt = stage.compiler.kind == &opt_kind;
    LIST_EACH(result, versions) {
        const Compiler *installed =
            result->presence == VERSION_ABSENT && !result->sibling
                ? compiler_with_version(compilers_installed(&llc_kind), result->version)
                : NULL;
        Compiler opt, llc;
        if (!installed || !llvm_find(arena, installed->path, is_opt, &opt, &llc, &(Error){""}))
            continue;
        stage.compiler = is_opt ? opt : llc;
        if (!add_build(builder, &stage, arena_printf(arena, "with LLVM %s", result->version), false,
                       err))
            return false;
    }
    return true;
}

/* The right code is the pass's input. The culprits are what its rewrite adds. */
static void add_opt_change(Builder *builder, const Change *change) {
    Arena *arena = builder->arena;
    LitBuilds *builds = builder->builds;
    CodeLines input = code_lines_read(arena, builder->syntax, builder->subject->last_input.data);
    LIST_PUSH(arena, &builds->right, (RightBuild){"without opt", input});
    if (!change->before || !change->after)
        return;
    CodeLines before = code_lines_read(arena, builder->syntax, change->before);
    CodeLines after = code_lines_read(arena, builder->syntax, change->after);
    for (uint32_t i = 0; i < builds->wrong.count; i++) {
        const char *shape = builds->wrong.items[i].shape;
        if (code_lines_have_shape(&after, shape) && !code_lines_have_shape(&before, shape))
            LIST_PUSH(arena, &builds->culprits, i);
    }
}

/* Both come from one build, so even the registers are the same. */
static void find_traced_lines(const Builder *builder, const WrongValue *wrong) {
    Arena *arena = builder->arena;
    LitBuilds *builds = builder->builds;
    for (uint32_t i = 0; i < builds->wrong.count; i++) {
        uint32_t traced = 0;
        while (traced < wrong->slice.count &&
               !string_equal(builds->wrong.items[i].text, wrong->slice.items[traced].text))
            traced++;
        if (traced < wrong->slice.count)
            LIST_PUSH(arena, &builds->slice, i);
        if (traced == wrong->first && !builds->culprits.count)
            LIST_PUSH(arena, &builds->culprits, i);
    }
    builds->is_traced = builds->culprits.count > 0;
}

/* The subject's code may differ from the report's, so it is traced anew. */
static bool trace_culprit(const Builder *builder, Error *err) {
    const Bug *bug = builder->bug;
    if (judge_target(bug->judge)->arch.family != ARCH_AMD ||
        bug->judgement.verdict != VERDICT_MISCOMPILE)
        return true;
    Kernel kernel = builder->subject->kernel;
    bool is_stripped = kernel.module != bug->kernel.module;
    Judge *judge = is_stripped ? judge_open_back_end(bug->judge, err) : bug->judge;
    Judgement judgement = bug->judgement;
    WrongValue wrong = {.first = NO_INDEX};
    bool ok = judge &&
              (!is_stripped || judge_kernels(judge, builder->arena, &kernel, 1,
                                             JUDGE_ORDERS | JUDGE_KEEP_CODE, &judgement, err)) &&
              wrong_value_trace(judge, builder->arena, &kernel, &judgement, &wrong, err);
    if (ok)
        find_traced_lines(builder, &wrong);
    if (judge && is_stripped)
        judge_close(judge);
    return ok;
}

bool lit_builds_make(const Bug *bug, Arena *arena, const Localization *localization,
                     const LitSubject *subject, LitBuilds *builds, Error *err) {
    const Stage *stage = &subject->pipeline.stages[subject->pipeline.count - 1];
    bool is_opt = stage->compiler.kind == &opt_kind;
    Builder builder = {bug,
                       arena,
                       subject,
                       stage,
                       is_opt ? code_syntax_of_ir()
                              : code_syntax_of_assembly(&judge_target(bug->judge)->arch),
                       .builds = builds};
    Build build;
    if (!build_text(&builder, stage, &build, err))
        return false;
    if (build.status != BUILD_OK)
        return FAIL(err, "cannot make the lit test: %s", build.detail);
    *builds = (LitBuilds){code_lines_read(arena, builder.syntax, build.outputs[0].data)};
    LIST_PUSH(arena, &builder.outputs, build.outputs[0].data);
    if (is_opt)
        add_opt_change(&builder, &localization->change);
    return (is_opt ||
            (add_llc_builds(&builder, localization, err) && trace_culprit(&builder, err))) &&
           add_other_versions(&builder, &localization->versions, err);
}
