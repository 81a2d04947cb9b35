#include "campaign/report/lit_subject.h"

#include <string.h>

#include "campaign/report/strip_ir.h"
#include "core/ir/reader/bitcode.h"
#include "reducer/localize/bisect/bisect.h"
#include "reducer/signature.h"
#include "runners/compilers/llvm.h"

/* A crash can be the next stage's refusal of what this one wrote. */
LitSubject lit_subject_of(const Bug *bug) {
    uint32_t first = bug_stage(bug) ? bug->stage : 0;
    bool is_alone = bug_stage(bug) && verdict_blames_code(bug->judgement.verdict);
    uint32_t end = is_alone ? first + 1 : bug->pipeline.count;
    LitSubject subject = {.input = bug_stage_input(bug, first), .kernel = bug->kernel};
    for (uint32_t i = first; i < end && stage_is_llvm(&bug->pipeline.stages[i]); i++) {
        subject.pipeline.stages[subject.pipeline.count++] = bug->pipeline.stages[i];
        subject.last_input = bug_stage_input(bug, i);
    }
    return subject;
}

static bool subject_shows_bug(const Bug *bug, const LitSubject *subject, bool *shows, Error *err) {
    Arena scratch = {0};
    Build build;
    Verdict verdict;
    bool ok;
    if (verdict_blames_code(bug->judgement.verdict)) {
        ok = judge_stage(bug->judge, &scratch, &subject->kernel, subject->pipeline.stages,
                         subject->input, &bug->judgement, &verdict, &build, err);
        *shows = ok && verdict == bug->judgement.verdict;
    } else {
        ok = pipeline_build(&scratch, &subject->pipeline, subject->input, LIT_COMPILE_SECONDS,
                            &build, err);
        *shows = ok && build.status == bug->build.status &&
                 string_equal(crash_signature(&scratch, build.detail),
                              crash_signature(&scratch, bug->build.detail));
    }
    arena_free(&scratch);
    return ok;
}

static Stage with_only_pass(Arena *arena, const Stage *opt, const char *pass) {
    Stage stage = *opt;
    stage.arguments = (StringList){0};
    LIST_EACH(argument, &opt->arguments) {
        bool is_level = string_starts_with(*argument, "-O");
        LIST_PUSH(arena, &stage.arguments,
                  is_level ? arena_printf(arena, "-passes=%s", pass) : *argument);
    }
    return stage;
}

static bool isolate_pass(const Bug *bug, Arena *arena, const Culprit *culprit, LitSubject *subject,
                         Error *err) {
    const Stage *opt = subject->pipeline.stages;
    if (opt->compiler.kind != &opt_kind || !culprit->pass || !culprit->pass_number)
        return true;
    Stage earlier =
        stage_with(arena, opt, bisection_argument(arena, NULL, culprit->pass_number - 1));
    Probe before;
    if (!bug_probe(bug, arena, &earlier, &before, err))
        return false;
    /* Alone, InstCombine aborts unless one iteration leaves it nothing to do. */
    const char *spellings[] = {culprit->pass, "instcombine<no-verify-fixpoint>"};
    size_t count = string_equal(culprit->pass, "instcombine") ? 2 : 1;
    bool shows = false;
    for (size_t i = 0; !shows && i < count && verdict_matches(before.verdict); i++) {
        LitSubject alone = {{{with_only_pass(arena, opt, spellings[i])}, 1},
                            before.output,
                            subject->kernel,
                            before.output};
        if (!subject_shows_bug(bug, &alone, &shows, err))
            return false;
        *subject = shows ? alone : *subject;
    }
    return true;
}

typedef struct Stripping {
    const Bug *bug;
    Arena *arena;
    const LitSubject *subject;
} Stripping;

/* The reference runs the stripped module itself, so it is wrong by its own meaning. */
static LitSubject with_module(const Stripping *stripping, Module *module) {
    LitSubject subject = *stripping->subject;
    const Stage *first = subject.pipeline.stages;
    PrintOptions options = {&judge_target(stripping->bug->judge)->arch, first->compiler.major};
    Text text = {0};
    ir_print_module(module, &options, &text);
    subject.input = subject.last_input = text_finish(&text, stripping->arena);
    subject.kernel = (Kernel){module, subject.kernel.launches};
    return subject;
}

static bool module_shows_bug(void *context, Module *module, bool *shows, Error *err) {
    const Stripping *stripping = context;
    LitSubject subject = with_module(stripping, module);
    return subject_shows_bug(stripping->bug, &subject, shows, err);
}

bool lit_subject_narrow(const Bug *bug, Arena *arena, const Culprit *culprit, LitSubject *subject,
                        Error *err) {
    Verdict verdict = bug->judgement.verdict;
    subject->input = ir_text_of(arena, subject->input);
    /* Each try of a compiler that hangs would take its whole time limit. */
    if (verdict == VERDICT_COMPILER_HANG || (verdict_blames_code(verdict) && !bug_stage(bug)))
        return true;
    if (verdict_blames_code(verdict) && !isolate_pass(bug, arena, culprit, subject, err))
        return false;
    Error unreadable;
    Source source = {"the test's input", subject->input, &judge_target(bug->judge)->arch};
    Module *module = ir_read(arena, &source, &unreadable), *stripped = NULL;
    Stripping stripping = {bug, arena, subject};
    if (module && !strip_ir(arena, module, module_shows_bug, &stripping, &stripped, err))
        return false;
    if (stripped)
        *subject = with_module(&stripping, stripped);
    return true;
}
