#include "reducer/reduce.h"

#include <assert.h>

#include "core/base/stop.h"
#include "core/kernel_file/load.h"
#include "core/ptx/ptx.h"
#include "reducer/names.h"
#include "reducer/round.h"

typedef struct Reducer {
    Arena *arena;
    Interestingness criteria;
    EditHistory history;
    LIST(Reduction) generations; /* each kernel that was once the smallest */
    Kernel current;              /* the last of them, under its old names */
    Judgement judgement;
    uint32_t last_id, rounds, candidates;
    bool keeps_dead_code;
} Reducer;

/* Starting nvdisasm costs as much as compiling 3,000 instructions, a front end nearly so, and LLVM
 * as 400. */
static RoundBudget budget_for(const Interestingness *criteria) {
    const Judge *judge = criteria->options->judge;
    if (!judge || criteria->verdict == VERDICT_COMPILER_HANG)
        return (RoundBudget){UINT64_MAX, 0, judge ? 1 : 4};
    /* As much as four whole kernels, which are compiled one by one. */
    if (criteria->verdict == VERDICT_COMPILER_CRASH)
        return (RoundBudget){4 * ((uint64_t)criteria->instructions + COST_OF_A_KERNEL), 0, 32};
    if (criteria->verdict == VERDICT_HANG)
        return (RoundBudget){3000, 400, 24};
    if (judge_target(judge)->as_cxx)
        return (RoundBudget){6000, 2500, 200};
    if (target_language(judge_target(judge)) == &ptx_language)
        return (RoundBudget){6000, 2000, 200};
    return (RoundBudget){2500, 200, 200};
}

Bytes reduction_text(Arena *arena, const ReduceOptions *options, const Kernel *kernel) {
    PrintOptions print = options->judge ? judge_print_options(options->judge) : (PrintOptions){0};
    Text text = {0};
    kernel_print(kernel, 0, options->target, &print, &text);
    return text_finish(&text, arena);
}

static void adopt(Reducer *reducer, const Kernel *kernel, const Judgement *judgement) {
    Arena *arena = reducer->arena;
    Kernel shown = {kernel->module, {kernel->launches.items + judgement->launch, 1, 1}};
    reducer->current = kernel_copy(arena, &shown);
    reducer->judgement = judgement_keep(arena, judgement);
    reducer->judgement.launch = 0;
    module_number_instrs(reducer->current.module, &reducer->last_id);
    reducer->history.generation++;
    interestingness_tighten(&reducer->criteria, &reducer->current, judgement);
}

static void remember(Reducer *reducer, const ReduceState *state) {
    Reduction best = {kernel_copy(reducer->arena, &reducer->current),
                      .judgement = reducer->judgement,
                      .is_vetted = reducer->criteria.vetting == VETTING_FULL};
    /* A test command may look for a name. */
    if (reducer->criteria.options->judge)
        kernel_tidy_names(&best.kernel, &state->accesses);
    best.text = reduction_text(reducer->arena, reducer->criteria.options, &best.kernel);
    if (!best.is_vetted)
        best.text =
            bytes_of_string(arena_printf(reducer->arena, "%s%s %s\n", best.text.data,
                                         best.kernel.module->language->comment, UNVETTED_NOTE));
    LIST_PUSH(reducer->arena, &reducer->generations, best);
}

static Reduction result_of(const Reducer *reducer, uint32_t generation) {
    Reduction result = reducer->generations.items[generation];
    result.rounds = reducer->rounds;
    result.candidates = reducer->candidates;
    return result;
}

static bool dce_has_failed(const Round *round, const bool *interesting) {
    LIST_EACH(candidate, &round->candidates) {
        if (pass_of(candidate->edits.items) == &dce_pass)
            return candidate->kernel == NO_INDEX || !interesting[candidate->kernel];
    }
    return false;
}

/* Only a replay finds that PTX permits a result. On hardware that costs a process, so a batch
 * goes without, and candidates get theirs as they come up to win. */
static bool grade_winner(const Interestingness *criteria, Arena *arena, const Round *round,
                         Judgement *judgements, bool *interesting, Error *err) {
    if (criteria->evidence != EVIDENCE_HARDWARE || criteria->verdict != VERDICT_MISCOMPILE)
        return true;
    for (const Candidate *winner; (winner = round_winner(round, interesting));) {
        uint32_t i = winner->kernel;
        if (round->kernels.items[i].module->language != &ptx_language)
            break;
        if (!interestingness_test(criteria, arena, &round->kernels.items[i], 1, true,
                                  &judgements[i], &interesting[i], err))
            return false;
        if (interesting[i])
            break;
    }
    return true;
}

