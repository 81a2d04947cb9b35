#include "reducer/round.h"

#include <stdlib.h>

#include "core/base/stop.h"

enum { FIRST_GROUPS = 4, MOST_COMBINATIONS = 10, LAST_LEVEL = 24 };

typedef struct Planner {
    Round round;
    const Drafter *drafter;
    Ledger *ledger;
    const Pace *pace;
    Proposals proposals;
} Planner;

static bool is_full(const Planner *planner) {
    return planner->round.cost >= planner->pace->capacity ||
           planner->round.kernels.count >= planner->pace->most_candidates || stop_requested();
}

static uint32_t find_twin(const Round *round, uint64_t fingerprint) {
    LIST_EACH(other, &round->candidates) {
        if (other->fingerprint == fingerprint)
            return other->kernel;
    }
    return NO_INDEX;
}

/* False if the draft is no smaller, or the goal does not admit it. */
static bool add_candidate(Planner *planner, EditList edits, bool is_combination) {
    Round *round = &planner->round;
    Arena scratch = {0};
    Kernel draft;
    Candidate candidate = {edits, is_combination};
    bool is_sound = draft_build(planner->drafter, &edits, &scratch, &draft, &candidate.size);
    if (is_sound) {
        candidate.fingerprint = kernel_fingerprint(&draft);
        candidate.kernel = find_twin(round, candidate.fingerprint);
    }
    if (is_sound && candidate.kernel == NO_INDEX &&
        !ledger_has_failed(planner->ledger, candidate.fingerprint)) {
        is_sound = goal_admits(planner->drafter->goal, &draft);
        candidate.kernel = round->kernels.count;
        if (is_sound) {
            LIST_PUSH(round->arena, &round->kernels, kernel_copy(round->arena, &draft));
            round->cost += candidate.size.instructions + COST_OF_A_KERNEL;
        }
    }
    if (is_sound)
        LIST_PUSH(round->arena, &round->candidates, candidate);
    arena_free(&scratch);
    return is_sound;
}

/* The edits that the goal does not admit drop out. */
static EditList choose_edits(Planner *planner, const EditList *edits) {
    EditList chosen = draft_choose(planner->drafter, edits, planner->round.arena);
    uint32_t next = 0;
    LIST_EACH(edit, edits) {
        if (next < chosen.count && ledger_record(planner->ledger, edit) ==
                                       ledger_record(planner->ledger, &chosen.items[next]))
            next++;
        else
            ledger_note_failure(planner->ledger, edit, true);
    }
    return chosen;
}

static void add_group(Planner *planner, EditList edits) {
    if (add_candidate(planner, edits, false))
        return;
    if (edits.count == 1) {
        ledger_note_failure(planner->ledger, edits.items, true);
        return;
    }
    EditList chosen = choose_edits(planner, &edits);
    if (chosen.count)
        add_candidate(planner, chosen, false);
}

