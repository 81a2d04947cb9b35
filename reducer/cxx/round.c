#include "reducer/cxx/round.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/stop.h"

static bool find(const Map *map, uint64_t key, uint32_t *value) {
    return map_find(map, (const char *)&key, sizeof key, value);
}

static void put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
    map_put(arena, map, arena_copy(arena, &key, sizeof key), sizeof key, value);
}

static void record_edit(CxxHistory *history, uint64_t key, EditRecord record) {
    put(&history->arena, &history->record_of_key, key, history->records.count);
    LIST_PUSH(&history->arena, &history->records, record);
}

/* NULL for an edit that is yet to be tried alone. */
static const EditRecord *find_record(const CxxHistory *history, uint64_t key) {
    uint32_t index;
    if (!find(&history->record_of_key, key, &index))
        return NULL;
    const EditRecord *record = &history->records.items[index];
    bool is_stale = record->saving && history->stale_above && record->weight > history->stale_above;
    return is_stale ? NULL : record;
}

bool cxx_history_has_failed(const CxxHistory *history, const CxxCandidate *candidate) {
    return find(&history->failures, candidate->hash, &(uint32_t){0});
}

void cxx_history_add_failure(CxxHistory *history, const CxxCandidate *candidate) {
    put(&history->arena, &history->failures, candidate->hash, 0);
}

void cxx_history_forget_edits(CxxHistory *history) {
    history->record_of_key = (Map){0};
}

static uint32_t weight_of(const CxxProgram *program) {
    return tokens_weigh(&program->tokens, tokens_all(&program->tokens));
}

/* What failed with many threads may pass with one. */
CxxCandidate cxx_candidate_create(const CxxProgram *program) {
    CxxCandidate candidate = {*program, .weight = weight_of(program)};
    candidate.hash =
        (uint64_t)dim3_volume(program->launch.grid) * dim3_volume(program->launch.block);
    LIST_EACH(token, &program->tokens) {
        candidate.hash = XXH3_64bits_withSeed(token->text, strlen(token->text), candidate.hash);
    }
    return candidate;
}

typedef struct Planner {
    Arena *arena;
    const CxxProgram *best;
    const CxxRoundOptions *options;
    CxxHistory *history;
    CxxCandidateList round;
    CxxEditList chain;
    uint32_t weight; /* of the chained candidates together, and then of the others */
} Planner;

/* Adds the candidate with these edits, if it weighs less than `limit` and may pass. One that is in
 * the round already leaves its edit for a later round. */
static bool add_candidate(Planner *planner, const CxxEditList *edits, uint32_t limit) {
    Arena scratch = {0};
    CxxProgram program = cxx_edits_apply(&scratch, planner->best, edits);
    if (planner->options->drops_unused)
        program = cxx_without_unused(&scratch, &program);
    CxxCandidate candidate = cxx_candidate_create(&program);
    candidate.key = edits->items[edits->count - 1].key;
    candidate.is_chained = edits == &planner->chain;
    bool is_new = true;
    LIST_EACH(other, &planner->round) {
        is_new &= other->hash != candidate.hash;
    }
    bool may_pass = candidate.weight < limit && tokens_close_conditionals(&program.tokens) &&
                    !cxx_history_has_failed(planner->history, &candidate);
    if (!may_pass)
        record_edit(planner->history, candidate.key, (EditRecord){0});
    if (may_pass && is_new) {
        candidate.program = cxx_program_copy(planner->arena, &program);
        planner->weight += candidate.weight;
        LIST_PUSH(planner->arena, &planner->round, candidate);
    }
    arena_free(&scratch);
    return may_pass && is_new;
}

/* Neutral edits seldom get in each other's way, so they come first. */
static void plan_chain(Planner *planner, const CxxEditList *edits) {
    CxxEditList worked = {0};
    LIST_EACH(edit, edits) {
        const EditRecord *record = find_record(planner->history, edit->key);
        if (!record || !record->saving)
            continue;
        LIST_PUSH(planner->arena, &worked, *edit);
        worked.items[worked.count - 1].promise =
            record->saving + ((int64_t)record->is_neutral << 32);
    }
    cxx_edits_sort(&worked);
    uint32_t limit = weight_of(planner->best);
    LIST_EACH(edit, &worked) {
        if (planner->weight > planner->options->most_weight ||
            !cxx_edit_fits(edit, &planner->chain))
            continue;
        LIST_PUSH(planner->arena, &planner->chain, *edit);
        if (add_candidate(planner, &planner->chain, limit))
            limit = planner->round.items[planner->round.count - 1].weight;
        else
            planner->chain.count--;
    }
}

CxxCandidateList cxx_round_plan(Arena *arena, const CxxProgram *best,
                                const CxxRoundOptions *options, CxxHistory *history) {
    Planner planner = {arena, best, options, history};
    CxxEditList edits = cxx_edits_propose(arena, best);
    plan_chain(&planner, &edits);
    planner.weight = 0;
    uint32_t end = planner.round.count + options->most_new_edits, limit = weight_of(best);
    CxxEditList taken = planner.chain;
    LIST_EACH(edit, &edits) {
        if (planner.round.count == end || planner.weight > options->most_weight || stop_requested())
            break;
        if (!find_record(history, edit->key) && cxx_edit_fits(edit, &taken) &&
            add_candidate(&planner, &(CxxEditList){edit, 1, 1}, limit) && options->is_costly)
            LIST_PUSH(arena, &taken, *edit);
    }
    return planner.round;
}

/* A bug may reach the output by two ways, and an edit that cuts one works until the other is cut.
 * So where a chain breaks, every edit that worked on a larger program is tried alone again. */
void cxx_round_record(const CxxCandidateList *round, uint32_t weight, CxxHistory *history) {
    const CxxCandidate *broken = NULL;
    uint32_t next_weight = weight;
    LIST_EACH(candidate, round) {
        if (!candidate->passes)
            cxx_history_add_failure(history, candidate);
        if (!candidate->is_chained) {
            record_edit(history, candidate->key,
                        (EditRecord){weight, candidate->passes ? weight - candidate->weight : 0,
                                     candidate->is_neutral});
        } else if (candidate->passes) {
            broken = NULL;
            next_weight = candidate->weight;
        } else if (!broken) {
            broken = candidate;
        }
    }
    if (broken) {
        record_edit(history, broken->key, (EditRecord){0});
        history->stale_above = next_weight;
    }
}
