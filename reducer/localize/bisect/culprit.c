#include "reducer/localize/bisect/culprit.h"

#include <stdlib.h>
#include <string.h>

#include "reducer/localize/bisect/bisect.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/ptxas.h"

enum { PASS_NAME_LENGTH = 120 };

static const char *find_last(const char *text, const char *part) {
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, part)); at++)
        last = at;
    return last ? last + strlen(part) : NULL;
}

static const char *printable_name(Arena *arena, const char *name, size_t length) {
    char *copy = arena_substring(arena, name, MIN_OF(length, PASS_NAME_LENGTH));
    for (char *c = copy; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    return copy;
}

/* The innermost pass comes last. llc quotes it as 'Name', and opt as "name<parameters>". */
static void name_crashed_pass(const Bug *bug, Arena *arena, Culprit *culprit) {
    const char *quote = find_last(bug->build.messages.data, "Running pass ");
    if (!quote || (*quote != '\'' && *quote != '"'))
        return;
    culprit->kind = CULPRIT_CRASHED_PASS;
    culprit->pass =
        printable_name(arena, quote + 1, strcspn(quote + 1, *quote == '"' ? "\"<\n" : "'\n"));
}

/* From "BISECT: running pass (14) instcombine on kernel". */
static const char *name_in_line(Arena *arena, const char *line) {
    const char *name = strstr(line, ") ") + 2;
    size_t length = strcspn(name, "\n");
    const char *end = memmem(name, length, " on ", strlen(" on "));
    return printable_name(arena, name, end ? (size_t)(end - name) : length);
}

static bool bisect_passes(const Bug *bug, Arena *arena, Culprit *culprit, Error *err) {
    const Stage *stage = bug_stage(bug);
    Stage logged = stage_with(arena, stage, "-opt-bisect-limit=-1");
    Probe all;
    if (!bug_probe(bug, arena, &logged, &all, err))
        return false;
    const char *last = find_last(all.messages.data, "BISECT: running pass (");
    if (!last || bug_presence(bug, all.verdict) != BUG_PRESENT)
        return true;
    Bisection passes = {*stage, .most = (uint32_t)strtoul(last, NULL, 10)};
    uint32_t number;
    if (!bisection_run(bug, &passes, &number, err))
        return false;
    const char *line = bisection_find_pass(arena, all.messages, number);
    if (line)
        *culprit =
            (Culprit){CULPRIT_BISECTED_PASS, culprit->stage, name_in_line(arena, line), number};
    else if (number == 0)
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

bool culprit_of_bug(const Bug *bug, Arena *arena, Culprit *culprit, Error *err) {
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
        return bisect_passes(bug, arena, culprit, err);
    name_crashed_pass(bug, arena, culprit);
    /* The verifier only finds what an earlier pass broke. */
    bool is_verifier = culprit->pass && string_equal(culprit->pass, "verify");
    return !is_verifier || bisect_passes(bug, arena, culprit, err);
}

bool culprit_find(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                  Culprit *culprit, Error *err) {
    *culprit = (Culprit){CULPRIT_STAGE, judgement->stage};
    if (!judgement->stage || judgement->verdict == VERDICT_COMPILER_HANG)
        return true;
    Arena scratch = {0};
    Bug bug;
    bool ok = bug_open(judge, &scratch, kernel, judgement, &bug, err) &&
              culprit_of_bug(&bug, &scratch, culprit, err);
    if (culprit->pass)
        culprit->pass = arena_string(arena, culprit->pass);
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
