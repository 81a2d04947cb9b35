#include "reducer/round.h"

#include <stdlib.h>

#include "core/base/stop.h"

enum { FIRST_GROUPS = 4, MOST_COMBINATIONS = 10, LAST_LEVEL = 24 };

typedef struct Planner {
    Round round;
    CandidateBuilder builder;
    EditHistory *history;
    const RoundBudget *budget;
    ProposedEdits proposals;
    uint64_t most_cost;
    bool is_last_try; /* no other edit of the code is left */
} Planner;

static bool is_full(const Planner *planner) {
    return planner->round.cost >= planner->most_cost ||
           planner->round.kernels.count >= planner->budget->most_candidates || stop_requested();
}

static uint32_t find_same_kernel(const Round *round, uint64_t fingerprint) {
    LIST_EACH(other, &round->candidates) {
        if (other->fingerprint == fingerprint)
            return other->kernel;
    }
    return NO_INDEX;
}

/* The judge compiles a module once, however many kernels share it. */
static void add_kernel(Round *round, const Candidate *candidate, const Kernel *kernel) {
    Kernel copy = kernel_copy(round->arena, kernel);
    uint64_t cost = candidate->size.instructions + COST_OF_A_KERNEL;
    LIST_EACH(other, &round->candidates) {
        if (other->code_fingerprint == candidate->code_fingerprint && other->kernel != NO_INDEX &&
            other->size.work == candidate->size.work) {
            copy.module = round->kernels.items[other->kernel].module;
            cost = 0;
        }
    }
    LIST_PUSH(round->arena, &round->kernels, copy);
    round->cost += cost;
}

/* False if the candidate is no smaller, or the criteria do not admit it. */
static bool add_candidate(Planner *planner, EditList edits, bool is_combination) {
    Round *round = &planner->round;
    Arena scratch = {0};
    Kernel kernel;
    Candidate candidate = {edits, is_combination,
                           planner->builder.base.count && pass_of(edits.items)->kind != PASS_ALONE};
    bool is_sound = candidate_build(&planner->builder, &edits, &scratch, &kernel, &candidate.size);
    if (is_sound) {
        candidate.code_fingerprint = module_fingerprint(kernel.module);
        candidate.fingerprint = launches_fingerprint(&kernel.launches, candidate.code_fingerprint);
        candidate.kernel = find_same_kernel(round, candidate.fingerprint);
    }
    if (is_sound && candidate.kernel == NO_INDEX &&
        !history_has_failed(planner->history, candidate.fingerprint)) {
        is_sound = interestingness_admits(planner->builder.criteria, &kernel);
        candidate.kernel = round->kernels.count;
        if (is_sound)
            add_kernel(round, &candidate, &kernel);
    }
    if (is_sound)
        LIST_PUSH(round->arena, &round->candidates, candidate);
    arena_free(&scratch);
    return is_sound;
}

/* What cannot be done on the base may yet be done without it. */
static void note_not_admitted(Planner *planner, const Edit *edit) {
    if (!planner->builder.base.count)
        history_note_failure(planner->history, edit, true);
}

/* The edits that the criteria do not admit drop out. */
static EditList choose_edits(Planner *planner, const EditList *edits) {
    EditList chosen = candidate_choose_edits(&planner->builder, edits, planner->round.arena);
    uint32_t next = 0;
    LIST_EACH(edit, edits) {
        if (next < chosen.count && history_record(planner->history, edit) ==
                                       history_record(planner->history, &chosen.items[next]))
            next++;
        else
            note_not_admitted(planner, edit);
    }
    return chosen;
}

static void add_group(Planner *planner, EditList edits) {
    if (add_candidate(planner, edits, false))
        return;
    if (edits.count == 1) {
        note_not_admitted(planner, edits.items);
        return;
    }
    EditList chosen = choose_edits(planner, &edits);
    if (chosen.count)
        add_candidate(planner, chosen, false);
}

/* Such edits cost no compilation, and often do not go together. So they stay out of the base. */
static bool edits_arguments(const Edit *edit) {
    return pass_of(edit) == &arguments_pass;
}

