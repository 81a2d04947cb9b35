#include "reducer/localize/bug.h"

#include <assert.h>

#include "oracle/judge/source.h"
#include "reducer/cxx/one_file.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/nvcc.h"

enum { SOURCE_BUILD_SECONDS = 600 };

/* A report is one file, so the bug is taken from the source with its own headers in it. */
static bool take_one_file(Bug *bug, Arena *arena, Error *err) {
    CxxSource *given = bug->kernel.source;
    Judgement judgement;
    if (!frontend_check_includes(given->outputs.items[0], err))
        return false;
    bug->kernel.source = one_file_source(arena, given, true);
    bug->source = bug->kernel.source->text;
    if (bug->kernel.source == given)
        return true;
    if (!judge_kernels(bug->judge, arena, &bug->kernel, 1, JUDGE_ORDERS, &judgement, err) ||
        judgement.verdict != bug->judgement.verdict)
        return FAIL(err, "the fault goes once the source's own headers and -D options are put into "
                         "it; reduce it first");
    return true;
}

/* The judge's pipeline for a user's source starts after the front end. */
static bool build_from_source(Bug *bug, Arena *arena, Error *err) {
    SourceBuild tested;
    Pipeline rest;
    if (!take_one_file(bug, arena, err) ||
        !judge_compile_source(bug->judge, arena, &bug->kernel, &tested, err) ||
        !judge_pipeline(bug->judge, arena, tested.output->stage.output, &rest, err))
        return false;
    if (tested.output->module)
        pipeline_fit(arena, &rest, tested.output->module);
    assert(rest.count < PIPELINE_MAX_STAGES);
    bug->stage = 0;
    bug->pipeline = (Pipeline){{tested.output->stage}, 1};
    for (uint32_t i = 0; i < rest.count && !frontend_broke(tested.output); i++)
        bug->pipeline.stages[bug->pipeline.count++] = rest.stages[i];
    if (tested.output->status == BUILD_HUNG) {
        bug->build = (Build){BUILD_HUNG, tested.output->problem, .messages = bytes_of_string("")};
        return true;
    }
    return pipeline_build(arena, &bug->pipeline, bug->source, SOURCE_BUILD_SECONDS, &bug->build,
                          err);
}

bool bug_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
              Bug *bug, Error *err) {
    assert(verdict_blames_compiler(judgement->verdict));
    *bug = (Bug){judge, *kernel, *judgement, judge_source(judge, arena, kernel)};
    bug->kernel.launches = (LaunchList){kernel->launches.items + judgement->launch, 1, 1};
    bug->judgement.launch = 0;
    bug->stage = NO_INDEX;
    if (kernel->source && judgement_blames_frontend(judgement)
            ? !build_from_source(bug, arena, err)
            : !judge_build(judge, arena, kernel, &bug->pipeline, &bug->build, err))
        return false;
    if ((bug->build.status == BUILD_OK) != verdict_blames_code(judgement->verdict))
        return FAIL(err, "the compiler fails on this kernel only some of the time");
    for (uint32_t i = 0; judgement->stage && bug->stage == NO_INDEX && i < bug->pipeline.count; i++)
        if (string_equal(judgement->stage, bug->pipeline.stages[i].compiler.kind->name))
            bug->stage = i;
    return true;
}

const Stage *bug_stage(const Bug *bug) {
    return bug->stage == NO_INDEX ? NULL : &bug->pipeline.stages[bug->stage];
}

bool bug_starts_from_cxx(const Bug *bug) {
    const CompilerKind *first = bug->pipeline.stages[0].compiler.kind;
    return first == &nvcc_kind || first == &clang_kind;
}

Bytes bug_stage_input(const Bug *bug, uint32_t stage) {
    return stage ? bug->build.outputs[stage - 1] : bug->source;
}

Presence verdict_presence(Verdict original, Verdict verdict) {
    if (verdict == original)
        return BUG_PRESENT;
    /* A weakened atomic does not explain a wrong value. */
    if (verdict_matches(verdict) || verdict == VERDICT_ATOMICITY)
        return BUG_ABSENT;
    /* The reference sees as UB what becomes a wrong value or a hang in machine code. */
    bool alike = verdict_blames_code(verdict) && verdict_blames_code(original) &&
                 original != VERDICT_ATOMICITY;
    return alike ? BUG_PRESENT : BUG_UNDECIDED;
}

Presence bug_presence(const Bug *bug, Verdict verdict) {
    return verdict_presence(bug->judgement.verdict, verdict);
}

Presence bug_presence_in(const Bug *bug, const Language *language, Bytes code) {
    bool shows_bug;
    Verdict verdict =
        judge_intermediate(bug->judge, &bug->kernel, language, code, &bug->judgement, &shows_bug);
    if (shows_bug)
        return BUG_PRESENT;
    return verdict_matches(verdict) ? BUG_ABSENT : BUG_UNDECIDED;
}

bool bug_probe(const Bug *bug, Arena *arena, const Stage *stage, Probe *probe, Error *err) {
    Build build;
    if (!judge_stage(bug->judge, arena, &bug->kernel, stage, bug_stage_input(bug, bug->stage),
                     &bug->judgement, &probe->verdict, &build, err))
        return false;
    probe->output = build.outputs[0];
    probe->messages = build.messages;
    return true;
}

/* The copy shares the outputs so far, so the source's witness is not compiled again. */
static Kernel with_source_option(Arena *arena, const Kernel *kernel, const char *option) {
    Kernel copy = *kernel;
    copy.source = arena_copy(arena, kernel->source, sizeof *kernel->source);
    copy.source->options.capacity = copy.source->options.count;
    copy.source->outputs.capacity = copy.source->outputs.count;
    LIST_PUSH(arena, &copy.source->options, option);
    return copy;
}

bool bug_probe_frontend(const Bug *bug, Arena *arena, const char *option, Verdict *verdict,
                        Error *err) {
    Probe probe = {0};
    Judgement judgement = {0};
    if (!bug->kernel.source) {
        Stage stage = stage_with(arena, bug_stage(bug), option);
        bool ok = bug_probe(bug, arena, &stage, &probe, err);
        *verdict = probe.verdict;
        return ok;
    }
    Kernel kernel = with_source_option(arena, &bug->kernel, option);
    unsigned flags = verdict_blames_code(bug->judgement.verdict) ? JUDGE_ORDERS : JUDGE_BUILD_ONLY;
    bool ok = judge_kernels(bug->judge, arena, &kernel, 1, flags, &judgement, err);
    *verdict = judgement.verdict;
    return ok;
}
