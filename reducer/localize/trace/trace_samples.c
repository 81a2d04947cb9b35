#include "reducer/localize/trace/trace_samples.h"

#include <string.h>

#include "core/base/random.h"

enum {
    JUNK_SEEDS = 6,
    /* All samples together may take about this much. */
    MOST_REFERENCE_STEPS = 1 << 20,
    MOST_TRACED_STEPS = 1 << 16,
    MOST_COPIED_BYTES = 1 << 24,
    STEPS_TO_START = 100, /* what starting a run costs */
    STEP_GROWTH = 8,
    MOST_PROBED_ARGS = 64,
};

static size_t buffer_bytes(const Launch *launch) {
    size_t bytes = 0;
    LIST_EACH(arg, &launch->args) {
        bytes += arg_buffer_bytes(arg);
    }
    return bytes;
}

uint32_t trace_samples_output_bits(const TraceSamples *samples, const uint8_t *buffer) {
    uint32_t bits = 0;
    memcpy(&bits, buffer + samples->offset, samples->size);
    return bits << samples->word_shift;
}

static bool has_right_output(const TraceSamples *samples, const TraceSample *sample,
                             const Outcome *actual) {
    const Buffer *expected = &sample->expected.buffers[samples->at.argument];
    if (!output_differs(&sample->launch, &sample->expected, actual, samples->at))
        return true;
    /* The rest of the element may be wrong for a reason of its own. */
    bool is_known =
        !expected->known ||
        count_ones(trace_samples_output_bits(samples, expected->known)) == 8 * samples->size;
    return is_known &&
           trace_samples_output_bits(samples, expected->bytes) ==
               trace_samples_output_bits(samples, actual->buffers[samples->at.argument].bytes);
}

static bool run_traced(TraceSamples *samples, const TraceSample *sample, RunRequest request,
                       MachineTrace *trace, Outcome *actual) {
    *trace = (MachineTrace){samples->arena, &samples->code, samples->threads};
    request.trace = trace;
    return emulation_run(samples->emulation, samples->arena, &request, &sample->expected, actual);
}

static bool run_reference(const TraceSamples *samples, Arena *arena, const Launch *launch,
                          bool log_accesses, Outcome *outcome) {
    const Outcome *first = &samples->items[0].expected;
    OutputVariableList variables = outcome_variables(arena, first, "");
    ReferenceOptions options = {.max_steps = STEP_GROWTH * (first->steps + first->bulk_steps + 1),
                                .log_accesses = log_accesses,
                                .variables = &variables};
    Error ignored;
    return reference_run(arena, &samples->emulation->module, launch, &options, outcome, &ignored) &&
           outcome->status == RUN_OK && outcome->buffer_count == first->buffer_count;
}

/* The last thread that stores the byte in the reference, or 0. */
static uint32_t expected_writer(const TraceSamples *samples, uint32_t offset) {
    Arena scratch = {0};
    Outcome outcome;
    const LoggedAccess *write =
        run_reference(samples, &scratch, &samples->items[0].launch, true, &outcome)
            ? output_last_write(&outcome.log, samples->at.argument, offset)
            : NULL;
    uint32_t thread = write ? write->thread : 0;
    arena_free(&scratch);
    return thread;
}

static bool slice_first_sample(TraceSamples *samples) {
    TraceSample *first = samples->items;
    uint32_t offset =
        output_wrong_byte(&first->launch, &first->expected, &first->actual, samples->at);
    uint32_t thread = expected_writer(samples, offset), block = dim3_volume(first->launch.block);
    if (first->trace.is_cut_short) {
        samples->threads = (ThreadRange){thread - thread % block, block};
        if (!run_traced(samples, first, first->request, &first->trace, &first->actual) ||
            first->trace.is_cut_short)
            return false;
    }
    uint64_t buffer = (uintptr_t)first->actual.buffers[samples->at.argument].bytes;
    samples->flow = value_flow_build(samples->arena, &first->trace, buffer + offset, thread);
    uint32_t word = (uint32_t)(samples->flow.word_place - buffer);
    uint32_t size = output_element_bits(&first->launch, &first->expected, samples->at.argument) / 8;
    uint32_t element = offset - offset % size;
    samples->at.element = element / size;
    samples->offset = MAX_OF(word, element);
    samples->size = MIN_OF(word + samples->flow.word_size, element + size) - samples->offset;
    samples->word_shift = 8 * (samples->offset - word);
    /* Else another block may have stored it. */
    return samples->flow.nodes.items[FLOW_OUTPUT].step || samples->threads.count > block;
}

