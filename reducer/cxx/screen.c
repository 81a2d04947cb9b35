#include "reducer/cxx/screen.h"

#include <string.h>

#include "core/base/stop.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/source_rules.h"
#include "oracle/reference/reference.h"
#include "reducer/cxx/batch.h"
#include "runners/compilers/clang.h"

/* An edit may lengthen a loop, but one that runs much longer than the original is no use. */
enum { STEP_GROWTH = 3, SPARE_STEPS = 4000, BATCH_CPU_SECONDS = 120 };

static const char *const clang_arguments[] = {"-g0", "-ferror-limit=0", "-fno-spell-checking",
                                              "-fno-caret-diagnostics", "-Wno-everything"};

/* Undefined behaviour that the launch may not reach, or whose value goes unused. A maintainer would
 * still reject the report for it. */
static const char *const strict_arguments[] = {
    "-Werror=uninitialized",        "-Werror=return-type",          "-Werror=unsequenced",
    "-Werror=array-bounds",         "-Werror=division-by-zero",     "-Werror=null-dereference",
    "-Werror=shift-count-overflow", "-Werror=shift-count-negative", "-Werror=integer-overflow",
};

typedef struct Batch {
    Arena *arena;
    const CxxProgram *programs;
    uint32_t count;
    bool *passes, *is_neutral;
    Outcome *expected;
} Batch;

static Stage quiet_stage(Arena *arena, const Stage *stage, bool is_strict) {
    bool is_clang = stage->compiler.kind == &clang_kind;
    Stage quiet = stage_with(arena, stage, is_clang && is_strict ? "-Wno-error" : "-w");
    for (size_t i = 0; is_clang && i < COUNT_OF(clang_arguments); i++)
        LIST_PUSH(arena, &quiet.arguments, clang_arguments[i]);
    for (size_t i = 0; is_clang && is_strict && i < COUNT_OF(strict_arguments); i++)
        LIST_PUSH(arena, &quiet.arguments, strict_arguments[i]);
    return quiet;
}

/* Compiles again without those that have errors. NULL if the first program is
 * among them, or if the compiler blames none. */
static Module *compile(const Batch *batch, const Stage *stage, bool is_strict) {
    Arena *arena = batch->arena;
    Stage quiet = quiet_stage(arena, stage, is_strict);
    StageResult result;
    Error unused;
    do {
        Bytes text = batch_print(arena, batch->programs, batch->passes, batch->count);
        if (!stage_run(arena, &quiet, text, BATCH_CPU_SECONDS, &result, &unused))
            return NULL;
    } while (result.status != BUILD_OK &&
             batch_drop_rejected(result.messages.data, batch->passes, batch->count) &&
             batch->passes[0]);
    if (result.status != BUILD_OK)
        return NULL;
    return stage->output->read(arena, &(Source){"a batch", result.output}, &unused);
}

static Outcome run(const Batch *batch, const Module *module, uint32_t index, uint64_t max_steps) {
    const Function *kernel = batch_find_kernel(module, &batch->programs[index], index);
    Launch launch = batch->programs[index].launch;
    Arena scratch = {0};
    Outcome outcome;
    launch.kernel = kernel ? kernel->name : NULL;
    if (!kernel || stop_requested() ||
        !reference_run(&scratch, module, &launch, &(ReferenceOptions){max_steps}, &outcome,
                       &(Error){""}))
        outcome = (Outcome){RUN_UNSUPPORTED};
    outcome = outcome_keep(batch->arena, &outcome);
    arena_free(&scratch);
    return outcome;
}

static uint64_t steps_after(const Outcome *first) {
    return first->steps * STEP_GROWTH + SPARE_STEPS;
}

static bool leaves_out(const Batch *batch, uint32_t index) {
    return outputs_count_written(&batch->expected[index]).left_out;
}

/* False if the first program is not defined itself. */
static bool keep_defined(const Batch *batch, const Module *witness, uint64_t max_steps) {
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!batch->passes[i])
            continue;
        Outcome *outcome = &batch->expected[i];
        *outcome = run(batch, witness, i, i ? steps_after(batch->expected) : max_steps);
        bool is_defined =
            outcome->status == RUN_OK && !outcome->output_poison && !outcome->output_uninitialised;
        if (!i && !is_defined)
            return false;
        batch->passes[i] = is_defined && leaves_out(batch, i) <= leaves_out(batch, 0);
    }
    return true;
}

