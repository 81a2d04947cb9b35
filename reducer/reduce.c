#include "reducer/reduce.h"

#include <assert.h>

#include "core/base/clock.h"
#include "core/base/stop.h"
#include "core/kernel_file/load.h"
#include "core/ptx/ptx.h"
#include "reducer/names.h"
#include "reducer/probe.h"
#include "reducer/round.h"
#include "reducer/suspicion.h"

typedef struct Reducer {
    Arena *arena;
    Interestingness criteria;
    EditHistory history;
    LIST(Reduction) generations; /* each kernel that was once the smallest */
    Kernel current;              /* the last of them, under its old names */
    Judgement judgement;
    Arena state_arena;
    ReduceState state; /* of `current` */
    Round round;
    uint32_t probes;
    const Kernel *probe; /* in place of this round's candidates; or NULL */
    IndexList accused;   /* by the probe */
    Reduction *result;
    bool is_over;
    uint32_t last_id, rounds, candidates;
    uint64_t compiled; /* the instructions of all candidates */
    bool keeps_dead_code;
    bool confirms_winners; /* each is judged alone, since a batch has misled it before */
} Reducer;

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

static bool dce_has_failed(const Round *round, const TestResult *results) {
    LIST_EACH(candidate, &round->candidates) {
        if (pass_of(candidate->edits.items) == &dce_pass)
            return candidate->kernel == NO_INDEX || results[candidate->kernel] == TEST_FAILED;
    }
    return false;
}

/* Only a replay finds that PTX permits a result. On hardware that costs a process, so a batch
 * goes without, and candidates get theirs as they come up to win. */
static bool grade_winner(const Reducer *reducer, Judgement *judgements, TestResult *results,
                         Error *err) {
    const Interestingness *criteria = &reducer->criteria;
    const Round *round = &reducer->round;
    bool lacks_replay = criteria->evidence == EVIDENCE_HARDWARE &&
                        criteria->verdict == VERDICT_MISCOMPILE &&
                        reducer->current.module->language == &ptx_language;
    if (!lacks_replay && !reducer->confirms_winners)
        return true;
    for (const Candidate *winner; (winner = round_winner(round, results));) {
        uint32_t i = winner->kernel;
        bool is_kept;
        if (!interestingness_confirm(criteria, round->arena, &round->kernels.items[i],
                                     &judgements[i], &is_kept, err))
            return false;
        results[i] = is_kept ? TEST_INTERESTING : TEST_FAILED;
        if (is_kept)
            break;
    }
    return true;
}

static bool report_progress(const Reducer *reducer, bool has_shrunk, Error *err) {
    const ReduceOptions *options = reducer->criteria.options;
    Reduction so_far = result_of(reducer, reducer->generations.count - 1);
    *reducer->result = so_far;
    return !options->progress || options->progress(options->context, &so_far, has_shrunk, err);
}

static bool begin_generation(Reducer *reducer, const Kernel *kernel, const Judgement *judgement,
                             Error *err) {
    adopt(reducer, kernel, judgement);
    arena_free(&reducer->state_arena);
    reducer->state = reduce_state_analyse(&reducer->state_arena, &reducer->current,
                                          &reducer->judgement, reducer->criteria.max_steps);
    probe_narrow_suspects(&reducer->accused, &reducer->state);
    remember(reducer, &reducer->state);
    return report_progress(reducer, true, err);
}

/* A probe takes a round, and spares most of the suspects' windows. */
static const Kernel *plan_probe(const Reducer *reducer, Arena *arena, const RoundBudget *budget) {
    const ReduceState *state = &reducer->state;
    uint64_t suspects = suspicion_count_high(state);
    Kernel *probe = ARENA_NEW(arena, Kernel);
    bool pays = reducer->probes < MOST_PROBES && !reduce_state_is_small(state) &&
                suspects * COST_OF_A_KERNEL > state->size.instructions + budget->startup_cost;
    return pays && probe_build(state, reducer->probes, arena, probe) &&
                   interestingness_admits(&reducer->criteria, probe)
               ? probe
               : NULL;
}

static void end_probe(Reducer *reducer, const CandidateSet *tested) {
    reducer->probes++;
    reducer->candidates++;
    if (*tested->results == TEST_INTERESTING)
        probe_read(reducer->arena, reducer->probe, tested->judgements, reducer->criteria.max_steps,
                   &reducer->accused);
    probe_narrow_suspects(&reducer->accused, &reducer->state);
}

static CandidateSet plan_round(Reducer *reducer, Arena *arena, uint32_t sharers) {
    CandidateBuilder builder = {&reducer->state, &reducer->criteria, reducer->keeps_dead_code};
    RoundBudget budget = budget_for(&reducer->criteria, sharers, reducer->rounds);
    reducer->probe = plan_probe(reducer, arena, &budget);
    if (!reducer->probe)
        reducer->round = round_plan(arena, &builder, &reducer->history, &budget);
    uint32_t count = reducer->probe ? 1 : reducer->round.kernels.count;
    return (CandidateSet){
        &reducer->criteria, reducer->probe ? reducer->probe : reducer->round.kernels.items, count,
        ARENA_ARRAY(arena, Judgement, count), ARENA_ARRAY(arena, TestResult, count)};
}

bool reduction_is_at_limit(const ReduceOptions *options, uint32_t rounds) {
    return (options->most_rounds && rounds >= options->most_rounds) ||
           (options->deadline > 0 && clock_now() > options->deadline);
}

static bool has_compiled_enough(const Reducer *reducer) {
    uint64_t most = reducer->criteria.options->most_compiled;
    return most && reducer->compiled > most && !reduce_state_is_small(&reducer->state);
}

