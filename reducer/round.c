#include "reducer/round.h"

#include <stdlib.h>

#include "core/base/stop.h"

enum { FIRST_GROUPS = 4, MOST_COMBINATIONS = 10, LAST_LEVEL = 24 };

typedef struct Planner {
    Round round;
    const CandidateBuilder *builder;
    EditHistory *history;
    const RoundBudget *budget;
    ProposedEdits proposals;
} Planner;

static bool is_full(const Planner *planner) {
    return planner->round.cost >= planner->budget->capacity ||
           planner->round.kernels.count >= planner->budget->most_candidates || stop_requested();
}

static uint32_t find_same_kernel(const Round *round, uint64_t fingerprint) {
    LIST_EACH(other, &round->candidates) {
        if (other->fingerprint == fingerprint)
            return other->kernel;
    }
    return NO_INDEX;
}

/* False if the candidate is no smaller, or the criteria do not admit it. */
static bool add_candidate(Planner *planner, EditList edits, bool is_combination) {
    Round *round = &planner->round;
    Arena scratch = {0};
    Kernel kernel;
    Candidate candidate = {edits, is_combination};
    bool is_sound = candidate_build(planner->builder, &edits, &scratch, &kernel, &candidate.size);
    if (is_sound) {
        candidate.fingerprint = kernel_fingerprint(&kernel);
        candidate.kernel = find_same_kernel(round, candidate.fingerprint);
    }
    if (is_sound && candidate.kernel == NO_INDEX &&
        !history_has_failed(planner->history, candidate.fingerprint)) {
        is_sound = interestingness_admits(planner->builder->criteria, &kernel);
        candidate.kernel = round->kernels.count;
        if (is_sound) {
            LIST_PUSH(round->arena, &round->kernels, kernel_copy(round->arena, &kernel));
            round->cost += candidate.size.instructions + COST_OF_A_KERNEL;
        }
    }
    if (is_sound)
        LIST_PUSH(round->arena, &round->candidates, candidate);
    arena_free(&scratch);
    return is_sound;
}

/* The edits that the criteria do not admit drop out. */
static EditList choose_edits(Planner *planner, const EditList *edits) {
    EditList chosen = candidate_choose_edits(planner->builder, edits, planner->round.arena);
    uint32_t next = 0;
    LIST_EACH(edit, edits) {
        if (next < chosen.count && history_record(planner->history, edit) ==
                                       history_record(planner->history, &chosen.items[next]))
            next++;
        else
            history_note_failure(planner->history, edit, true);
    }
    return chosen;
}

static void add_group(Planner *planner, EditList edits) {
    if (add_candidate(planner, edits, false))
        return;
    if (edits.count == 1) {
        history_note_failure(planner->history, edits.items, true);
        return;
    }
    EditList chosen = choose_edits(planner, &edits);
    if (chosen.count)
        add_candidate(planner, chosen, false);
}