static int by_gain(const void *left, const void *right, void *history) {
    int order = edits_arguments(left) - edits_arguments(right);
    if (!order)
        order = size_compare(&history_record(history, left)->gain,
                             &history_record(history, right)->gain);
    const Edit *a = left, *b = right;
    const uint32_t keys[][2] = {
        {a->pass, b->pass}, {a->variant, b->variant}, {a->id, b->id}, {a->index, b->index}};
    for (size_t i = 0; !order && i < COUNT_OF(keys); i++)
        order = (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
    return order;
}

/* Where only the build matters, any launch will do. */
static bool is_pending(const Planner *planner, const Edit *edit) {
    const EditRecord *record = history_record(planner->history, edit);
    return record->was_interesting || (!verdict_blames_code(planner->builder.criteria->verdict) &&
                                       pass_of(edit)->kind == PASS_ON_LAUNCH && !record->failures);
}

/* All the edits that were interesting at once, and ever fewer of the best, in case some do not go
 * together. */
static void add_combinations(Planner *planner) {
    Round *round = &planner->round;
    EditList pending = {0};
    LIST_EACH(proposal, &planner->proposals.list) {
        if (is_pending(planner, &proposal->edit))
            LIST_PUSH(round->arena, &pending, proposal->edit);
    }
    if (!pending.count)
        return;
    qsort_r(pending.items, pending.count, sizeof(Edit), by_gain, planner->history);
    EditList chosen = choose_edits(planner, &pending);
    for (; chosen.count && edits_arguments(&chosen.items[chosen.count - 1]); chosen.count--)
        if (round->kernels.count <= planner->budget->most_candidates / 2)
            add_candidate(planner, chosen, true);
    if (!chosen.count || !add_candidate(planner, chosen, true))
        return;
    const Candidate base = round->candidates.items[round->candidates.count - 1];
    round->base = base.kernel == NO_INDEX ? NO_INDEX : round->candidates.count - 1;
    uint64_t affordable =
        planner->budget->startup_cost / (base.size.instructions + COST_OF_A_KERNEL) / 4;
    uint32_t most = (uint32_t)MIN_OF(MAX_OF(affordable, 2), MOST_COMBINATIONS);
    uint32_t step = (chosen.count + most - 1) / most;
    while (chosen.count > step && !is_full(planner)) {
        chosen.count -= step;
        add_candidate(planner, chosen, true);
    }
    if (round->base != NO_INDEX) {
        planner->builder.base = base.edits;
        planner->builder.base_size = base.size;
    }
}

/* Of the kernel that the edit would be tried in. */
static const Size *size_before(const Round *round, const Edit *edit) {
    return round->base == NO_INDEX || pass_of(edit)->kind == PASS_ALONE
               ? &round->size
               : &round->candidates.items[round->base].size;
}

/* In a window, a failure seldom depends on the few other instructions. Only an edit that replaces
 * a value depends on their constants too, so it gets a last try. */
static bool would_fail_again(const Planner *planner, const Edit *edit, const EditRecord *record) {
    const Size *now = size_before(&planner->round, edit), *then = &record->failed_at;
    if (!planner->budget->is_frugal || !then->instructions)
        return false;
    if (planner->is_last_try && (record->pass == &bypass_pass || record->pass == &to_constant_pass))
        return now->instructions == then->instructions && now->detail == then->detail;
    return planner->builder.state->is_window ? 2 * now->work > then->work : now->work == then->work;
}

/* NO_INDEX if it is not to be tried. Those that failed alone in a larger kernel come last. */
static uint32_t level_of(Planner *planner, const ProposedEdit *proposal) {
    const Edit *edit = &proposal->edit;
    const EditRecord *record = history_record(planner->history, edit);
    if (is_pending(planner, edit) || record->failed_in == planner->history->generation ||
        (planner->is_last_try && edits_arguments(edit)) || would_fail_again(planner, edit, record))
        return NO_INDEX;
    if (record->failed_at.instructions)
        return planner->builder.base.count && pass_of(edit)->kind == PASS_ALONE ? NO_INDEX
                                                                                : LAST_LEVEL;
    if (reduce_state_is_small(planner->builder.state))
        return MAX_OF(proposal->delay, DELAY_SHORT);
    return record->failed_in ? LAST_LEVEL
                             : MIN_OF(proposal->delay + record->failures, LAST_LEVEL - 1);
}

static uint32_t group_size(Planner *planner, const Edit *edit, uint32_t alike) {
    const EditRecord *record = history_record(planner->history, edit);
    /* Of the candidates that stop the compiler, a round finds only one. */
    bool needs_groups = !reduce_state_is_small(planner->builder.state) ||
                        !verdict_blames_code(planner->builder.criteria->verdict);
    if (pass_of(edit)->kind == PASS_ALONE || !needs_groups || record->failed_in ||
        record->failures >= LAST_LEVEL)
        return 1;
    uint32_t groups = (uint32_t)FIRST_GROUPS << record->failures;
    return (alike + groups - 1) / groups;
}

static void add_alike(Planner *planner, const ProposedEdit *alike, uint32_t count, uint32_t level) {
    EditList group = {0};
    for (uint32_t i = 0; i < count && !is_full(planner); i++) {
        if (level_of(planner, &alike[i]) == level)
            LIST_PUSH(planner->round.arena, &group, alike[i].edit);
        if (group.count &&
            (i + 1 == count || group.count >= group_size(planner, group.items, count))) {
            add_group(planner, group);
            group = (EditList){0};
        }
    }
}

static void add_level(Planner *planner, uint32_t level) {
    const ProposedEdit *all = planner->proposals.list.items;
    for (uint32_t first = 0, end = 0; first < planner->proposals.list.count; first = end) {
        while (end < planner->proposals.list.count && all[end].edit.pass == all[first].edit.pass &&
               all[end].edit.variant == all[first].edit.variant)
            end++;
        add_alike(planner, all + first, end - first, level);
    }
}

static bool tries_new_code(const Round *round) {
    LIST_EACH(candidate, &round->candidates) {
        if (!candidate->is_combination && !edits_arguments(candidate->edits.items))
            return true;
    }
    return false;
}

Round round_plan(Arena *arena, const CandidateBuilder *builder, EditHistory *history,
                 const RoundBudget *budget) {
    Planner planner = {{arena, .size = builder->state->size, .base = NO_INDEX},
                       *builder,
                       history,
                       budget,
                       passes_propose(builder->state, arena),
                       UINT64_MAX};
    add_combinations(&planner);
    if (planner.round.base != NO_INDEX && history->has_base_failed)
        return planner.round;
    uint64_t spent = planner.round.cost;
    for (uint32_t level = 0;
         level <= LAST_LEVEL && planner.round.cost - spent <= budget->startup_cost; level++) {
        /* The first level that has candidates may fill the round. A later one is worth them only
         * while they cost less than another round. */
        planner.most_cost =
            spent + (planner.round.cost == spent || reduce_state_is_small(builder->state)
                         ? budget->capacity
                         : budget->startup_cost + 1);
        add_level(&planner, level);
    }
    planner.is_last_try = budget->is_frugal && reduce_state_is_small(builder->state) &&
                          !tries_new_code(&planner.round);
    if (planner.is_last_try)
        add_level(&planner, LAST_LEVEL);
    return planner.round;
}

static TestResult result_of(const Candidate *candidate, const TestResult *results) {
    return candidate->kernel == NO_INDEX ? TEST_FAILED : results[candidate->kernel];
}

/* Combinations come longest first. What lies between the longest that is interesting and the next
 * longer one counts as failed. */
static void record_combinations(const Round *round, const TestResult *results,
                                EditHistory *history) {
    const Candidate *failed = NULL;
    uint32_t good = 0;
    for (uint32_t i = 0;
         !good && i < round->candidates.count && round->candidates.items[i].is_combination; i++) {
        if (result_of(&round->candidates.items[i], results) != TEST_FAILED)
            good = round->candidates.items[i].edits.count;
        else
            failed = &round->candidates.items[i];
    }
    /* Where even the shortest fails, they may all conflict with the last winner. */
    if (!good && failed)
        failed = &round->candidates.items[round->base == NO_INDEX ? 0 : round->base];
    for (uint32_t i = good; failed && i < failed->edits.count; i++)
        history_note_failure(history, &failed->edits.items[i], failed->edits.count == good + 1);
}

const Candidate *round_winner(const Round *round, const TestResult *results) {
    const Candidate *winner = NULL;
    LIST_EACH(candidate, &round->candidates) {
        if (result_of(candidate, results) == TEST_INTERESTING &&
            (!winner || size_compare(&candidate->size, &winner->size) < 0))
            winner = candidate;
    }
    return winner;
}

static void record_edits(const Round *round, const Candidate *candidate, TestResult result,
                         EditHistory *history) {
    LIST_EACH(edit, &candidate->edits) {
        EditRecord *record = history_record(history, edit);
        if (result == TEST_FAILED)
            history_note_failure(history, edit, candidate->edits.count == 1);
        if (result == TEST_FAILED && candidate->edits.count == 1)
            record->failed_at = *size_before(round, edit);
        if (result == TEST_INTERESTING && record->pass->kind != PASS_ALONE)
            *record = (EditRecord){record->pass, .was_interesting = true, .gain = candidate->size};
    }
}

static void forget_edits(const EditList *edits, EditHistory *history) {
    LIST_EACH(edit, edits) {
        *history_record(history, edit) = (EditRecord){pass_of(edit)};
    }
}

const Candidate *round_record(const Round *round, const TestResult *results, EditHistory *history) {
    const Candidate *winner = round_winner(round, results);
    const Candidate *base = round->base == NO_INDEX ? NULL : &round->candidates.items[round->base];
    history->has_base_failed = base && result_of(base, results) == TEST_FAILED;
    record_combinations(round, results, history);
    LIST_EACH(candidate, &round->candidates) {
        TestResult result = result_of(candidate, results);
        if (result == TEST_FAILED)
            history_note_failed_kernel(history, candidate->fingerprint);
        if (!candidate->is_combination &&
            !(candidate->is_on_base && history->has_base_failed && result == TEST_FAILED))
            record_edits(round, candidate, result, history);
    }
    if (winner)
        forget_edits(&winner->edits, history);
    if (base && winner && winner->is_on_base)
        forget_edits(&base->edits, history);
    return winner;
}
