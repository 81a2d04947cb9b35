#include "reducer/localize/explain/search.h"

#include "core/program/edit.h"

enum {
    SEARCH_BUDGET = 1000 * 1000, /* in the reference's steps */
    /* A value whose bits change this often from one to the next is no 0, 1, power or mask. */
    TELLING_TRANSITIONS = 4,
    TELLING_SAMPLES = 16,
    SHORT_KERNEL = 16, /* suspects */
    ENOUGH_MATCHES = 8,
};

typedef struct TrialRun {
    const Trial *trial;
    Alteration alteration;
    bool packs_vectors;
    /* Of the suspect's results. */
    uint64_t hash;
    bool is_telling;
} TrialRun;

static bool is_telling(uint64_t bits, unsigned width) {
    return count_ones((bits ^ bits >> 1) & low_mask(width - 1)) >= TELLING_TRANSITIONS;
}

static bool alter(void *context, const Observation *observation, Uint128 *bits) {
    TrialRun *run = context;
    Alteration *alteration = &run->alteration;
    const Instr *instr = observation->instr;
    if (instr->id != run->trial->altered_id || observation->variable != instr->operands[0].index ||
        !(observation->exact || alteration->ignores_value))
        return false;
    unsigned width = type_scalar(alteration->type)->bits;
    unsigned end = run->packs_vectors ? alteration->type->bits : width;
    *bits = 0;
    for (unsigned at = 0; at < end; at += width) {
        Uint128 element = observation->bits >> at & low_mask128(width);
        *bits |= (alteration->apply(alteration, element) & low_mask128(width)) << at;
        alteration->has_run = true;
    }
    return true;
}

static void observe(void *context, const Observation *observation) {
    TrialRun *run = context;
    if (observation->instr->id != run->trial->suspect->instr->id)
        return;
    run->hash = sample_hash_result(run->hash, observation);
    run->is_telling |= observation->exact && is_telling((uint64_t)observation->bits, 64);
}

/* An edit that leaves a wrong element open explains nothing, unless that freedom is the claim. */
static bool explains_element(const Sample *sample, const Outcome *edited, OutputPosition at,
                             bool may_be_open) {
    const Launch *launch = &sample->launch;
    bool is_contradicted = output_differs(launch, edited, &sample->actual, at);
    if (!output_differs(launch, &sample->expected, &sample->actual, at))
        return !is_contradicted || !output_differs(launch, &sample->expected, edited, at);
    ByteUse use = output_use(edited, at);
    if (is_contradicted || use == BYTE_PADDING)
        return false;
    return may_be_open || (use != BYTE_BOUNDED && use != BYTE_LEFT_OUT);
}

static bool explains_outputs(const Sample *sample, const Outcome *edited, bool may_be_open) {
    if (edited->buffer_count != sample->expected.buffer_count)
        return false;
    for (OutputPosition at = {0}; at.argument < edited->buffer_count; at.argument++) {
        uint32_t length = output_length(&sample->launch, edited, at.argument);
        for (at.element = 0; at.element < length; at.element++)
            if (!explains_element(sample, edited, at, may_be_open))
                return false;
    }
    return true;
}

static bool explains_sample(Search *search, const Trial *trial, const Sample *sample,
                            Match *match) {
    const Samples *samples = search->samples;
    Arena scratch = {0};
    TrialRun run = {trial, trial->alteration, samples->suspects->dialect->packs_vectors};
    ReferenceOptions options = samples_reference_options(samples, &scratch);
    options.observe = observe;
    options.alter = trial->altered_id ? alter : NULL;
    options.context = &run;
    Outcome edited;
    Error ignored;
    bool ends_well =
        reference_run(&scratch, trial->at.module, &sample->launch, &options, &edited, &ignored) &&
        edited.status == RUN_OK;
    bool explains =
        ends_well && explains_outputs(sample, &edited, match->claim.mistake == MISTAKE_FUSED);
    match->is_bounded |=
        explains && sample->is_wrong && output_bounded(&edited, sample->first_wrong).count;
    match->is_telling |= sample->is_wrong && run.is_telling;
    match->overreaches |=
        !sample->is_wrong && run.hash != sample->hashes[trial->suspect->instr->id];
    search->spent += samples->run_cost;
    arena_free(&scratch);
    return explains;
}

