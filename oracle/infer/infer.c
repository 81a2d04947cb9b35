/* The search for each kernel has two steps. First it finds a baseline: one launch of small values
 * that the reference accepts. Then it draws launches with random and edge values around that. */
#include "oracle/infer/infer.h"

#include "core/base/stop.h"
#include "core/program/launch_flags.h"
#include "oracle/infer/geometry.h"
#include "oracle/infer/guess.h"
#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"

enum {
    /* Step budgets for one kernel. Setting a run up costs about a step for every 8 bytes. */
    BASELINE_STEPS = 4 * 1000 * 1000,
    ALL_BASELINE_STEPS = 24 * 1000 * 1000,
    DRAW_STEPS = 3 * 1000 * 1000,
    BYTES_PER_STEP = 8,
    FEWEST_INPUTS = 8,
    MOST_INPUTS = 256,
    DRAWS_PER_INPUT = 4,
    MOST_KERNELS = 1024,
    MOST_KERNELS_WITH_MANY_INPUTS = 16,
    FIRST_BUFFER_BYTES = 1 << 16,
    LARGE_BUFFER_BYTES = 1 << 20,
    LEAST_DRAWN_BYTES = 1 << 9,
    /* Every GPU gives a block this much without being asked. */
    USUAL_SHARED_BYTES = 48 << 10,
    LEAST_SHARED_BYTES = 1 << 8,
};

/* Worst first. */
typedef enum Quality {
    QUALITY_NO_LAUNCH,
    QUALITY_UNDEFINED,
    QUALITY_UNSUPPORTED,
    QUALITY_NO_OUTPUT, /* it ends well, but writes nothing that can be compared */
    QUALITY_USEFUL,
} Quality;

typedef struct Attempt {
    Quality quality;
    Launch launch;
    Outcome outcome;
} Attempt;

typedef struct Search {
    Arena arena; /* for what does not outlast it */
    const Module *module;
    const InferOptions *options;
    ArgLayout layout;
    Random random;
    uint64_t max_steps, spent;
    Error problem; /* of the last guess that made no launch */
} Search;

static Quality quality_of(const Launch *launch, const Outcome *outcome) {
    if (outcome->status != RUN_OK)
        return outcome->status == RUN_UNSUPPORTED ? QUALITY_UNSUPPORTED : QUALITY_UNDEFINED;
    bool is_useful = (outputs_were_written(outcome) && !outcome->detail) ||
                     outputs_have_specified_change(launch, outcome);
    return is_useful ? QUALITY_USEFUL : QUALITY_NO_OUTPUT;
}

static Attempt try_guess(Search *search, Arena *arena, const Guess *guess) {
    Attempt attempt = {QUALITY_NO_LAUNCH};
    ReferenceOptions options = {.max_steps = search->max_steps, .log_accesses = true};
    if (!guess_launch(arena, &search->layout, guess, &attempt.launch, &search->problem) ||
        !reference_run(arena, search->module, &attempt.launch, &options, &attempt.outcome,
                       &search->problem))
        return attempt;
    search->spent += attempt.outcome.steps;
    LIST_EACH(arg, &attempt.launch.args) {
        search->spent += arg_buffer_bytes(arg) / BYTES_PER_STEP;
    }
    attempt.quality = quality_of(&attempt.launch, &attempt.outcome);
    return attempt;
}

static Quality rate_guess(Search *search, const Guess *guess, const char **detail) {
    Arena scratch = {0};
    Attempt attempt = try_guess(search, &scratch, guess);
    if (detail)
        *detail =
            arena_string(&search->arena, attempt.outcome.detail ? attempt.outcome.detail : "");
    arena_free(&scratch);
    return attempt.quality;
}

/* Cuts each buffer to what was accessed, and zeroes those that were not read. */
static Guess trim(Search *search, Arena *arena, const Guess *guess, const Attempt *attempt) {
    Guess trimmed = guess_copy(arena, &search->layout, guess);
    uint64_t *ends = ARENA_ARRAY(arena, uint64_t, attempt->launch.args.count);
    bool *is_read = ARENA_ARRAY(arena, bool, attempt->launch.args.count);
    LIST_EACH(entry, &attempt->outcome.log) {
        if (entry->buffer == NO_BUFFER)
            continue;
        ends[entry->buffer] = MAX_OF(ends[entry->buffer], entry->offset + entry->access.size);
        is_read[entry->buffer] |= access_reads(&entry->access);
    }
    for (uint32_t i = 0; i < search->layout.fields.count; i++) {
        uint32_t argument = search->layout.fields.items[i].parameter;
        if (attempt->launch.args.items[argument].kind != ARG_BUFFER)
            continue;
        trimmed.choices[i].bytes = ends[argument];
        if (!is_read[argument])
            trimmed.choices[i].fill = FILL_ZERO;
    }
    return trimmed;
}

