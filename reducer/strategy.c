/* What is done around the reduction of a parsed program, for text that lanesmith did not print. */
#include <string.h>

#include "core/ir/reader/bitcode.h"
#include "core/ir/table.h"
#include "reducer/interestingness.h"
#include "reducer/names.h"
#include "reducer/reduce_text.h"
#include "reducer/size.h"
#include "runners/compilers/llvm.h"

/* Up to this, trying every edit in vain costs little more than a compilation alone. */
enum { MOST_UNCHECKED_INSTRUCTIONS = 40, OPT_SECONDS = 60 };

/* The task's kernel as its reduction starts: with one launch, and without its text. */
static Kernel parsed_kernel(const ReduceTask *task) {
    return (Kernel){task->kernel.module,
                    {task->kernel.launches.items + task->judgement.launch, 1, 1}};
}

static const char *skip_comments(const char *text, const char *comment) {
    for (text += strspn(text, "\n"); string_starts_with(text, comment); text += strspn(text, "\n"))
        text += strcspn(text, "\n");
    return text;
}

static bool has_foreign_text(const ReduceTask *task) {
    const Judge *judge = task->options.judge;
    if (!task->kernel.original.size || (judge && judge_target(judge)->as_cxx))
        return false;
    Text printed = {0};
    PrintOptions options = judge ? judge_print_options(judge) : (PrintOptions){0};
    task->kernel.module->language->print(task->kernel.module, &options, &printed);
    const char *text = task->kernel.original.data,
               *comment = task->kernel.module->language->comment;
    text = skip_comments(text, comment);
    bool is_foreign = !string_starts_with(text, text_string(&printed)) ||
                      *skip_comments(text + printed.size, comment);
    text_free(&printed);
    return is_foreign;
}

/* Whether lanesmith's own print of the kernel is interesting. */
static bool print_shows_bug(const ReduceTask *task, bool *shows, Error *err) {
    const ReduceOptions *options = &task->options;
    Arena scratch = {0};
    Kernel parsed = parsed_kernel(task), kernel = kernel_copy(&scratch, &parsed);
    Judgement judgement = task->judgement;
    Interestingness criteria = {options};
    if (options->judge)
        kernel_tidy_names(&kernel, &(AccessLog){0});
    bool ok = (!options->judge ||
               interestingness_init(&scratch, options, &kernel, &judgement, &criteria, err)) &&
              interestingness_confirm(&criteria, &scratch, &kernel, &judgement, shows, err);
    arena_free(&scratch);
    return ok;
}

/* Reduces `start` as a program, and takes the result if that is confirmed and no larger. */
static bool try_from(Arena *arena, ReduceTask *task, ReduceTask start, Error *err) {
    start.options.progress = NULL;
    if (!reduce_programs(arena, &start, 1, err))
        return false;
    Reduction *best = &task->result;
    uint32_t rounds = best->rounds + start.result.rounds;
    uint32_t candidates = best->candidates + start.result.candidates;
    Size size = size_of_kernel(&start.result.kernel), best_size = size_of_kernel(&best->kernel);
    if (start.result.is_confirmed && size_compare(&size, &best_size) <= 0)
        *best = start.result;
    best->rounds = rounds;
    best->candidates = candidates;
    return true;
}

/* What hid the bug may go with the rest of the text. */
static bool reduce_from_text(Arena *arena, ReduceTask *task, Error *err) {
    if (!reduce_text(arena, task, err))
        return false;
    bool shows;
    ReduceTask start = {task->result.kernel, task->result.judgement, task->options};
    return print_shows_bug(&start, &shows, err) && (!shows || try_from(arena, task, start, err));
}

static bool has_alloca(const Module *module) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (module->language == &ir_language && ir_op_of(instr)->action == IR_DO_ALLOCA)
                    return true;
            }
        }
    }
    return false;
}

/* No edit unrolls a loop over an array, but opt does. If it is innocent, its output is a start. */
static bool reduce_from_optimised(Arena *arena, ReduceTask *task, Error *err) {
    Judge *judge = task->options.judge;
    const Reduction *so_far = &task->result;
    if (!judge || !has_alloca(task->kernel.module) || !so_far->judgement.stage ||
        string_equal(so_far->judgement.stage, opt_kind.name))
        return true;
    Pipeline pipeline;
    Build build;
    if (!judge_pipeline(judge, arena, &ir_language, &pipeline, err))
        return false;
    if (pipeline.stages[0].compiler.kind != &opt_kind)
        return true;
    pipeline_fit(arena, &pipeline, so_far->kernel.module);
    pipeline.count = 1;
    if (!pipeline_build(arena, &pipeline, judge_source(judge, arena, &so_far->kernel), OPT_SECONDS,
                        &build, err))
        return false;
    Error unreadable;
    Source source = {"opt's output", build.outputs[0], &judge_target(judge)->arch};
    ReduceTask start = {.kernel.launches = so_far->kernel.launches, .options = task->options};
    if (build.status != BUILD_OK || !(start.kernel.module = ir_read(arena, &source, &unreadable)))
        return true;
    Interestingness criteria;
    Judgement known = so_far->judgement;
    bool shows = false;
    return interestingness_init(arena, &task->options, &so_far->kernel, &known, &criteria, err) &&
           (!interestingness_admits(&criteria, &start.kernel) ||
            interestingness_confirm(&criteria, arena, &start.kernel, &start.judgement, &shows,
                                    err)) &&
           (!shows || try_from(arena, task, start, err));
}

bool reduce_kernels(Arena *arena, ReduceTask *tasks, uint32_t count, Error *err) {
    bool *is_foreign = ARENA_ARRAY(arena, bool, count);
    LIST(ReduceTask) parsed = {0};
    IndexList origins = {0};
    for (uint32_t i = 0; i < count; i++)
        tasks[i].result = (Reduction){0};
    for (uint32_t i = 0; i < count; i++) {
        is_foreign[i] = has_foreign_text(&tasks[i]);
        bool shows = true,
             is_cheap = tasks[i].options.judge &&
                        module_instr_count(tasks[i].kernel.module) <= MOST_UNCHECKED_INSTRUCTIONS;
        if (is_foreign[i] && !is_cheap && !print_shows_bug(&tasks[i], &shows, err))
            return false;
        if (shows) {
            LIST_PUSH(arena, &parsed, tasks[i]);
            LIST_PUSH(arena, &origins, i);
        }
    }
    bool ok = reduce_programs(arena, parsed.items, parsed.count, err);
    for (uint32_t i = 0; i < parsed.count; i++)
        tasks[origins.items[i]].result = parsed.items[i].result;
    for (uint32_t i = 0; ok && i < count; i++)
        if (is_foreign[i])
            ok = tasks[i].result.is_confirmed ? reduce_from_optimised(arena, &tasks[i], err)
                                              : reduce_from_text(arena, &tasks[i], err);
    return ok;
}
