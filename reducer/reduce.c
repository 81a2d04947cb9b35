#include "reducer/reduce.h"

#include "core/base/stop.h"
#include "core/kernel_file/load.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/outputs.h"
#include "reducer/names.h"
#include "reducer/round.h"

typedef struct Reducer {
    Arena *arena;
    Goal goal;
    Ledger ledger;
    LIST(Reduction) history; /* each kernel that was once the smallest */
    Kernel current;          /* the last of them, under its old names */
    Judgement judgement;
    uint32_t last_line, rounds, candidates;
    bool keeps_dead_code;
} Reducer;

/* Starting nvdisasm costs as much as compiling 3,000 instructions, and starting LLVM as 400. */
static Pace pace_for(const Goal *goal) {
    const Judge *judge = goal->options->judge;
    if (!judge || goal->verdict == VERDICT_COMPILER_HANG)
        return (Pace){UINT64_MAX, 0, judge ? 1 : 4};
    /* As much as four whole kernels, which are compiled one by one. */
    if (goal->verdict == VERDICT_COMPILER_CRASH)
        return (Pace){4 * ((uint64_t)goal->instructions + COST_OF_A_KERNEL), 0, 32};
    if (goal->verdict == VERDICT_HANG)
        return (Pace){3000, 400, 24};
    if (judge_target(judge)->kind->language == &ptx_language)
        return (Pace){6000, 2000, 200};
    return (Pace){2500, 200, 200};
}

Bytes reduction_text(Arena *arena, const ReduceOptions *options, const Kernel *kernel) {
    PrintOptions print = options->judge ? judge_print_options(options->judge) : (PrintOptions){0};
    Text text = {0};
    kernel_print(kernel, 0, options->target, &print, &text);
    return text_finish(&text, arena);
}

static Judgement keep_judgement(Arena *arena, const Judgement *judgement) {
    Judgement kept = *judgement;
    kept.launch = 0;
    kept.detail = judgement->detail ? arena_string(arena, judgement->detail) : NULL;
    kept.caveat = judgement->caveat ? arena_string(arena, judgement->caveat) : NULL;
    kept.control = judgement->control ? arena_string(arena, judgement->control) : NULL;
    kept.expected = outcome_keep(arena, &judgement->expected);
    kept.actual = outcome_keep(arena, &judgement->actual);
    return kept;
}

static void adopt(Reducer *reducer, const Kernel *kernel, const Judgement *judgement) {
    Arena *arena = reducer->arena;
    Kernel shown = {kernel->module, {kernel->launches.items + judgement->launch, 1, 1}};
    reducer->current = kernel_copy(arena, &shown);
    reducer->judgement = keep_judgement(arena, judgement);
    number_lines(reducer->current.module, &reducer->last_line);
    reducer->ledger.generation++;
    goal_tighten(&reducer->goal, &reducer->current, judgement);
}

static void remember(Reducer *reducer, const ReduceState *subject) {
    Reduction best = {kernel_copy(reducer->arena, &reducer->current),
                      .judgement = reducer->judgement,
                      .is_vetted = reducer->goal.vetting == VETTING_FULL};
    /* A test command may look for a name. */
    if (reducer->goal.options->judge)
        kernel_tidy_names(&best.kernel, &subject->accesses);
    best.text = reduction_text(reducer->arena, reducer->goal.options, &best.kernel);
    if (!best.is_vetted)
        best.text =
            bytes_of_string(arena_printf(reducer->arena, "%s%s %s\n", best.text.data,
                                         best.kernel.module->language->comment, UNVETTED_NOTE));
    LIST_PUSH(reducer->arena, &reducer->history, best);
}

static Reduction result_of(const Reducer *reducer, uint32_t generation) {
    Reduction result = reducer->history.items[generation];
    result.rounds = reducer->rounds;
    result.candidates = reducer->candidates;
    return result;
}

static bool sweep_has_failed(const Round *round, const bool *met) {
    LIST_EACH(candidate, &round->candidates) {
        if (pass_of(candidate->edits.items) == &dce_pass)
            return candidate->kernel == NO_INDEX || !met[candidate->kernel];
    }
    return false;
}

/* Only a replay finds that PTX permits a result. On hardware that costs a process, so a batch
 * goes without, and candidates get theirs as they come up to win. */
static bool grade_winner(const Goal *goal, Arena *arena, const Round *round, Judgement *judgements,
                         bool *met, Error *err) {
    if (goal->evidence != EVIDENCE_HARDWARE || goal->verdict != VERDICT_MISCOMPILE)
        return true;
    for (const Candidate *winner; (winner = round_winner(round, met));) {
        uint32_t i = winner->kernel;
        if (round->kernels.items[i].module->language != &ptx_language)
            break;
        if (!goal_test(goal, arena, &round->kernels.items[i], 1, true, &judgements[i], &met[i],
                       err))
            return false;
        if (met[i])
            break;
    }
    return true;
}