/* Pushes the guess's launch, trimmed if that does no harm, unless its quality is too low. */
static bool keep_guess(Search *search, Arena *arena, const Guess *guess, Quality least,
                       LaunchList *launches) {
    Arena scratch = {0};
    Attempt attempt = try_guess(search, &scratch, guess);
    if (attempt.quality >= MAX_OF(least, QUALITY_NO_OUTPUT)) {
        Guess trimmed = trim(search, &scratch, guess, &attempt);
        Attempt smaller = try_guess(search, &scratch, &trimmed);
        attempt = smaller.quality >= attempt.quality ? smaller : attempt;
    }
    if (attempt.quality >= least)
        LIST_PUSH(arena, launches, launch_copy(arena, &attempt.launch));
    arena_free(&scratch);
    return attempt.quality >= least;
}

typedef struct Baseline {
    Guess guess;
    Quality quality;
    const char *first_failure; /* why the first guess failed */
    Dim3 first_block;
} Baseline;

/* One candidate for the baseline. */
typedef struct BaselineSizes {
    uint32_t size; /* of every integer; 0 for the number of threads */
    uint64_t buffer_bytes;
    uint32_t flip_percent;
} BaselineSizes;

static Guess small_guess(Search *search, Launch geometry, const BaselineSizes *sizes) {
    uint32_t count = search->layout.fields.count;
    Guess guess = {geometry, ARENA_ARRAY(&search->arena, FieldChoice, count)};
    uint32_t threads = dim3_volume(geometry.grid) * dim3_volume(geometry.block);
    bool is_flat = geometry.block.y == 1 && threads > 1;
    for (uint32_t i = 0; i < count; i++)
        guess.choices[i] = (FieldChoice){FILL_SMALL, i + 1,
                                         sizes->size ? sizes->size
                                         : is_flat   ? threads
                                                     : 32,
                                         sizes->buffer_bytes,
                                         random_percent(&search->random, sizes->flip_percent)};
    return guess;
}

static void try_block(Search *search, Launch geometry, Baseline *baseline) {
    static const BaselineSizes candidates[] = {
        {0, FIRST_BUFFER_BYTES},     {32, FIRST_BUFFER_BYTES},     {8, FIRST_BUFFER_BYTES},
        {1, FIRST_BUFFER_BYTES},     {64, LARGE_BUFFER_BYTES},     {16, FIRST_BUFFER_BYTES, 100},
        {4, FIRST_BUFFER_BYTES, 50}, {16, FIRST_BUFFER_BYTES, 25},
    };
    for (size_t i = 0; i < COUNT_OF(candidates) && baseline->quality < QUALITY_USEFUL &&
                       search->spent < ALL_BASELINE_STEPS && !stop_requested();
         i++) {
        Guess guess = small_guess(search, geometry, &candidates[i]);
        Quality quality =
            rate_guess(search, &guess, baseline->first_failure ? NULL : &baseline->first_failure);
        if (quality > baseline->quality) {
            baseline->guess = guess;
            baseline->quality = quality;
        }
    }
}

static Geometry probe_geometry(Search *search, const Function *function, const char *name) {
    Launch probe = {{1, 1, 1}, geometry_least_block(function), USUAL_SHARED_BYTES, name};
    Guess guess = small_guess(search, probe, &(BaselineSizes){1, LEAST_DRAWN_BYTES});
    bool can_probe =
        guess_launch(&search->arena, &search->layout, &guess, &probe, &search->problem);
    return geometry_find(&search->arena, search->module, function, can_probe ? &probe : NULL);
}

static Baseline find_baseline(Search *search, const Function *function, const char *name) {
    const Launch *given = &search->options->given;
    Geometry suited = probe_geometry(search, function, name);
    Launch geometry = {.kernel = name, .shared_bytes = given->shared_bytes};
    if (!given->shared_bytes && suited.has_dynamic_shared)
        geometry.shared_bytes = USUAL_SHARED_BYTES;
    if (given->block.x) {
        suited.blocks.count = 1;
        suited.blocks.items[0] = given->block;
    }
    Baseline baseline = {.first_block = suited.blocks.items[0]};
    LIST_EACH(block, &suited.blocks) {
        geometry.block = *block;
        geometry.grid = given->grid.x ? given->grid : suited.grid;
        try_block(search, geometry, &baseline);
        if (!given->grid.x && dim3_volume(geometry.grid) > 1) {
            geometry.grid = (Dim3){1, 1, 1};
            try_block(search, geometry, &baseline);
        }
    }
    return baseline;
}

