#include "reducer/localize/bisect/culprit.h"

#include <string.h>

#include "reducer/localize/bisect/bisect.h"
#include "reducer/localize/bisect/dumps.h"
#include "reducer/localize/bisect/llc_pass.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/ptxas.h"

static const char *find_last(const char *text, const char *part) {
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, part)); at++)
        last = at;
    return last ? last + strlen(part) : NULL;
}

/* The innermost pass comes last. llc quotes it as 'Name', and opt as "name<parameters>". */
static void name_crashed_pass(const Bug *bug, Arena *arena, Culprit *culprit) {
    const char *quote = find_last(bug->build.messages.data, "Running pass ");
    if (!quote || (*quote != '\'' && *quote != '"'))
        return;
    culprit->kind = CULPRIT_CRASHED_PASS;
    culprit->pass =
        printable_text(arena, quote + 1, strcspn(quote + 1, *quote == '"' ? "\"<\n" : "'\n"));
}

static bool blame_bisected_pass(const Bug *bug, Arena *arena, Culprit *culprit, Error *err) {
    BisectedPass found;
    if (!bisect_passes(bug, arena, NULL, 0, &found, err))
        return false;
    if (found.name)
        *culprit = (Culprit){CULPRIT_BISECTED_PASS, culprit->stage, found.name, found.number};
    else if (found.number == 0)
        culprit->kind = CULPRIT_REQUIRED_PASS;
    return true;
}

static bool try_levels(const Bug *bug, Arena *arena, Culprit *culprit, Error *err) {
    const Target *tested = judge_target(bug->judge);
    culprit->kind = CULPRIT_LEVELS;
    Target target = *tested;
    for (target.level = 0; target.level < LEVEL_COUNT; target.level++) {
        Stage stage = ptxas_stage(arena, &bug_stage(bug)->compiler, &target);
        Probe probe = {bug->judgement.verdict};
        if (target.level != tested->level && !bug_probe(bug, arena, &stage, &probe, err))
            return false;
        culprit->levels[target.level] = probe.verdict;
        if (bug_presence(bug, probe.verdict) == BUG_PRESENT)
            culprit->buggy_levels |= 1U << target.level;
    }
    return true;
}

static bool find_culprit(const Bug *bug, Arena *arena, bool in_full, Culprit *culprit, Error *err) {
    const Stage *stage = bug_stage(bug);
    Verdict verdict = bug->judgement.verdict;
    *culprit = (Culprit){CULPRIT_STAGE, stage ? stage->compiler.kind->name : NULL};
    /* Each probe of a compiler that hangs would take its whole time limit. */
    if (!stage || verdict == VERDICT_COMPILER_HANG)
        return true;
    if (stage->compiler.kind == &ptxas_kind)
        return try_levels(bug, arena, culprit, err);
    if (!stage_is_llvm(stage))
        return true;
    if (verdict != VERDICT_COMPILER_CRASH)
        return stage->compiler.kind == &llc_kind ? llc_find_pass(bug, arena, in_full, culprit, err)
                                                 : blame_bisected_pass(bug, arena, culprit, err);
    name_crashed_pass(bug, arena, culprit);
    /* The verifier only finds what an earlier pass broke. */
    bool is_verifier = culprit->pass && string_equal(culprit->pass, "verify");
    return !is_verifier || blame_bisected_pass(bug, arena, culprit, err);
}

bool culprit_of_bug(const Bug *bug, Arena *arena, Culprit *culprit, Error *err) {
    return find_culprit(bug, arena, true, culprit, err);
}

bool culprit_find(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                  Culprit *culprit, Error *err) {
    *culprit = (Culprit){CULPRIT_STAGE, judgement->stage};
    if (!judgement->stage || judgement->verdict == VERDICT_COMPILER_HANG)
        return true;
    Arena scratch = {0};
    Bug bug;
    bool ok = bug_open(judge, &scratch, kernel, judgement, &bug, err) &&
              find_culprit(&bug, &scratch, false, culprit, err);
    const char **texts[] = {&culprit->pass, &culprit->exposing_pass, &culprit->complaint,
                            &culprit->before, &culprit->after};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? arena_string(arena, *texts[i]) : NULL;
    arena_free(&scratch);
    return ok;
}

const char *culprit_levels(Arena *arena, const Culprit *culprit) {
    Text names = {0};
    for (unsigned level = 0; level < LEVEL_COUNT; level++)
        if (culprit->buggy_levels >> level & 1)
            text_printf(&names, "%sO%u", names.size ? " " : "", level);
    return text_finish(&names, arena).data;
}

const char *culprit_name(Arena *arena, const Culprit *culprit) {
    if (culprit->kind == CULPRIT_STAGE)
        return culprit->stage ? culprit->stage : "unknown";
    const char *pass = culprit->pass ? culprit->pass : "no optional pass";
    return arena_printf(arena, "%s: %s", culprit->stage,
                        culprit->kind == CULPRIT_LEVELS ? culprit_levels(arena, culprit) : pass);
}
