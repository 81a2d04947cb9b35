#include "reducer/reduce_text.h"

#include <string.h>

#include "core/base/stop.h"
#include "core/ir/reader/bitcode.h"
#include "core/kernel_file/load.h"
#include "reducer/interestingness.h"
#include "reducer/text_edits.h"

/* What ReduceOptions.most_rounds counts as one. */
enum { CANDIDATES_IN_A_ROUND = 8 };

typedef struct TextReducer {
    Arena *arena;
    const ReduceOptions *options;
    Interestingness criteria;
    const char *launch_line;
    Lines lines;
    Reduction *result;
    bool has_shrunk;
} TextReducer;

static Bytes file_of(const TextReducer *reducer, Arena *arena, const Lines *lines) {
    Text text = {0};
    text_append(&text, reducer->launch_line);
    LIST_EACH(line, lines) {
        text_printf(&text, "%s\n", *line);
    }
    return text_finish(&text, arena);
}

/* False unless the compiler would get this very text, and not, say, a kernel built around it. */
static bool read_file(const TextReducer *reducer, Arena *arena, Bytes text, Kernel *kernel) {
    KernelFile file;
    Error unreadable;
    if (!kernel_file_parse(arena, "a candidate", text, &file, &unreadable))
        return false;
    *kernel = (Kernel){file.kernel.module, reducer->result->kernel.launches, file.kernel.original};
    return kernel->module->language == reducer->result->kernel.module->language &&
           string_equal(kernel->original.data, text.data) &&
           module_find_kernel(kernel->module, kernel->launches.items->kernel, &unreadable) !=
               NO_INDEX;
}

static bool adopt(TextReducer *reducer, const Kernel *kernel, const Judgement *judgement,
                  Error *err) {
    Arena *arena = reducer->arena;
    Reduction *result = reducer->result;
    const ReduceOptions *options = reducer->options;
    result->kernel = kernel_copy(arena, kernel);
    result->judgement = judgement_keep(arena, judgement);
    result->text = result->kernel.original;
    reducer->lines = lines_of_text(arena, result->text.data + strlen(reducer->launch_line));
    reducer->has_shrunk = true;
    interestingness_tighten(&reducer->criteria, &result->kernel, judgement);
    result->is_vetted = reducer->criteria.vetting == VETTING_FULL;
    if (!result->is_vetted)
        result->text =
            bytes_of_string(arena_printf(arena, "%s%s %s\n", result->text.data,
                                         kernel->module->language->comment, UNVETTED_NOTE));
    return !options->progress || options->progress(options->context, result, true, err);
}

static bool is_over(const TextReducer *reducer) {
    return reduction_is_at_limit(reducer->options,
                                 reducer->result->candidates / CANDIDATES_IN_A_ROUND);
}

static bool try_lines(TextReducer *reducer, Arena *scratch, const Lines *lines, bool *is_kept,
                      Error *err) {
    Kernel kernel;
    Judgement judgement;
    *is_kept = false;
    if (stop_requested())
        return FAIL(err, "interrupted");
    if (is_over(reducer) ||
        !read_file(reducer, scratch, file_of(reducer, scratch, lines), &kernel) ||
        !interestingness_admits(&reducer->criteria, &kernel))
        return true;
    reducer->result->candidates++;
    return interestingness_confirm(&reducer->criteria, scratch, &kernel, &judgement, is_kept,
                                   err) &&
           (!*is_kept || adopt(reducer, &kernel, &judgement, err));
}

/* From the end, so that a value's uses go before it does. */
static bool drop_runs(TextReducer *reducer, uint32_t length, Error *err) {
    bool ok = true, is_kept;
    for (uint32_t end = reducer->lines.count; ok && end; end -= MIN_OF(end, length)) {
        Arena scratch = {0};
        Lines rest = lines_without(&scratch, &reducer->lines, end - MIN_OF(end, length), end);
        ok = rest.count == reducer->lines.count ||
             try_lines(reducer, &scratch, &rest, &is_kept, err);
        arena_free(&scratch);
    }
    return ok;
}

static bool apply_everywhere(TextReducer *reducer, TextEdit *edit, Error *err) {
    bool ok = true;
    for (uint32_t at = reducer->lines.count; ok && at-- > 0;) {
        bool exists = true, is_kept = false;
        for (uint32_t nth = 0; ok && exists && at < reducer->lines.count; nth += !is_kept) {
            Arena scratch = {0};
            Lines edited;
            uint32_t before = reducer->lines.count;
            exists = edit(&scratch, &reducer->lines, at, nth, &edited);
            ok = !exists || try_lines(reducer, &scratch, &edited, &is_kept, err);
            exists &= reducer->lines.count == before;
            arena_free(&scratch);
        }
    }
    return ok;
}

/* Words are many, so they wait until no line can go. */
static bool run_round(TextReducer *reducer, Error *err) {
    reducer->has_shrunk = false;
    reducer->result->rounds++;
    bool ok = apply_everywhere(reducer, text_drop_braces, err);
    for (uint32_t length = reducer->lines.count / 2; ok && length; length /= 2)
        ok = drop_runs(reducer, length, err);
    return ok && apply_everywhere(reducer, text_bypass_value, err) &&
           (reducer->has_shrunk || apply_everywhere(reducer, text_drop_word, err));
}

/* Leaves out the blank lines, and the lines of comment that hold `word`. */
static Lines without_comments(Arena *arena, const Lines *lines, const char *comment,
                              const char *word) {
    Lines rest = {0};
    LIST_EACH(line, lines) {
        const char *start = *line + strspn(*line, " \t\r");
        if (*start && !(string_starts_with(start, comment) && strstr(start, word)))
            LIST_PUSH(arena, &rest, *line);
    }
    return rest;
}

bool reduce_text(Arena *arena, ReduceTask *task, Error *err) {
    const Language *language = task->kernel.module->language;
    Judgement judgement = task->options.judge ? task->judgement : (Judgement){VERDICT_MISCOMPILE};
    Kernel kernel = {task->kernel.module, {task->kernel.launches.items + judgement.launch, 1, 1}};
    judgement.launch = 0;
    const char *printed = reduction_text(arena, &task->options, &kernel).data;
    TextReducer reducer = {arena, &task->options, .result = &task->result,
                           .launch_line =
                               arena_substring(arena, printed, strcspn(printed, "\n") + 1)};
    Bytes text =
        language == &ir_language ? ir_text_of(arena, task->kernel.original) : task->kernel.original;
    Lines all = lines_of_text(arena, text.data);
    all = without_comments(arena, &all, language->comment, "lanesmith:");
    Lines code = without_comments(arena, &all, language->comment, "");
    kernel.original = file_of(&reducer, arena, &all);
    task->result = (Reduction){0};
    bool is_kept;
    bool ok =
        interestingness_init(arena, &task->options, &kernel, &judgement, &reducer.criteria, err) &&
        adopt(&reducer, &kernel, &judgement, err) &&
        try_lines(&reducer, arena, &code, &is_kept, err);
    while (ok && reducer.has_shrunk && !is_over(&reducer))
        ok = run_round(&reducer, err);
    ok = ok && interestingness_confirm(&reducer.criteria, arena, &task->result.kernel, &judgement,
                                       &task->result.is_confirmed, err);
    if (task->result.is_confirmed)
        task->result.judgement = judgement;
    return ok;
}