/* Leaves room for other inputs to reach further than the baseline did, and no more. */
static void shrink_baseline(Search *search, Baseline *baseline) {
    enum { HEADROOM = 4, STEP_HEADROOM = 8, LEAST_STEPS = 50 * 1000 };
    Arena scratch = {0};
    Attempt attempt = try_guess(search, &scratch, &baseline->guess);
    Guess used = trim(search, &scratch, &baseline->guess, &attempt);
    Guess shrunk = guess_copy(&search->arena, &search->layout, &baseline->guess);
    for (uint32_t i = 0; i < search->layout.fields.count; i++)
        shrunk.choices[i].bytes =
            MIN_OF(shrunk.choices[i].bytes, HEADROOM * used.choices[i].bytes + LEAST_DRAWN_BYTES);
    search->max_steps = STEP_HEADROOM * attempt.outcome.steps + LEAST_STEPS;
    arena_free(&scratch);
    while (rate_guess(search, &shrunk, NULL) >= baseline->quality) {
        baseline->guess = shrunk;
        uint32_t shared = shrunk.geometry.shared_bytes;
        if (search->options->given.shared_bytes || !shared)
            break;
        shrunk.geometry.shared_bytes =
            shared > LEAST_SHARED_BYTES ? 1U << (31 - count_leading_zeros(shared - 1, 32)) : 0;
    }
}

/* A size or an index seldom survives edge values, so each field is tried alone. */
static bool *find_tolerant_fields(Search *search, const Baseline *baseline) {
    bool *tolerant = ARENA_ARRAY(&search->arena, bool, search->layout.fields.count);
    for (uint32_t i = 0; i < search->layout.fields.count; i++) {
        Guess guess = guess_copy(&search->arena, &search->layout, &baseline->guess);
        guess.choices[i].fill = FILL_EDGE;
        tolerant[i] =
            search->spent > DRAW_STEPS || rate_guess(search, &guess, NULL) >= baseline->quality;
    }
    return tolerant;
}

static Guess draw_guess(Search *search, const Baseline *baseline, const bool *tolerant) {
    static const uint32_t fill_weights[][FILL_ZERO] = {{80, 5, 15}, {10, 20, 70}};
    enum { SEEDS = 10000, LARGEST_SIZE = 66 };
    Guess guess = guess_copy(&search->arena, &search->layout, &baseline->guess);
    for (uint32_t i = 0; i < search->layout.fields.count; i++) {
        const ArgField *field = &search->layout.fields.items[i];
        FieldChoice *choice = &guess.choices[i];
        bool is_integer = !choice_is_pointer(field, choice) && field->type->kind != TYPE_FLOAT;
        /* In a kernel of many threads, a lone integer is most often a size. */
        bool favours_edges = tolerant[i] && !(is_integer && dim3_volume(guess.geometry.block) > 1 &&
                                              random_percent(&search->random, 60));
        choice->fill = random_weighted(&search->random, fill_weights[favours_edges], FILL_ZERO);
        choice->seed = random_below(&search->random, SEEDS);
        if (is_integer && random_percent(&search->random, 25))
            choice->size = random_below(&search->random, LARGEST_SIZE);
    }
    return guess;
}

static bool takes_input(const Launch *launch) {
    LIST_EACH(arg, &launch->args) {
        for (size_t i = 0; i < arg_buffer_bytes(arg); i++)
            if (arg->bytes[i])
                return true;
        if (arg->kind != ARG_BUFFER)
            return true;
    }
    return false;
}

static void draw_launches(Search *search, Arena *arena, const Baseline *baseline,
                          LaunchList *launches) {
    uint32_t asked = search->options->inputs, wanted = asked ? asked : MOST_INPUTS, kept = 1;
    search->spent = 0;
    const bool *tolerant = wanted > 1 ? find_tolerant_fields(search, baseline) : NULL;
    search->spent = 0;
    for (uint64_t draws = 1; kept < wanted && draws < (uint64_t)DRAWS_PER_INPUT * wanted; draws++) {
        bool has_enough =
            kept >= FEWEST_INPUTS || draws >= (uint64_t)DRAWS_PER_INPUT * FEWEST_INPUTS;
        if (stop_requested() || (!asked && has_enough && search->spent > DRAW_STEPS))
            break;
        Guess guess = draw_guess(search, baseline, tolerant);
        kept += keep_guess(search, arena, &guess, baseline->quality, launches);
    }
}

/* What was found for one kernel. */
typedef struct SearchResult {
    Quality quality;
    LaunchList launches;
    const char *note;
    const char *failure; /* why it has no result, if it has none */
} SearchResult;

