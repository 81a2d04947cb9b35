#include "reducer/localize/explain/samples.h"

#include "reducer/localize/explain/inputs.h"

enum {
    EMULATED_SAMPLES = 160,
    HARDWARE_SAMPLES = 48,
    /* Costs are in the reference's steps. */
    SAMPLING_BUDGET = 300 * 1000,
    MOST_RUN_COST = 100 * 1000,
    START_COST = 100,
    BYTES_PER_STEP = 16,
    /* Other inputs may make a loop this much longer. */
    STEP_GROWTH = 4,
    EXTRA_STEPS = 2000,
    OTHER_SCHEDULES = 2,
};

typedef LIST(const Type *) TypeList;

typedef struct Watch {
    const Suspects *suspects;
    TypeList *types; /* as which each instruction's result is written or read, by its id */
    Sample *sample;
} Watch;

uint64_t sample_hash_result(uint64_t hash, const Observation *observation) {
    Uint128 bits = observation->exact ? observation->bits : 0;
    return random_mix(hash + (uint64_t)(bits >> 64), (uint64_t)bits + observation->exact);
}

static void note_value(Sample *sample, const Type *type, Uint128 bits) {
    const Type *element = type_scalar(type);
    for (unsigned at = 0; at < MIN_OF(type->bits, 128); at += element->bits) {
        Uint128 part = bits >> at & low_mask128(element->bits);
        if (element->kind == TYPE_FLOAT)
            sample->has_nan |= float_is_nan(element->format, (uint64_t)part);
        else
            sample->has_least |= element->bits >= 8 && part == (Uint128)1 << (element->bits - 1);
    }
}

static void observe(void *context, const Observation *observation) {
    Watch *watch = context;
    uint32_t id = observation->instr->id;
    watch->sample->hashes[id] = sample_hash_result(watch->sample->hashes[id], observation);
    watch->sample->path = random_mix(watch->sample->path, id);
    LIST_EACH(type, &watch->types[id]) {
        if (observation->exact)
            note_value(watch->sample, *type, observation->bits);
    }
}

static TypeList *find_result_types(Arena *arena, const Suspects *suspects) {
    TypeList *types = ARENA_ARRAY(arena, TypeList, suspects->last_id + 1);
    LIST_EACH(suspect, &suspects->list) {
        if (suspect->type &&
            (suspect->role == ROLE_COMPUTE || type_scalar(suspect->type)->kind == TYPE_FLOAT))
            LIST_PUSH(arena, &types[suspect->instr->id], suspect->type);
        LIST_EACH(source, &suspect->sources) {
            if (source->writer && suspect->role == ROLE_COMPUTE)
                LIST_PUSH(arena, &types[source->writer->instr->id], source->type);
        }
    }
    return types;
}

/* IR's parameters are values that no instruction gives. */
static void note_parameters(const Samples *samples, Sample *sample) {
    const ParamList *params = &samples->code.entry->params;
    for (uint32_t i = 0; i < MIN_OF(params->count, sample->launch.args.count); i++) {
        const Operand *param = &params->items[i].value;
        const Arg *arg = &sample->launch.args.items[i];
        if (param->kind == OPERAND_VARIABLE && arg->kind == ARG_SCALAR && param->type &&
            param->type->bits)
            note_value(sample, param->type, arg->bits);
    }
}

ReferenceOptions samples_reference_options(const Samples *samples, Arena *arena) {
    const Outcome *first = &samples->list.items[0].expected;
    OutputVariableList *variables = ARENA_NEW(arena, OutputVariableList);
    *variables = outcome_variables(arena, first, "");
    return (ReferenceOptions){STEP_GROWTH * first->steps + EXTRA_STEPS, .variables = variables};
}

static bool is_same_in_other_orders(const Samples *samples, Arena *scratch, const Sample *sample,
                                    const Outcome *outcome) {
    ReferenceOptions options = samples_reference_options(samples, scratch);
    for (options.schedule = 1; options.schedule <= OTHER_SCHEDULES; options.schedule++) {
        Outcome other;
        Error ignored;
        if (!reference_run(scratch, samples->suspects->module, &sample->launch, &options, &other,
                           &ignored) ||
            other.status != RUN_OK ||
            outputs_hash(&other, outcome) != outputs_hash(outcome, outcome))
            return false;
    }
    return true;
}