static bool run_round(Reducer *reducer, const ReduceState *state, Arena *arena, bool *is_over,
                      Error *err) {
    CandidateBuilder builder = {state, &reducer->criteria, reducer->keeps_dead_code};
    RoundBudget budget = budget_for(&reducer->criteria);
    Round round = round_plan(arena, &builder, &reducer->history, &budget);
    if (stop_requested())
        return FAIL(err, "interrupted");
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, round.kernels.count);
    bool *interesting = ARENA_ARRAY(arena, bool, round.kernels.count);
    if (!interestingness_test(&reducer->criteria, arena, round.kernels.items, round.kernels.count,
                              false, judgements, interesting, err) ||
        !grade_winner(&reducer->criteria, arena, &round, judgements, interesting, err))
        return false;
    reducer->rounds += round.kernels.count > 0;
    uint32_t most_rounds = reducer->criteria.options->most_rounds;
    *is_over = !round.candidates.count || (most_rounds && reducer->rounds >= most_rounds);
    reducer->candidates += round.kernels.count;
    const Candidate *winner = round_record(&round, interesting, &reducer->history);
    bool is_remade = winner && pass_of(winner->edits.items)->kind == PASS_ALONE;
    bool needs_dead_code =
        !winner && !reducer->keeps_dead_code && dce_has_failed(&round, interesting);
    if (is_remade || needs_dead_code) {
        reducer->keeps_dead_code = needs_dead_code;
        history_forget_failures(&reducer->history);
    }
    assert(!winner || size_compare(&winner->size, &state->size) < 0);
    if (winner)
        adopt(reducer, &round.kernels.items[winner->kernel], &judgements[winner->kernel]);
    return true;
}

static bool report_progress(const Reducer *reducer, bool has_shrunk, Error *err) {
    const ReduceOptions *options = reducer->criteria.options;
    Reduction so_far = result_of(reducer, reducer->generations.count - 1);
    return !options->progress || options->progress(options->context, &so_far, has_shrunk, err);
}

/* Runs rounds until the kernel shrinks, or nothing is left to try. */
static bool run_generation(Reducer *reducer, bool *is_over, Error *err) {
    Arena lasting = {0};
    ReduceState state = reduce_state_analyse(&lasting, &reducer->current, &reducer->judgement,
                                             reducer->criteria.max_steps);
    uint32_t generation = reducer->history.generation;
    remember(reducer, &state);
    bool ok = report_progress(reducer, true, err);
    while (ok && !*is_over && generation == reducer->history.generation) {
        Arena scratch = {0};
        ok = run_round(reducer, &state, &scratch, is_over, err) &&
             (*is_over || generation != reducer->history.generation ||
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
        /* A build without LLVM reads no IR, but PTX must always read back. */
        result->is_confirmed = false;
        return true;
    }
    Judgement judgement;
    if (!interestingness_test(&reducer->criteria, arena, &kernel, 1, true, &judgement,
                              &result->is_confirmed, err))
        return false;
    if (result->is_confirmed)
        result->judgement = judgement;
    return true;
}

/* A kernel's code can differ in a batch, and a hang under quick limits may be none. So if the
 * smallest does not stand alone, the answer is the last that does, found by bisection. */
static bool choose_result(Reducer *reducer, Reduction *result, Error *err) {
    uint32_t low = 0, high = reducer->generations.count;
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
    assert((options->judge != NULL) != (options->command != NULL));
    Reducer reducer = {arena};
    Judgement first = judgement ? *judgement : (Judgement){VERDICT_MISCOMPILE};
    Module retargeted = *kernel->module;
    if (options->judge)
        retargeted.arch = judge_target(options->judge)->arch;
    Kernel start = {&retargeted, {kernel->launches.items + first.launch, 1, 1}};
    first.launch = 0;
    *result = (Reduction){0};
    if (!interestingness_init(arena, options, &start, &first, &reducer.criteria, err))
        return false;
    adopt(&reducer, &start, &first);
    bool ok = true;
    for (bool is_over = false; ok && reducer.generations.count < reducer.history.generation;)
        ok = run_generation(&reducer, &is_over, err);
    *result = result_of(&reducer, reducer.generations.count - 1);
    ok = ok && choose_result(&reducer, result, err);
    arena_free(&reducer.history.arena);
    return ok;
}