static int by_gain(const void *left, const void *right, void *history) {
    int order =
        size_compare(&history_record(history, left)->gain, &history_record(history, right)->gain);
    const Edit *a = left, *b = right;
    const uint32_t keys[][2] = {
        {a->pass, b->pass}, {a->variant, b->variant}, {a->id, b->id}, {a->index, b->index}};
    for (size_t i = 0; !order && i < COUNT_OF(keys); i++)
        order = (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
    return order;
}

/* All the edits that were interesting at once, and ever fewer of the best, in case some do not go
 * together. */
static void add_combinations(Planner *planner) {
    EditList pending = {0};
    LIST_EACH(proposal, &planner->proposals.list) {
        if (history_record(planner->history, &proposal->edit)->was_interesting)
            LIST_PUSH(planner->round.arena, &pending, proposal->edit);
    }
    if (!pending.count)
        return;
    qsort_r(pending.items, pending.count, sizeof(Edit), by_gain, planner->history);
    EditList chosen = choose_edits(planner, &pending);
    uint32_t most = MIN_OF(MOST_COMBINATIONS, planner->budget->most_candidates);
    if (!reduce_state_is_small(planner->builder->state))
        most = MIN_OF(most, FIRST_GROUPS);
    uint32_t step = (chosen.count + most - 1) / most;
    for (; chosen.count; chosen.count -= MIN_OF(step, chosen.count))
        add_candidate(planner, chosen, true);
}

/* NO_INDEX if it is not to be tried. Those that failed alone in a larger kernel come last. */
static uint32_t level_of(Planner *planner, const ProposedEdit *proposal) {
    const EditRecord *record = history_record(planner->history, &proposal->edit);
    if (record->was_interesting || record->failed_in == planner->history->generation)
        return NO_INDEX;
    if (record->failed_in)
        return LAST_LEVEL;
    if (reduce_state_is_small(planner->builder->state))
        return 0;
    return MIN_OF(proposal->delay + record->failures, LAST_LEVEL - 1);
}

static uint32_t group_size(Planner *planner, const Edit *edit, uint32_t alike) {
    const EditRecord *record = history_record(planner->history, edit);
    if (pass_of(edit)->kind == PASS_ALONE || reduce_state_is_small(planner->builder->state) ||
        record->failed_in || record->failures >= LAST_LEVEL)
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

Round round_plan(Arena *arena, const CandidateBuilder *builder, EditHistory *history,
                 const RoundBudget *budget) {
    Planner planner = {{arena}, builder, history, budget, passes_propose(builder->state, arena)};
    add_combinations(&planner);
    bool is_combining = planner.round.candidates.count > 0;
    for (uint32_t level = 0; level <= (is_combining ? LAST_LEVEL - 1U : LAST_LEVEL); level++) {
        if (level && planner.round.cost > budget->startup_cost)
            break;
        add_level(&planner, level);
    }
    return planner.round;
}

static bool is_interesting(const Candidate *candidate, const bool *interesting) {
    return candidate->kernel != NO_INDEX && interesting[candidate->kernel];
}

/* Combinations come longest first. What lies between the longest that is interesting and the next
 * longer one counts as failed. */
static void record_combinations(const Round *round, const bool *interesting, EditHistory *history) {
    const Candidate *failed = NULL;
    uint32_t good = 0;
    for (uint32_t i = 0;
         !good && i < round->candidates.count && round->candidates.items[i].is_combination; i++) {
        if (is_interesting(&round->candidates.items[i], interesting))
            good = round->candidates.items[i].edits.count;
        else
            failed = &round->candidates.items[i];
    }
    for (uint32_t i = good; failed && i < failed->edits.count; i++)
        history_note_failure(history, &failed->edits.items[i], failed->edits.count == good + 1);
}

const Candidate *round_winner(const Round *round, const bool *interesting) {
    const Candidate *winner = NULL;
    LIST_EACH(candidate, &round->candidates) {
        if (is_interesting(candidate, interesting) &&
            (!winner || size_compare(&candidate->size, &winner->size) < 0))
            winner = candidate;
    }
    return winner;
}

const Candidate *round_record(const Round *round, const bool *interesting, EditHistory *history) {
    const Candidate *winner = round_winner(round, interesting);
    record_combinations(round, interesting, history);
    LIST_EACH(candidate, &round->candidates) {
        bool kept = is_interesting(candidate, interesting);
        if (!kept)
            history_note_failed_kernel(history, candidate->fingerprint);
        for (uint32_t i = 0; !candidate->is_combination && i < candidate->edits.count; i++) {
            const Edit *edit = &candidate->edits.items[i];
            if (!kept)
                history_note_failure(history, edit, candidate->edits.count == 1);
            else if (pass_of(edit)->kind != PASS_ALONE)
                *history_record(history, edit) =
                    (EditRecord){.was_interesting = true, .gain = candidate->size};
        }
    }
    for (uint32_t i = 0; winner && i < winner->edits.count; i++)
        *history_record(history, &winner->edits.items[i]) = (EditRecord){0};
    return winner;
}