static bool play_round(Reducer *reducer, const ReduceState *subject, Arena *arena, bool *is_over,
                       Error *err) {
    Drafter drafter = {subject, &reducer->goal, reducer->keeps_dead_code};
    Pace pace = pace_for(&reducer->goal);
    Round round = round_plan(arena, &drafter, &reducer->ledger, &pace);
    if (stop_requested())
        return FAIL(err, "interrupted");
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, round.kernels.count);
    bool *met = ARENA_ARRAY(arena, bool, round.kernels.count);
    if (!goal_test(&reducer->goal, arena, round.kernels.items, round.kernels.count, false,
                   judgements, met, err) ||
        !grade_winner(&reducer->goal, arena, &round, judgements, met, err))
        return false;
    reducer->rounds += round.kernels.count > 0;
    uint32_t most_rounds = reducer->goal.options->most_rounds;
    *is_over = !round.candidates.count || (most_rounds && reducer->rounds >= most_rounds);
    reducer->candidates += round.kernels.count;
    const Candidate *winner = round_settle(&round, met, &reducer->ledger);
    bool is_remade = winner && pass_of(winner->edits.items)->kind == PASS_ALONE;
    bool needs_dead_code = !winner && !reducer->keeps_dead_code && sweep_has_failed(&round, met);
    if (is_remade || needs_dead_code) {
        reducer->keeps_dead_code = needs_dead_code;
        ledger_forget_failures(&reducer->ledger);
    }
    if (winner)
        adopt(reducer, &round.kernels.items[winner->kernel], &judgements[winner->kernel]);
    return true;
}

static bool report_progress(const Reducer *reducer, bool has_shrunk, Error *err) {
    const ReduceOptions *options = reducer->goal.options;
    Reduction so_far = result_of(reducer, reducer->history.count - 1);
    return !options->progress || options->progress(options->context, &so_far, has_shrunk, err);
}

/* Plays rounds until the kernel shrinks, or nothing is left to try. */
static bool play_generation(Reducer *reducer, bool *is_over, Error *err) {
    Arena lasting = {0};
    ReduceState subject = reduce_state_analyse(&lasting, &reducer->current, &reducer->judgement,
                                               reducer->goal.max_steps);
    uint32_t generation = reducer->ledger.generation;
    remember(reducer, &subject);
    bool ok = report_progress(reducer, true, err);
    while (ok && !*is_over && generation == reducer->ledger.generation) {
        Arena scratch = {0};
        ok = play_round(reducer, &subject, &scratch, is_over, err) &&
             (*is_over || generation != reducer->ledger.generation ||
              report_progress(reducer, false, err));
        arena_free(&scratch);
    }
    arena_free(&lasting);
    return ok;
}

static bool confirm(Reducer *reducer, Reduction *result, Error *err) {
    Arena *arena = reducer->arena;
    KernelFile file;
    Error unreadable;
    Kernel kernel = result->kernel;
    if (kernel_file_parse(arena, "the reduced kernel", result->text, &file, &unreadable)) {
        kernel.module = file.kernel.module;
        kernel.original = file.kernel.original;
    } else if (kernel.module->language == &ptx_language) {
        /* Only IR has an excuse: a build without LLVM reads none. */
        result->is_confirmed = false;
        return true;
    }
    Judgement judgement;
    if (!goal_test(&reducer->goal, arena, &kernel, 1, true, &judgement, &result->is_confirmed, err))
        return false;
    if (result->is_confirmed)
        result->judgement = judgement;
    return true;
}

/* A kernel's code can differ in a batch, and a hang in haste may be none. So if the smallest does
 * not stand alone, the answer is the last that does, found by bisection. */
static bool choose_result(Reducer *reducer, Reduction *result, Error *err) {
    uint32_t low = 0, high = reducer->history.count;
    *result = result_of(reducer, high - 1);
    for (uint32_t tried = high - 1; low < high; tried = low + (high - low) / 2) {
        Reduction attempt = result_of(reducer, tried);
        if (!confirm(reducer, &attempt, err))
            return false;
        if (attempt.is_confirmed || !result->is_confirmed)
            *result = attempt;
        if (attempt.is_confirmed)
            low = tried + 1;
        else
            high = tried;
    }
    return true;
}

bool reduce_kernel(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                   const ReduceOptions *options, Reduction *result, Error *err) {
    Reducer reducer = {arena};
    Judgement first = judgement ? *judgement : (Judgement){VERDICT_MISCOMPILE};
    Module retargeted = *kernel->module;
    if (options->judge)
        retargeted.arch = judge_target(options->judge)->arch;
    Kernel start = {&retargeted, {kernel->launches.items + first.launch, 1, 1}};
    first.launch = 0;
    *result = (Reduction){0};
    if (!goal_set(arena, options, &start, &first, &reducer.goal, err))
        return false;
    adopt(&reducer, &start, &first);
    bool ok = true;
    for (bool is_over = false; ok && reducer.history.count < reducer.ledger.generation;)
        ok = play_generation(&reducer, &is_over, err);
    *result = result_of(&reducer, reducer.history.count - 1);
    ok = ok && choose_result(&reducer, result, err);
    arena_free(&reducer.ledger.arena);
    return ok;
}