/* Fills in all but the code's outcome. */
static bool run_reference(const Samples *samples, Arena *arena, Sample *sample) {
    Arena scratch = {0};
    const Suspects *suspects = samples->suspects;
    Watch watch = {suspects, find_result_types(&scratch, suspects), sample};
    ReferenceOptions options = samples_reference_options(samples, &scratch);
    options.observe = observe;
    options.context = &watch;
    sample->hashes = ARENA_ARRAY(arena, uint64_t, suspects->last_id + 1);
    Outcome outcome;
    Error ignored;
    bool ends_well =
        reference_run(&scratch, suspects->module, &sample->launch, &options, &outcome, &ignored) &&
        outcome.status == RUN_OK &&
        (!outcome.order_matters || is_same_in_other_orders(samples, &scratch, sample, &outcome));
    if (ends_well) {
        sample->expected = outcome_keep(arena, &outcome);
        sample->path = random_mix(sample->path, outcome.steps);
    }
    note_parameters(samples, sample);
    arena_free(&scratch);
    return ends_well;
}

static void compare(Sample *sample) {
    sample->is_wrong = outputs_count_differences(&sample->launch, &sample->expected,
                                                 &sample->actual, &sample->first_wrong);
    sample->has_nan |= sample->is_wrong &&
                       output_holds_nan(&sample->launch, &sample->expected, sample->first_wrong);
}

bool sample_run(const Samples *samples, Arena *arena, const Launch *launch, Sample *sample,
                bool *is_usable, Error *err) {
    *sample = (Sample){*launch};
    *is_usable = false;
    Judgement judgement;
    if (!run_reference(samples, arena, sample))
        return true;
    if (!judge_rerun(&samples->code, arena, launch, &sample->expected, 0, &judgement, err))
        return false;
    *is_usable = judgement.verdict == VERDICT_MISCOMPILE || verdict_matches(judgement.verdict);
    sample->actual = judgement.actual;
    if (*is_usable)
        compare(sample);
    return true;
}

typedef struct Sampler {
    Samples *samples;
    Arena *arena;
    InputSource inputs;
    uint32_t wanted, attempts_left;
    /* For each argument: in how many percent of its variations the kernel stayed defined. So an
     * index is seldom varied. */
    uint32_t *freedom;
} Sampler;

static bool wants_more(const Sampler *sampler) {
    return sampler->samples->list.count < sampler->wanted && sampler->attempts_left;
}

static Launch first_launch(const Sampler *sampler) {
    Launch launch = sampler->samples->list.items[0].launch;
    launch.args.items =
        arena_copy(sampler->arena, launch.args.items, launch.args.count * sizeof(Arg));
    return launch;
}

static bool add_sample(Sampler *sampler, const Launch *launch, bool is_fresh, bool *is_usable,
                       Error *err) {
    Samples *samples = sampler->samples;
    Sample sample;
    sampler->attempts_left--;
    if (!sample_run(samples, sampler->arena, launch, &sample, is_usable, err))
        return false;
    /* On hardware each of these costs a time limit or a fresh process. */
    if ((sample.actual.status == RUN_HANG || sample.actual.status == RUN_FAULT) &&
        judge_uses_hardware(samples->code.judge))
        sampler->attempts_left = 0;
    sample.is_fresh = is_fresh;
    samples->wrong_count += sample.is_wrong;
    if (*is_usable)
        LIST_PUSH(sampler->arena, &samples->list, sample);
    return true;
}

static bool vary_one_at_a_time(Sampler *sampler, Error *err) {
    uint32_t args = sampler->samples->list.items[0].launch.args.count;
    uint32_t fills = MIN_OF(MAX_OF(sampler->wanted / 2 / MAX_OF(args, 1), 1), FILL_COUNT);
    for (uint32_t i = 0; i < args * fills && wants_more(sampler); i++) {
        Launch launch = first_launch(sampler);
        Arg *arg = &launch.args.items[i % args];
        bool is_usable;
        if (!input_can_vary(arg))
            continue;
        *arg = input_vary(&sampler->inputs, sampler->arena, arg, (InputFill)(i / args));
        if (!add_sample(sampler, &launch, false, &is_usable, err))
            return false;
        sampler->freedom[i % args] += is_usable ? 100 / fills : 0;
    }
    return true;
}