bool trace_samples_start(TraceSamples *samples, Arena *arena, const Emulation *emulation,
                         const Outcome *expected) {
    *samples = (TraceSamples){arena, emulation, {arena}, {0, UINT32_MAX}, .count = 1};
    TraceSample *first = samples->items;
    *first = (TraceSample){*emulation->launch, *expected, .is_wrong = true};
    first->request = emulation_request(emulation, arena, &first->launch, expected);
    /* The bug may show only when diverged lanes run in another order. */
    for (; run_traced(samples, first, first->request, &first->trace, &first->actual);
         first->request.group_order++) {
        if (outputs_count_differences(&first->launch, expected, &first->actual, &samples->at))
            return slice_first_sample(samples);
        if (!first->actual.diverged || first->request.group_order + 1 >= emulation->group_orders)
            break;
    }
    return false;
}

static uint64_t vary_number(Random *random, uint64_t old, unsigned bits) {
    enum { SMALL = 70 };
    uint64_t sign = UINT64_C(1) << (bits - 1), any = random_next(random);
    uint64_t bit = UINT64_C(1) << random_below(random, bits);
    const uint64_t edges[] = {0, 1, UINT64_MAX, sign, sign - 1};
    const uint64_t choices[] = {any,        any,         any,
                                old ^ bit,  old ^ bit,   old ^ (any & (bit - 1)),
                                old ^ sign, any % SMALL, edges[any % COUNT_OF(edges)]};
    return RANDOM_PICK(random, choices) & low_mask(bits);
}

/* `arg` is of a copy of the launch. */
static void vary_arg(Arena *arena, Random *random, Arg *arg) {
    if (arg->kind == ARG_SCALAR) {
        arg->bits = vary_number(random, arg->bits, arg->type->bits);
    } else if (arg->kind == ARG_STRUCT) {
        Arg *fields = arena_copy(arena, arg->fields, arg->count * sizeof(Arg));
        for (uint32_t i = 0; i < arg->count; i++)
            vary_arg(arena, random, &fields[i]);
        arg->fields = fields;
    } else if (arg->kind == ARG_BUFFER && !arg->fields && arg->count) {
        size_t total = arg_buffer_bytes(arg), size = MIN_OF(total / arg->count, sizeof(uint64_t));
        uint8_t *bytes = arena_copy(arena, arg->bytes, total);
        for (size_t at = 0; size && at + size <= total; at += size) {
            uint64_t number = 0;
            memcpy(&number, bytes + at, size);
            number = vary_number(random, number, 8 * (unsigned)size);
            memcpy(bytes + at, &number, size);
        }
        arg->bytes = bytes;
        arg->recipe = NULL;
    }
}

static Launch first_launch(const TraceSamples *samples, Arena *arena) {
    Launch launch = samples->items[0].launch;
    launch.args.items = arena_copy(arena, launch.args.items, launch.args.count * sizeof(Arg));
    return launch;
}

/* Varies each of `args` with that chance, and at least one. */
static void vary_args(Arena *arena, Random *random, IndexList args, uint32_t percent,
                      Launch *launch) {
    uint32_t certain = args.count ? random_below(random, args.count) : 0;
    for (uint32_t i = 0; i < args.count; i++)
        if (random_percent(random, percent) || i == certain)
            vary_arg(arena, random, &launch->args.items[args.items[i]]);
}

static bool expect_output(const TraceSamples *samples, Arena *arena, const Launch *launch,
                          Outcome *expected) {
    if (!run_reference(samples, arena, launch, false, expected))
        return false;
    ByteUse use = output_use(expected, samples->at);
    return use != BYTE_LEFT_OUT &&
           (use == BYTE_UNTOUCHED) ==
               (output_use(&samples->items[0].expected, samples->at) == BYTE_UNTOUCHED);
}

/* Not so an index, for one. */
static bool may_vary(const TraceSamples *samples, Random *random, IndexList args) {
    enum { TRIES = 3, NEEDED = 2 };
    uint32_t defined = 0;
    for (uint32_t i = 0; i < TRIES && defined < NEEDED && i - defined <= TRIES - NEEDED; i++) {
        Arena scratch = {0};
        Outcome expected;
        Launch launch = first_launch(samples, &scratch);
        vary_args(&scratch, random, args, 100, &launch);
        defined += expect_output(samples, &scratch, &launch, &expected);
        arena_free(&scratch);
    }
    return defined == NEEDED;
}

typedef struct ArgSorter {
    uint32_t probes_left;
    IndexList free;     /* most of their values leave the output defined */
    IndexList delicate; /* few do */
} ArgSorter;

/* Halves `args` until the parts may vary. */
static void sort_args(const TraceSamples *samples, Random *random, IndexList args,
                      ArgSorter *sorter) {
    if (!args.count || !sorter->probes_left)
        return;
    sorter->probes_left--;
    bool are_free = may_vary(samples, random, args);
    if (are_free || args.count == 1) {
        IndexList *list = are_free ? &sorter->free : &sorter->delicate;
        LIST_EACH(arg, &args) {
            LIST_PUSH(samples->arena, list, *arg);
        }
        return;
    }
    uint32_t half = args.count / 2;
    sort_args(samples, random, (IndexList){args.items, half}, sorter);
    sort_args(samples, random, (IndexList){args.items + half, args.count - half}, sorter);
}