typedef enum SymptomKind {
    SYMPTOM_NONE,
    SYMPTOM_WRONG_VALUE,
    SYMPTOM_LOST_VALUE,
    SYMPTOM_UNDEFINED,
    SYMPTOM_ENDLESS,
} SymptomKind;

typedef struct Symptom {
    SymptomKind kind;
    uint64_t right, wrong; /* the first wrong value; or else a hash of the right results */
} Symptom;

/* The tested build is seldom much longer than the witness's, which no pass has touched. */
static Symptom symptom_of(const Batch *batch, const Module *tested, uint32_t index) {
    const Launch *launch = &batch->programs[index].launch;
    const Outcome *expected = &batch->expected[index];
    Outcome outcome = run(batch, tested, index, steps_after(expected) * STEP_GROWTH);
    SymptomKind kind = outcome.status == RUN_UNDEFINED      ? SYMPTOM_UNDEFINED
                       : outcome.status == RUN_OUT_OF_STEPS ? SYMPTOM_ENDLESS
                                                            : SYMPTOM_NONE;
    if (outcome.status == RUN_OK) {
        Outcome aligned = outputs_align(batch->arena, &outcome, expected);
        OutputPosition at;
        if (outputs_count_differences(launch, expected, &aligned, &at))
            return (Symptom){SYMPTOM_WRONG_VALUE, output_bits(launch, expected, at),
                             output_bits(launch, &aligned, at)};
        kind = outcome.output_uninitialised || outcome.output_poison ? SYMPTOM_LOST_VALUE : kind;
    }
    return (Symptom){kind, outputs_hash(expected, expected)};
}

/* False, with `passes` as it was, unless the first program shows its bug. */
static bool keep_wrong(Batch batch, const Stage *stage) {
    bool *passes = batch.passes;
    batch.passes = arena_copy(batch.arena, passes, batch.count * sizeof *passes);
    const Module *tested = compile(&batch, stage, false);
    Symptom wanted = tested ? symptom_of(&batch, tested, 0) : (Symptom){SYMPTOM_NONE};
    for (uint32_t i = 1; wanted.kind != SYMPTOM_NONE && i < batch.count; i++) {
        Symptom symptom = batch.passes[i] ? symptom_of(&batch, tested, i) : (Symptom){SYMPTOM_NONE};
        passes[i] = symptom.kind == wanted.kind;
        batch.is_neutral[i] = symptom.right == wanted.right && symptom.wrong == wanted.wrong;
    }
    return wanted.kind != SYMPTOM_NONE;
}

static void pass_all(const Batch *batch) {
    memset(batch->passes, true, batch->count * sizeof *batch->passes);
}

static Screening screen_batch(Screen *screen, const Batch *batch) {
    pass_all(batch);
    Module *witness = compile(batch, screen->witness, !screen->is_lax);
    if (!batch->passes[0] && !screen->is_lax) {
        screen->is_lax = true;
        return screen_batch(screen, batch);
    }
    if (!witness) {
        pass_all(batch);
        return SCREENING_NONE;
    }
    if (screen->witness->compiler.kind == &clang_kind)
        witness = source_relax_rules(batch->arena, witness);
    if (!keep_defined(batch, witness, screen->max_steps))
        return SCREENING_COMPILES;
    return screen->tested && keep_wrong(*batch, screen->tested) ? SCREENING_WRONG
                                                                : SCREENING_DEFINED;
}

bool screen_programs(Screen *screen, const CxxProgram *programs, uint32_t count, bool *passes,
                     bool *is_neutral, Screening *screening, Error *err) {
    Arena scratch = {0};
    Batch batch = {&scratch, programs,   count,
                   passes,   is_neutral, ARENA_ARRAY(&scratch, Outcome, count)};
    *screening = screen_batch(screen, &batch);
    arena_free(&scratch);
    return !stop_requested() || FAIL(err, "interrupted");
}