/* Every other launch keeps half of the first's inputs, so that a rare bug shows again. */
static bool vary_together(Sampler *sampler, Error *err) {
    for (bool is_fresh = true, is_usable; wants_more(sampler); is_fresh = !is_fresh) {
        Launch launch = first_launch(sampler);
        for (uint32_t i = 0; i < launch.args.count; i++)
            if (random_percent(&sampler->inputs.random, sampler->freedom[i] / (is_fresh ? 1 : 2)))
                launch.args.items[i] =
                    input_vary(&sampler->inputs, sampler->arena, &launch.args.items[i], FILL_DRAWN);
        if (!add_sample(sampler, &launch, is_fresh, &is_usable, err))
            return false;
    }
    return true;
}

static uint64_t cost_of_run(const Suspects *suspects, const Outcome *outcome) {
    uint64_t cost = START_COST + suspects->last_id + outcome->steps + outcome->bulk_steps;
    for (uint32_t i = 0; i < outcome->buffer_count; i++)
        cost += outcome->buffers[i].size / BYTES_PER_STEP;
    return cost;
}

bool samples_take(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                  const Suspects *suspects, Samples *samples, Error *err) {
    *samples = (Samples){suspects, .run_cost = cost_of_run(suspects, &judgement->expected)};
    Sample first = {kernel->launches.items[judgement->launch], judgement->expected,
                    judgement->actual};
    if (samples->run_cost > MOST_RUN_COST || !first.expected.buffers || !first.actual.buffers)
        return true;
    compare(&first);
    if (!first.is_wrong)
        return true;
    if (!judge_load_code(judge, arena, kernel, judgement, &samples->code, err))
        return false;
    LIST_PUSH(arena, &samples->list, first);
    samples->wrong_count = 1;
    /* Where the order of threads changes a result, only the judge knows which are right. */
    if (!run_reference(samples, arena, samples->list.items))
        return true;
    uint32_t wanted =
        (uint32_t)MIN_OF(judge_uses_hardware(judge) ? HARDWARE_SAMPLES : EMULATED_SAMPLES,
                         SAMPLING_BUDGET / samples->run_cost);
    Sampler sampler = {samples, arena,      input_source_create(arena, suspects),
                       wanted,  2 * wanted, ARENA_ARRAY(arena, uint32_t, first.launch.args.count)};
    return vary_one_at_a_time(&sampler, err) && vary_together(&sampler, err);
}

bool samples_vary_at(const Samples *samples, uint32_t id) {
    LIST_EACH(sample, &samples->list) {
        if (sample->hashes[id] != samples->list.items[0].hashes[id])
            return true;
    }
    return false;
}

bool samples_vary_before(const Samples *samples, const Suspect *suspect) {
    LIST_EACH(source, &suspect->sources) {
        if (source->is_constant || !suspect->type ||
            (source->type->bits == 1 && suspect->type->bits > 1))
            continue;
        if (!source->writer_ids.count && suspect->role != ROLE_CAST)
            return true;
        LIST_EACH(id, &source->writer_ids) {
            if (samples_vary_at(samples, *id))
                return true;
        }
    }
    return false;
}

bool samples_reach(const Samples *samples, const Suspect *suspect) {
    LIST_EACH(source, &suspect->sources) {
        if (!source->is_constant && !source->writer_ids.count)
            return true;
    }
    return !suspect->type || samples_vary_at(samples, suspect->instr->id) ||
           samples_vary_before(samples, suspect);
}

bool samples_have_several_wrong_values(const Samples *samples) {
    enum { SEVERAL = 3 };
    uint64_t seen[SEVERAL];
    uint32_t count = 0;
    for (const Sample *sample = samples->list.items;
         count < SEVERAL && sample < samples->list.items + samples->list.count; sample++) {
        if (!sample->is_wrong)
            continue;
        seen[count] =
            random_mix(output_bits(&sample->launch, &sample->expected, sample->first_wrong),
                       output_bits(&sample->launch, &sample->actual, sample->first_wrong));
        uint32_t same = 0;
        while (seen[same] != seen[count])
            same++;
        count += same == count;
    }
    return count == SEVERAL;
}