static Fit fit_despite(const Samples *samples, const Sample *unexplained, const Claim *claim) {
    if (unexplained == samples->list.items)
        return FIT_NONE;
    if (unexplained->has_nan && !samples->list.items[0].has_nan)
        return FIT_WITHOUT_NANS;
    if (!samples->suspects->has_branches || claim->mistake == MISTAKE_CONSTANT_RESULT)
        return FIT_NONE;
    LIST_EACH(sample, &samples->list) {
        if (sample->is_wrong && sample->path == unexplained->path)
            return FIT_NONE;
    }
    return FIT_SOME_PATHS;
}

static uint64_t bits_at(const Sample *sample, const Outcome *outcome, OutputPosition at) {
    return output_bits(&sample->launch, outcome, at);
}

/* Whether the code gives a value that an edit could hardly hit by accident. */
static bool has_telling_value(const Samples *samples) {
    LIST_EACH(sample, &samples->list) {
        if (!sample->is_wrong)
            continue;
        OutputPosition at = sample->first_wrong;
        unsigned width = output_element_bits(&sample->launch, &sample->expected, at.argument);
        uint64_t wrong = bits_at(sample, &sample->actual, at);
        if (is_telling(wrong, width) &&
            is_telling(wrong ^ bits_at(sample, &sample->expected, at), width))
            return true;
    }
    return false;
}

static bool result_varies(const Samples *samples) {
    const Sample *first = samples->list.items;
    OutputPosition at = first->first_wrong;
    LIST_EACH(sample, &samples->list) {
        if (bits_at(sample, &sample->expected, at) != bits_at(first, &first->expected, at) ||
            bits_at(sample, &sample->actual, at) != bits_at(first, &first->actual, at))
            return true;
    }
    return false;
}

/* Among such edits, some will give almost any function whose result is one bit. */
static bool is_arbitrary(MistakeKind mistake) {
    return mistake == MISTAKE_OTHER_OPCODE || mistake == MISTAKE_OTHER_MODIFIER ||
           mistake == MISTAKE_OPERANDS_SWAPPED || mistake == MISTAKE_NEGATED ||
           mistake == MISTAKE_INVERTED;
}

/* Hundreds of edits are tried, so some would give one plain value, such as 0, by chance. */
static bool is_beyond_chance(const Samples *samples, const Match *match) {
    const Suspects *suspects = samples->suspects;
    MistakeKind mistake = match->claim.mistake;
    bool has_many_samples = samples->list.count >= TELLING_SAMPLES;
    if (mistake == MISTAKE_CARRY_FIXED)
        return has_many_samples &&
               (samples_vary_before(samples, match->suspect) || result_varies(samples));
    /* If its right result is constant too, and only feeds other work, many constants would do. */
    if (mistake == MISTAKE_CONSTANT_RESULT)
        return has_many_samples && !match->overreaches &&
               (samples_vary_at(samples, match->suspect->instr->id) || !result_varies(samples));
    if (mistake == MISTAKE_FUSED && !match->is_bounded)
        return false;
    bool is_reached = samples_reach(samples, match->suspect);
    if (is_reached && samples_have_several_wrong_values(samples))
        return true;
    if (match->fit == FIT_SOME_PATHS)
        return false;
    /* A long kernel makes an intricate value even of one wrong bit. */
    if (match->is_telling && has_telling_value(samples) && suspects->list.count <= SHORT_KERNEL)
        return true;
    /* Past a branch, the other samples may all have gone another way. */
    return is_reached && has_many_samples && !suspects->has_branches && !is_arbitrary(mistake) &&
           (mistake == MISTAKE_MINUS_ZERO_LOST || result_varies(samples));
}

enum { RANK_KEYS = 7 };

/* The lower, the better. An edit that changes more than it must comes after one that does not, and
 * what computes comes before what only carries a value. Then a producer comes before its consumer;
 * but a constant implies constants after it, so the last operation that combines values is taken.
 */
static void rank(const Match *match, uint32_t keys[RANK_KEYS]) {
    const Suspect *suspect = match->suspect;
    bool is_constant = match->claim.mistake == MISTAKE_CONSTANT_RESULT;
    bool combines = suspect->sources.count > 1;
    *keys++ = match->may_be_chance;
    *keys++ = match->fit;
    *keys++ = match->claim.mistake;
    *keys++ = match->overreaches;
    *keys++ = suspect->role;
    *keys++ = is_constant && !combines;
    *keys = is_constant && combines ? ~suspect->instr->id : suspect->instr->id;
}