static bool end_round(Reducer *reducer, const CandidateSet *tested, Error *err) {
    const Round *round = &reducer->round;
    if (!grade_winner(reducer, tested->judgements, tested->results, err))
        return false;
    reducer->rounds += round->kernels.count > 0;
    reducer->compiled += round->cost;
    reducer->is_over = !round->candidates.count || has_compiled_enough(reducer) ||
                       reduction_is_at_limit(reducer->criteria.options, reducer->rounds);
    reducer->candidates += round->kernels.count;
    const Candidate *winner = round_record(round, tested->results, &reducer->history);
    bool is_remade = winner && pass_of(winner->edits.items)->kind == PASS_ALONE;
    bool needs_dead_code =
        !winner && !reducer->keeps_dead_code && dce_has_failed(round, tested->results);
    if (is_remade || needs_dead_code)
        reducer->keeps_dead_code = needs_dead_code;
    if ((is_remade && !reduce_state_is_small(&reducer->state)) || needs_dead_code)
        history_forget_failures(&reducer->history);
    if (!winner)
        return reducer->is_over || report_progress(reducer, false, err);
    /* Those edits name an argument by its index. */
    if (round->kernels.items[winner->kernel].launches.items->args.count !=
        reduce_state_launch(&reducer->state)->args.count)
        history_forget_pass(&reducer->history, &arguments_pass);
    assert(size_compare(&winner->size, &reducer->state.size) < 0);
    return begin_generation(reducer, &round->kernels.items[winner->kernel],
                            &tested->judgements[winner->kernel], err);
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
    if (!interestingness_confirm(&reducer->criteria, arena, &kernel, &judgement,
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

/* If that was not the smallest, the rounds go on from there. */
static bool finish_or_resume(Reducer *reducer, Error *err) {
    const Reduction *smallest = &reducer->generations.items[reducer->generations.count - 1];
    if (!choose_result(reducer, reducer->result, err))
        return false;
    Reduction chosen = *reducer->result;
    if (!chosen.is_confirmed || chosen.text.data == smallest->text.data ||
        reducer->confirms_winners || reducer->criteria.verdict != VERDICT_MISCOMPILE ||
        reduction_is_at_limit(reducer->criteria.options, reducer->rounds))
        return true;
    reducer->confirms_winners = true;
    reducer->is_over = false;
    reducer->accused.count = 0;
    history_forget_failures(&reducer->history);
    return begin_generation(reducer, &chosen.kernel, &chosen.judgement, err);
}

static bool start_reducer(Reducer *reducer, ReduceTask *task, Error *err) {
    const ReduceOptions *options = &task->options;
    assert((options->judge != NULL) != (options->command != NULL));
    Judgement first = options->judge ? task->judgement : (Judgement){VERDICT_MISCOMPILE};
    Module retargeted = *task->kernel.module;
    if (options->judge)
        retargeted.arch = judge_target(options->judge)->arch;
    Kernel start = {&retargeted, {task->kernel.launches.items + first.launch, 1, 1}};
    first.launch = 0;
    return interestingness_init(reducer->arena, options, &start, &first, &reducer->criteria, err) &&
           begin_generation(reducer, &start, &first, err);
}

typedef LIST(Reducer *) ReducerList;

/* One round of each. Those that end with it are confirmed at once, while the runner still
 * remembers their code, and leave the list. */
static bool run_rounds(ReducerList *active, Arena *arena, Error *err) {
    CandidateSet *sets = ARENA_ARRAY(arena, CandidateSet, active->count);
    uint32_t sharers = 0, kept = 0;
    LIST_EACH(reducer, active) {
        sharers += verdict_blames_code((*reducer)->criteria.verdict);
    }
    for (uint32_t i = 0; i < active->count; i++)
        sets[i] = plan_round(active->items[i], arena, sharers);
    if (stop_requested())
        return FAIL(err, "interrupted");
    if (!interestingness_test_sets(arena, sets, active->count, err))
        return false;
    for (uint32_t i = 0; i < active->count; i++) {
        Reducer *reducer = active->items[i];
        if (reducer->probe)
            end_probe(reducer, &sets[i]);
        else if (!end_round(reducer, &sets[i], err) ||
                 (reducer->is_over && !finish_or_resume(reducer, err)))
            return false;
        if (!reducer->is_over)
            active->items[kept++] = reducer;
    }
    active->count = kept;
    return true;
}

bool reduce_programs(Arena *arena, ReduceTask *tasks, uint32_t count, Error *err) {
    Reducer *reducers = ARENA_ARRAY(arena, Reducer, count);
    ReducerList active = {0};
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        assert(tasks[i].options.judge == tasks->options.judge);
        tasks[i].result = (Reduction){0};
        reducers[i] = (Reducer){arena, .result = &tasks[i].result};
        ok = ok && start_reducer(&reducers[i], &tasks[i], err);
        LIST_PUSH(arena, &active, &reducers[i]);
    }
    while (ok && active.count) {
        Arena scratch = {0};
        ok = run_rounds(&active, &scratch, err);
        arena_free(&scratch);
    }
    for (uint32_t i = 0; i < count; i++) {
        arena_free(&reducers[i].history.arena);
        arena_free(&reducers[i].state_arena);
    }
    return ok;
}

bool reduce_kernel(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                   const ReduceOptions *options, Reduction *result, Error *err) {
    ReduceTask task = {*kernel, judgement ? *judgement : (Judgement){0}, *options};
    bool ok = reduce_kernels(arena, &task, 1, err);
    *result = task.result;
    return ok;
}