static int by_gain(const void *left, const void *right, void *ledger) {
    int order =
        size_compare(&ledger_record(ledger, left)->gain, &ledger_record(ledger, right)->gain);
    const Edit *a = left, *b = right;
    const uint32_t keys[][2] = {
        {a->pass, b->pass}, {a->variant, b->variant}, {a->line, b->line}, {a->index, b->index}};
    for (size_t i = 0; !order && i < COUNT_OF(keys); i++)
        order = (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
    return order;
}

/* All the promising edits at once, and ever fewer of the best, in case some do not go together. */
static void add_combinations(Planner *planner) {
    EditList promising = {0};
    LIST_EACH(proposal, &planner->proposals.list) {
        if (ledger_record(planner->ledger, &proposal->edit)->is_promising)
            LIST_PUSH(planner->round.arena, &promising, proposal->edit);
    }
    if (!promising.count)
        return;
    qsort_r(promising.items, promising.count, sizeof(Edit), by_gain, planner->ledger);
    EditList chosen = choose_edits(planner, &promising);
    uint32_t most = MIN_OF(MOST_COMBINATIONS, planner->pace->most_candidates);
    if (!reduce_state_is_small(planner->drafter->subject))
        most = MIN_OF(most, FIRST_GROUPS);
    uint32_t step = (chosen.count + most - 1) / most;
    for (; chosen.count; chosen.count -= MIN_OF(step, chosen.count))
        add_candidate(planner, chosen, true);
}

/* NO_INDEX if it is not to be tried. Those that failed alone in a larger kernel come last. */
static uint32_t level_of(Planner *planner, const Proposal *proposal) {
    const EditRecord *record = ledger_record(planner->ledger, &proposal->edit);
    if (record->is_promising || record->failed_in == planner->ledger->generation)
        return NO_INDEX;
    if (record->failed_in)
        return LAST_LEVEL;
    if (reduce_state_is_small(planner->drafter->subject))
        return 0;
    return MIN_OF(proposal->delay + record->failures, LAST_LEVEL - 1);
}

static uint32_t group_size(Planner *planner, const Edit *edit, uint32_t alike) {
    const EditRecord *record = ledger_record(planner->ledger, edit);
    if (pass_of(edit)->kind == PASS_ALONE || reduce_state_is_small(planner->drafter->subject) ||
        record->failed_in || record->failures >= LAST_LEVEL)
        return 1;
    uint32_t groups = (uint32_t)FIRST_GROUPS << record->failures;
    return (alike + groups - 1) / groups;
}

static void add_alike(Planner *planner, const Proposal *alike, uint32_t count, uint32_t level) {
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
    const Proposal *all = planner->proposals.list.items;
    for (uint32_t first = 0, end = 0; first < planner->proposals.list.count; first = end) {
        while (end < planner->proposals.list.count && all[end].edit.pass == all[first].edit.pass &&
               all[end].edit.variant == all[first].edit.variant)
            end++;
        add_alike(planner, all + first, end - first, level);
    }
}

Round round_plan(Arena *arena, const Drafter *drafter, Ledger *ledger, const Pace *pace) {
    Planner planner = {{arena}, drafter, ledger, pace, passes_propose(drafter->subject, arena)};
    add_combinations(&planner);
    bool is_combining = planner.round.candidates.count > 0;
    for (uint32_t level = 0; level <= (is_combining ? LAST_LEVEL - 1U : LAST_LEVEL); level++) {
        if (level && planner.round.cost > pace->free_of_charge)
            break;
        add_level(&planner, level);
    }
    return planner.round;
}

static bool has_met(const Candidate *candidate, const bool *met) {
    return candidate->kernel != NO_INDEX && met[candidate->kernel];
}

/* Combinations come longest first. What lies between the longest that met the goal and the next
 * longer one is no longer promising. */
static void settle_combinations(const Round *round, const bool *met, Ledger *ledger) {
    const Candidate *failed = NULL;
    uint32_t good = 0;
    for (uint32_t i = 0;
         !good && i < round->candidates.count && round->candidates.items[i].is_combination; i++) {
        if (has_met(&round->candidates.items[i], met))
            good = round->candidates.items[i].edits.count;
        else
            failed = &round->candidates.items[i];
    }
    for (uint32_t i = good; failed && i < failed->edits.count; i++)
        ledger_note_failure(ledger, &failed->edits.items[i], failed->edits.count == good + 1);
}

const Candidate *round_winner(const Round *round, const bool *met) {
    const Candidate *winner = NULL;
    LIST_EACH(candidate, &round->candidates) {
        if (has_met(candidate, met) &&
            (!winner || size_compare(&candidate->size, &winner->size) < 0))
            winner = candidate;
    }
    return winner;
}

const Candidate *round_settle(const Round *round, const bool *met, Ledger *ledger) {
    const Candidate *winner = round_winner(round, met);
    settle_combinations(round, met, ledger);
    LIST_EACH(candidate, &round->candidates) {
        bool kept = has_met(candidate, met);
        if (!kept)
            ledger_note_failed_kernel(ledger, candidate->fingerprint);
        for (uint32_t i = 0; !candidate->is_combination && i < candidate->edits.count; i++) {
            const Edit *edit = &candidate->edits.items[i];
            if (!kept)
                ledger_note_failure(ledger, edit, candidate->edits.count == 1);
            else if (pass_of(edit)->kind != PASS_ALONE)
                *ledger_record(ledger, edit) =
                    (EditRecord){.is_promising = true, .gain = candidate->size};
        }
    }
    for (uint32_t i = 0; winner && i < winner->edits.count; i++)
        *ledger_record(ledger, &winner->edits.items[i]) = (EditRecord){0};
    return winner;
}