static bool search_kernel(Search *search, Arena *arena, const Function *function, const char *name,
                          SearchResult *result, Error *err) {
    Baseline baseline = find_baseline(search, function, name);
    *result = (SearchResult){baseline.quality};
    if (baseline.quality == QUALITY_NO_LAUNCH)
        return FAIL(err, "%s", stop_requested() ? "interrupted" : search->problem.message);
    if (baseline.quality < QUALITY_USEFUL) {
        const char *detail;
        rate_guess(search, &baseline.guess, &detail);
        result->failure = arena_string(arena, *detail ? detail : "no guess made it write");
    }
    if (baseline.quality >= QUALITY_NO_OUTPUT)
        shrink_baseline(search, &baseline);
    keep_guess(search, arena, &baseline.guess, baseline.quality, &result->launches);
    if (baseline.quality < QUALITY_NO_OUTPUT)
        return true;
    if (baseline.quality == QUALITY_NO_OUTPUT)
        result->note = arena_printf(arena, "no guess made %s write anything that can be compared",
                                    function->name);
    else if (dim3_volume(baseline.guess.geometry.block) == 1 &&
             dim3_volume(baseline.first_block) > 1)
        result->note =
            arena_printf(arena, "%s gets one thread in a block. A guess with %u met this: %s",
                         function->name, dim3_volume(baseline.first_block),
                         *baseline.first_failure ? baseline.first_failure : "nothing was written");
    if (takes_input(result->launches.items))
        draw_launches(search, arena, &baseline, &result->launches);
    return true;
}

static bool list_kernels(Arena *arena, const Module *module, const char *name, IndexList *kernels,
                         Error *err) {
    for (uint32_t i = 0; !name && i < module->functions.count; i++)
        if (module->functions.items[i].is_kernel && module->functions.items[i].blocks.count)
            LIST_PUSH(arena, kernels, i);
    if (kernels->count > 1 && kernels->count <= MOST_KERNELS)
        return true;
    kernels->count = 0;
    LIST_PUSH(arena, kernels, module_find_kernel(module, name, err));
    return kernels->items[0] != NO_INDEX;
}

/* An empty kernel, such as one that only warms a GPU up, has nothing to check. */
static bool can_write(const Module *module, const Function *function) {
    return function_has_effect(module, function,
                               EFFECT_WRITES_MEMORY | EFFECT_CALLS | EFFECT_UNKNOWN);
}

bool infer_launches(Arena *arena, Kernel *kernel, const InferOptions *options, StringList *notes,
                    Error *err) {
    Module module = *kernel->module;
    if (options->arch && options->arch->family == module.arch.family)
        module.arch = *options->arch;
    IndexList kernels = {0};
    if (!list_kernels(arena, &module, options->given.kernel, &kernels, err))
        return false;
    InferOptions chosen = *options;
    if (!chosen.inputs && kernels.count > MOST_KERNELS_WITH_MANY_INPUTS)
        chosen.inputs = FEWEST_INPUTS;
    SearchResult *results = ARENA_ARRAY(arena, SearchResult, kernels.count);
    Quality best = QUALITY_NO_LAUNCH;
    for (uint32_t i = 0; i < kernels.count; i++) {
        const Function *function = &module.functions.items[kernels.items[i]];
        const char *name = kernels.count > 1 ? function->name : options->given.kernel;
        Search search = {.module = &module, .options = &chosen, .max_steps = BASELINE_STEPS};
        bool ok = arg_layout_infer(&search.arena, &module, kernels.items[i], &search.layout, err) &&
                  search_kernel(&search, arena, function, name, &results[i], err);
        arena_free(&search.arena);
        if (!ok)
            return false;
        best = MAX_OF(best, results[i].quality);
    }
    kernel->launches = (LaunchList){0};
    kernel->launches_are_guesses = true;
    Text left_out = {0};
    uint32_t left_out_count = 0;
    for (uint32_t i = 0; i < kernels.count; i++) {
        const Function *function = &module.functions.items[kernels.items[i]];
        const SearchResult *result = &results[i];
        if (result->quality == best && (best >= QUALITY_NO_OUTPUT || !kernel->launches.count)) {
            LIST_EACH(launch, &result->launches) {
                LIST_PUSH(arena, &kernel->launches, *launch);
            }
            if (result->note)
                LIST_PUSH(arena, notes, result->note);
        } else if (result->quality != QUALITY_NO_OUTPUT || can_write(&module, function)) {
            text_printf(&left_out, "%s%s (%s)", left_out_count++ ? ", " : "", function->name,
                        result->failure);
            LIST_PUSH(arena, notes,
                      arena_printf(arena, "%s is left out: no guess at its launch gave it a result",
                                   function->name));
        }
    }
    if (left_out_count)
        kernel->left_out =
            arena_printf(arena, "%u of %u kernels %s left out: %s", left_out_count, kernels.count,
                         left_out_count == 1 ? "is" : "are", text_string(&left_out));
    text_free(&left_out);
    return true;
}