static bool is_better(const Match *a, const Match *b) {
    uint32_t ours[RANK_KEYS], theirs[RANK_KEYS];
    rank(a, ours);
    rank(b, theirs);
    size_t i = 0;
    while (i + 1 < RANK_KEYS && ours[i] == theirs[i])
        i++;
    return ours[i] < theirs[i];
}

bool search_is_spent(const Search *search) {
    return search->spent > SEARCH_BUDGET;
}

void trial_begin(Trial *trial, const Search *search, const Suspect *suspect) {
    *trial = (Trial){.suspect = suspect, .at = suspect->at};
    const Suspects *suspects = search->samples->suspects;
    trial->at.module = module_copy(&trial->arena, suspects->module);
    for (uint32_t i = 0; suspects->dialect->drop_promises && i < suspects->list.count; i++) {
        Cursor at = suspects->list.items[i].at;
        at.module = trial->at.module;
        suspects->dialect->drop_promises(cursor_instr(&at));
    }
}

/* Each match costs a run of every sample. */
static bool has_enough_better(const Search *search, MistakeKind mistake) {
    if (search->matches.count < ENOUGH_MATCHES)
        return false;
    const Match *last = &search->matches.items[ENOUGH_MATCHES - 1];
    return last->fit == FIT_ALL && !last->may_be_chance && last->claim.mistake <= mistake;
}

void trial_finish(Trial *trial, Search *search, Claim claim) {
    const Samples *samples = search->samples;
    bool is_wanted = !search_is_spent(search) && !has_enough_better(search, claim.mistake);
    Match match = {trial->suspect, claim, is_wanted ? FIT_ALL : FIT_NONE};
    for (uint32_t i = 0; i < samples->list.count && match.fit != FIT_NONE; i++) {
        const Sample *sample = &samples->list.items[i];
        Fit fit = explains_sample(search, trial, sample, &match)
                      ? FIT_ALL
                      : fit_despite(samples, sample, &claim);
        match.fit = MAX_OF(match.fit, fit);
    }
    arena_free(&trial->arena);
    if (match.fit == FIT_NONE)
        return;
    match.may_be_chance = !is_beyond_chance(samples, &match);
    uint32_t place = search->matches.count;
    while (place && is_better(&match, &search->matches.items[place - 1]))
        place--;
    LIST_INSERT(search->arena, &search->matches, place, match);
}

void search_try_instr(Search *search, const Suspect *suspect, const Instr *replacement,
                      Claim claim) {
    Trial trial;
    trial_begin(&trial, search, suspect);
    Instr *instr = cursor_instr(&trial.at);
    *instr = instr_copy(&trial.arena, replacement);
    const ExplainDialect *dialect = search->samples->suspects->dialect;
    if (dialect->drop_promises)
        dialect->drop_promises(instr);
    trial_finish(&trial, search, claim);
}

void search_try_result(Search *search, const Suspect *suspect, Alteration alteration, Claim claim) {
    Trial trial;
    trial_begin(&trial, search, suspect);
    trial.alteration = alteration;
    trial.altered_id = suspect->instr->id;
    trial_finish(&trial, search, claim);
}

/* The source goes through a copy, whose result is altered. */
void search_try_source(Search *search, const Suspect *suspect, const SuspectSource *source,
                       Alteration alteration, Claim claim) {
    const Suspects *suspects = search->samples->suspects;
    Trial trial;
    trial_begin(&trial, search, suspect);
    Operand value = cursor_instr(&trial.at)->operands[source->operand], plain = value;
    plain.negated = false;
    plain.selector = 0;
    const Type *type = value.kind == OPERAND_VARIABLE
                           ? cursor_function(&trial.at)->variables.items[value.index].type
                           : source->type;
    Operand copy =
        cursor_new_variable(&trial.at, module_editor(suspects->module)->number_type(type));
    trial.alteration = alteration;
    trial.at.id = trial.altered_id = suspects->last_id + 1;
    suspects->dialect->copy(&trial.at, copy, plain);
    copy.negated = value.negated;
    copy.selector = value.selector;
    cursor_instr(&trial.at)->operands[source->operand] = copy;
    trial_finish(&trial, search, claim);
}
