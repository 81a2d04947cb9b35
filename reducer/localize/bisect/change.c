#include "reducer/localize/bisect/change.h"

#include <stdlib.h>
#include <string.h>

#include "reducer/localize/bisect/bisect.h"
#include "reducer/localize/bisect/dumps.h"
#include "runners/compilers/llvm.h"

#define DAG_COUNTER "dagcombine"

enum { CONTEXT_LINES = 3 };

static const struct {
    const char *pass, *counter;
} counters[] = {
    {"instcombine", "instcombine-visit"},
    {"early-cse", "early-cse"},
    {"dse", "dse-memoryssa"},
    {"constraint-elimination", "conds-eliminated"},
    {"div-rem-pairs", "div-rem-pairs-transform"},
    {"slp-vectorizer", "slp-vectorized"},
    {"slsr", "slsr-counter"},
    {"machine-cp", "machine-cp-fwd"},
};

static bool is_opt(const Bug *bug) {
    return bug_stage(bug)->compiler.kind == &opt_kind;
}

static const char *counter_for(const Bug *bug, const Culprit *culprit) {
    if (!culprit->pass)
        return is_opt(bug) || judge_target(bug->judge)->gisel ? NULL : DAG_COUNTER;
    /* Its rewrites can be bisected only where that bisection ends with it. */
    if (culprit->after && (culprit->exposing_pass || !culprit->pass_number))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (string_equal(culprit->pass, counters[i].pass))
            return counters[i].counter;
    return string_ends_with(culprit->pass, "-isel") ? DAG_COUNTER : NULL;
}

static Stage stage_up_to(const Bug *bug, Arena *arena, uint32_t passes) {
    return stage_with(arena, bug_stage(bug), bisection_argument(arena, NULL, passes));
}

/* From a line such as "dagcombine    : {113,0-100000}"; 0 if there is none. */
static bool count_rewrites(const Bug *bug, Arena *arena, const char *counter, uint32_t passes,
                           uint32_t *count, Error *err) {
    Stage stage = stage_up_to(bug, arena, passes);
    LIST_PUSH(arena, &stage.arguments, bisection_argument(arena, counter, INT32_MAX));
    LIST_PUSH(arena, &stage.arguments, "-print-debug-counter");
    Probe probe;
    if (!bug_probe(bug, arena, &stage, &probe, err))
        return false;
    const char *line = strstr(probe.messages.data, arena_printf(arena, "\n%s ", counter));
    const char *brace = line ? strchr(line, '{') : NULL;
    *count = brace ? (uint32_t)strtoul(brace + 1, NULL, 10) : 0;
    return true;
}

static bool find_rewrite(const Bug *bug, Arena *arena, const Culprit *culprit, Change *change,
                         Error *err) {
    Bisection rewrites = {stage_up_to(bug, arena, culprit->pass_number), counter_for(bug, culprit)};
    if (!rewrites.counter)
        return true;
    /* Earlier runs of the pass are innocent. The DAG combiner runs even when it is skipped. */
    if (!string_equal(rewrites.counter, DAG_COUNTER) &&
        !count_rewrites(bug, arena, rewrites.counter, culprit->pass_number - 1, &rewrites.least,
                        err))
        return false;
    uint32_t steps;
    if (!count_rewrites(bug, arena, rewrites.counter, culprit->pass_number, &rewrites.most, err) ||
        !bisection_run(bug, &rewrites, &steps, err))
        return false;
    if (steps != NO_INDEX && steps > rewrites.least)
        *change = (Change){rewrites.counter, steps - 1};
    return true;
}

/* What the stage's code is around the culprit's run. */
static bool dump_pass(const Bug *bug, Arena *arena, const Culprit *culprit, Stage stage,
                      const char **before, const char **after, Error *err) {
    /* LLVM 19 logs a pass's description, which -print-after does not take. */
    if (strchr(culprit->pass, ' ')) {
        stage = stage_with(arena, &stage, "-print-after-all");
    } else {
        stage = stage_with(arena, &stage, arena_printf(arena, "-print-before=%s", culprit->pass));
        stage = stage_with(arena, &stage, arena_printf(arena, "-print-after=%s", culprit->pass));
    }
    Probe probe;
    if (!bug_probe(bug, arena, &stage, &probe, err))
        return false;
    const char *line = bisection_find_pass(arena, probe.messages, culprit->pass_number);
    DumpList dumps = dumps_read(arena, probe.messages);
    *before = *after = NULL;
    for (uint32_t i = 0; line && i < dumps.count; i++) {
        const Dump *dump = &dumps.items[i];
        *(dump->title < line ? before : after) = dump->code;
        if (dump->title > line)
            break;
    }
    return true;
}

