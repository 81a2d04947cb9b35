#include "reducer/localize/explain/search.h"

#include "core/program/edit.h"

enum {
    SEARCH_BUDGET = 1000 * 1000, /* in the reference's steps */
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
    run->is_telling |= observation->exact && bits_are_telling((uint64_t)observation->bits, 64);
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

static Match match_samples(Search *search, const Trial *trial, Claim claim) {
    const Samples *samples = search->samples;
    Match match = {trial->suspect, claim, FIT_ALL};
    for (uint32_t i = 0; i < samples->list.count && match.fit != FIT_NONE; i++) {
        const Sample *sample = &samples->list.items[i];
        Fit fit = explains_sample(search, trial, sample, &match)
                      ? FIT_ALL
                      : fit_despite(samples, sample, &claim);
        match.fit = MAX_OF(match.fit, fit);
    }
    return match;
}

static bool fits_near_argument(Search *search, Trial *trial, const Match *match) {
    Alteration *alteration = &trial->alteration;
    for (size_t i = 0; i < COUNT_OF(alteration->near_arguments); i++) {
        alteration->argument = alteration->near_arguments[i];
        if (alteration->argument && match_samples(search, trial, match->claim).fit <= match->fit)
            return true;
    }
    return false;
}

void trial_finish(Trial *trial, Search *search, Claim claim) {
    bool is_wanted = !search_is_spent(search) && !has_enough_better(search, claim.mistake);
    Match match = is_wanted ? match_samples(search, trial, claim) : (Match){.fit = FIT_NONE};
    if (match.fit != FIT_NONE && fits_near_argument(search, trial, &match)) {
        match.claim.detail = NULL;
        match.claim.predicate = trial->alteration.vague;
        match.is_vague = true;
    }
    arena_free(&trial->arena);
    if (match.fit == FIT_NONE)
        return;
    match.may_be_chance = !match_is_beyond_chance(&match, search->samples);
    uint32_t place = search->matches.count;
    while (place && match_is_better(&match, &search->matches.items[place - 1]))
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