static void add_sample(TraceSamples *samples, Launch launch) {
    TraceSample *sample = &samples->items[samples->count];
    *sample = (TraceSample){launch};
    Arena scratch = {0};
    bool is_defined = expect_output(samples, &scratch, &launch, &sample->expected);
    if (is_defined)
        sample->expected = outcome_keep(samples->arena, &sample->expected);
    arena_free(&scratch);
    if (!is_defined)
        return;
    sample->request =
        emulation_request(samples->emulation, samples->arena, &sample->launch, &sample->expected);
    sample->request.group_order = samples->items[0].request.group_order;
    if (!run_traced(samples, sample, sample->request, &sample->trace, &sample->actual) ||
        sample->trace.is_cut_short)
        return;
    sample->is_wrong = !has_right_output(samples, sample, &sample->actual);
    samples->count++;
}

void trace_samples_vary(TraceSamples *samples) {
    const TraceSample *first = samples->items;
    uint64_t runs = MIN_OF(MOST_REFERENCE_STEPS / (first->expected.steps + 1),
                           MOST_COPIED_BYTES / (buffer_bytes(&first->launch) + 1));
    ArgSorter sorter = {(uint32_t)MIN_OF(runs, MOST_PROBED_ARGS)};
    uint32_t wanted = (uint32_t)MIN_OF(runs, MOST_TRACED_STEPS / (first->trace.steps.count + 1));
    wanted = MIN_OF(wanted, MOST_SAMPLES);
    IndexList all = {0};
    for (uint32_t i = 0; i < first->launch.args.count; i++)
        LIST_PUSH(samples->arena, &all, i);
    Random random = random_seeded(0);
    sort_args(samples, &random, all, &sorter);
    /* Small changes tend to keep the bug, and large ones tell values apart. */
    static const uint32_t percents[] = {100, 0, 100, 30};
    for (uint32_t i = 0; all.count && samples->count < wanted && i < 2 * wanted; i++) {
        Launch launch = first_launch(samples, samples->arena);
        vary_args(samples->arena, &random, sorter.free, percents[i % COUNT_OF(percents)], &launch);
        if (!sorter.free.count || random_percent(&random, 50))
            vary_args(samples->arena, &random, sorter.delicate, 0, &launch);
        add_sample(samples, launch);
    }
}

bool trace_samples_junk_matters(TraceSamples *samples, MachineTrace *trace) {
    const TraceSample *first = samples->items;
    uint32_t argument = samples->at.argument;
    RunRequest request = first->request;
    for (request.junk = 1; request.junk <= JUNK_SEEDS; request.junk++) {
        Arena scratch = {0};
        Outcome actual;
        bool differs =
            emulation_run(samples->emulation, &scratch, &request, &first->expected, &actual) &&
            trace_samples_output_bits(samples, actual.buffers[argument].bytes) !=
                trace_samples_output_bits(samples, first->actual.buffers[argument].bytes);
        arena_free(&scratch);
        if (differs)
            return run_traced(samples, first, request, trace, &actual);
    }
    return false;
}

static bool spoils_an_output(const TraceSample *sample, const Outcome *patched) {
    const Launch *launch = &sample->launch;
    for (OutputPosition at = {0}; at.argument < sample->expected.buffer_count; at.argument++)
        for (at.element = 0; at.element < output_length(launch, &sample->expected, at.argument);
             at.element++)
            if (output_differs(launch, &sample->expected, patched, at) &&
                !output_differs(launch, &sample->expected, &sample->actual, at))
                return true;
    return false;
}

bool trace_samples_patch_repairs(TraceSamples *samples, uint32_t index, const TracePatch *patch) {
    enum { BYTES_PER_STEP = 1024, LANES_PER_STEP = 8 };
    const TraceSample *sample = &samples->items[index];
    RunRequest request = sample->request;
    request.trace = &(MachineTrace){.patch = patch};
    request.max_steps = 2 * sample->actual.steps + STEPS_TO_START;
    request.watch = NULL;
    Arena scratch = {0};
    Outcome actual;
    bool repairs =
        emulation_run(samples->emulation, &scratch, &request, &sample->expected, &actual) &&
        has_right_output(samples, sample, &actual) &&
        /* Another path may give this one output by chance. */
        !(patch->target.is_boolean && spoils_an_output(sample, &actual));
    arena_free(&scratch);
    samples->patch_steps +=
        STEPS_TO_START + MAX_OF(sample->trace.steps.count, sample->actual.steps / LANES_PER_STEP) +
        buffer_bytes(&sample->launch) / BYTES_PER_STEP;
    return repairs;
}