/* A release build cannot print the DAG, so this is the MIR that is selected from it. */
static bool dump_selected(const Bug *bug, Arena *arena, Stage stage, const char **code,
                          Error *err) {
    stage = stage_with(arena, &stage, "-print-after=finalize-isel");
    Probe probe;
    if (!bug_probe(bug, arena, &stage, &probe, err))
        return false;
    Text functions = {0};
    DumpList dumps = dumps_read(arena, probe.messages);
    LIST_EACH(dump, &dumps) {
        text_append(&functions, dump->code ? dump->code : "");
    }
    *code = functions.size ? text_finish(&functions, arena).data : NULL;
    return true;
}

static bool code_left_by(const Bug *bug, Arena *arena, const Culprit *culprit, const Change *change,
                         Stage stage, const char **code, Error *err) {
    const char *unused;
    Probe probe;
    if (!is_opt(bug))
        return string_equal(change->counter, DAG_COUNTER)
                   ? dump_selected(bug, arena, stage, code, err)
                   : dump_pass(bug, arena, culprit, stage, &unused, code, err);
    stage = stage_with(arena, &stage, "-disable-verify");
    if (!bug_probe(bug, arena, &stage, &probe, err))
        return false;
    *code = probe.output.size ? probe.output.data : NULL;
    return true;
}

/* The stage, stopped just before the culprit or just after it. */
static Stage stage_at(const Bug *bug, Arena *arena, const Culprit *culprit, const Change *change,
                      bool after, const char **arguments) {
    uint32_t passes = culprit->pass_number - (!change->counter && !after);
    Stage stage = stage_up_to(bug, arena, passes);
    *arguments = bisection_argument(arena, NULL, passes);
    if (change->counter) {
        const char *limit = bisection_argument(arena, change->counter, change->rewrite + after);
        LIST_PUSH(arena, &stage.arguments, limit);
        *arguments = arena_printf(arena, "%s %s", *arguments, limit);
    }
    return stage;
}

bool change_find(const Bug *bug, Arena *arena, const Culprit *culprit, Change *change, Error *err) {
    *change = (Change){0};
    bool is_bisected = culprit->pass_number || culprit->kind == CULPRIT_REQUIRED_PASS ||
                       culprit->kind == CULPRIT_REPLACED_PASS;
    if (is_bisected && !find_rewrite(bug, arena, culprit, change, err))
        return false;
    if (!change->counter) {
        change->before = culprit->before;
        change->after = culprit->after;
    }
    if (!culprit->pass_number && !change->counter)
        return true;
    Stage right = stage_at(bug, arena, culprit, change, false, &change->right_arguments);
    Stage wrong = stage_at(bug, arena, culprit, change, true, &change->wrong_arguments);
    if (!is_opt(bug) && !change->counter)
        return culprit->kind != CULPRIT_BISECTED_PASS ||
               dump_pass(bug, arena, culprit, wrong, &change->before, &change->after, err);
    return code_left_by(bug, arena, culprit, change, right, &change->before, err) &&
           code_left_by(bug, arena, culprit, change, wrong, &change->after, err);
}

static StringList split_lines(Arena *arena, const char *text) {
    StringList lines = {0};
    for (char *rest = arena_string(arena, text); rest && *rest;)
        LIST_PUSH(arena, &lines, strsep(&rest, "\n"));
    return lines;
}

static const char *without_ends(Arena *arena, const StringList *lines, uint32_t head,
                                uint32_t tail) {
    head -= MIN_OF(head, CONTEXT_LINES);
    tail -= MIN_OF(tail, CONTEXT_LINES);
    Text text = {0};
    text_append(&text, head ? "...\n" : "");
    for (uint32_t i = head; i < lines->count - tail; i++)
        text_printf(&text, "%s\n", lines->items[i]);
    text_append(&text, tail ? "...\n" : "");
    return text_finish(&text, arena).data;
}

Change change_trim(Arena *arena, const Change *change) {
    Change trimmed = *change;
    if (!change->before || !change->after || string_equal(change->before, change->after))
        return trimmed;
    StringList before = split_lines(arena, change->before);
    StringList after = split_lines(arena, change->after);
    uint32_t shorter = MIN_OF(before.count, after.count), head = 0, tail = 0;
    while (head < shorter && string_equal(before.items[head], after.items[head]))
        head++;
    while (head + tail < shorter &&
           string_equal(before.items[before.count - 1 - tail], after.items[after.count - 1 - tail]))
        tail++;
    trimmed.before = without_ends(arena, &before, head, tail);
    trimmed.after = without_ends(arena, &after, head, tail);
    return trimmed;
}
