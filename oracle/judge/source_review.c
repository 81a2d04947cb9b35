#include "oracle/judge/source_review.h"

#include <string.h>

#include "oracle/judge/outputs.h"
#include "oracle/judge/source_rules.h"
#include "runners/compilers/nvcc.h"

typedef struct Reviewer {
    const SourceCase *source;
    const ReviewRequest *request;
    const Launch *launch;
    Review *review;
} Reviewer;

/* A build's run. */
typedef struct Witness {
    SourceBuild build;
    Outcome outcome;
} Witness;

/* How one outcome stands to what another specifies. */
typedef enum Relation { RELATION_SAME, RELATION_OPEN, RELATION_DIFFERENT } Relation;

static bool is_specified(ByteUse use) {
    return use == BYTE_COMPARED || use == BYTE_BOUNDED;
}

static Relation relate(const Reviewer *reviewer, const Outcome *model, const Outcome *other) {
    Arena *arena = reviewer->source->arena;
    if (other->status != RUN_OK)
        return RELATION_OPEN;
    Outcome aligned = outputs_align(arena, other, model);
    if (outputs_count_differences(reviewer->launch, model, &aligned, &(OutputPosition){0}))
        return RELATION_DIFFERENT;
    for (OutputPosition at = {0}; at.argument < model->buffer_count; at.argument++) {
        uint32_t length = output_length(reviewer->launch, model, at.argument);
        for (at.element = 0; at.element < length; at.element++)
            if (is_specified(output_use(model, at)) &&
                !output_is_specified(reviewer->launch, &aligned, at) &&
                !is_specified(output_use(&aligned, at)))
                return RELATION_OPEN;
    }
    return RELATION_SAME;
}

/* Machine code gives one number where the tested build has bounds, so it may tell more. */
static Relation relate_tested(const Reviewer *reviewer, const Witness *witness) {
    const ReviewRequest *request = reviewer->request;
    Arena *arena = reviewer->source->arena;
    Relation relation = relate(reviewer, &witness->outcome, request->outcome);
    if (!request->actual || witness->build.may_differ)
        return relation;
    bool differs =
        relate(reviewer, &witness->outcome, request->actual) == RELATION_DIFFERENT ||
        (request->actual->printed.calls.count &&
         printed_difference(arena, &witness->outcome.printed, &request->actual->printed));
    return differs ? RELATION_DIFFERENT : relation;
}

static void run(const Reviewer *reviewer, Witness *witness) {
    const SourceCase *source = reviewer->source;
    witness->outcome = source_build_run(source, &witness->build, reviewer->request->launch);
}

static const char *in_source_lines(const Reviewer *reviewer, const Witness *witness,
                                   const char *message) {
    return witness->build.problem
               ? message
               : frontend_translate_lines(reviewer->source->arena, witness->build.output, message);
}

static void find_undefined(const Reviewer *reviewer, const Witness *witness, const char *fault) {
    bool is_skipped = reviewer->source->kernel->launches_are_guesses;
    *reviewer->review =
        (Review){is_skipped ? REVIEW_SKIPPED : REVIEW_UNDEFINED, witness->build,
                 (Outcome){RUN_UNDEFINED, in_source_lines(reviewer, witness, fault)}};
}

static void find_difference(const Reviewer *reviewer, const Witness *witness, const char *caveat) {
    *reviewer->review = (Review){REVIEW_DIFFERS, witness->build, witness->outcome, caveat};
    reviewer->review->expected.detail = in_source_lines(reviewer, witness, witness->outcome.detail);
}

static SourceFault fault_of(const Reviewer *reviewer, const Witness *witness) {
    return witness->build.problem ? (SourceFault){0}
                                  : source_find_fault(reviewer->source, &witness->build,
                                                      reviewer->request->launch, &witness->outcome);
}

/* Why the witness gives no result. */
static const char *describe_silence(const Reviewer *reviewer, const Witness *witness) {
    return witness->build.problem
               ? witness->build.problem
               : arena_printf(reviewer->source->arena, "the run of %s stops (%s)",
                              witness->build.name,
                              in_source_lines(reviewer, witness, witness->outcome.detail));
}

static void review_clang(const Reviewer *reviewer, Witness *other) {
    Arena *arena = reviewer->source->arena;
    Review *review = reviewer->review;
    Witness own = {*reviewer->request->tested, *reviewer->request->outcome};
    bool may_lose_bytes = source_may_lose_bytes(arena, &own.build.kernel, &own.outcome);
    run(reviewer, other);
    bool has_run = other->outcome.status == RUN_OK;
    /* Machine code may put anything where the source itself leaves a result open. */
    bool is_open = !may_lose_bytes && own.outcome.status == RUN_OK &&
                   outputs_count_written(&own.outcome).left_out;
    Relation relation = !has_run  ? RELATION_SAME
                        : is_open ? relate(reviewer, &other->outcome, &own.outcome)
                                  : relate_tested(reviewer, other);
    if ((relation == RELATION_DIFFERENT || (relation == RELATION_OPEN && may_lose_bytes)) &&
        !other->build.may_differ)
        find_difference(reviewer, other,
                        arena_printf(arena,
                                     "the right values are those of %s, which may itself be "
                                     "wrong, or take another choice that C++ leaves open",
                                     other->build.name));
    else if (own.outcome.status == RUN_OK && (!has_run || relation == RELATION_DIFFERENT))
        review->note = arena_printf(arena, "clang's IR is taken to be right, since %s",
                                    has_run ? "the source or its options tell front ends apart"
                                            : describe_silence(reviewer, other));
    else if (own.outcome.status == RUN_OK && other->build.output->stage.compiler.kind != &nvcc_kind)
        review->note = arena_printf(arena,
                                    "no independent front end checked clang's IR: it was compared "
                                    "only with that of %s, so a bug that both have is not seen",
                                    other->build.name);
    if (may_lose_bytes)
        review->doubt = "what is uninitialised may be bytes of a union, which clang loses where it "
                        "passes one by value as a member that has padding";
}

/* Where nvcc's builds differ, even a rule that most CUDA breaks may be the cause. */
static void blame_lesser_fault(const Reviewer *reviewer, const SourceBuild *as_written) {
    Witness strict = {*as_written};
    run(reviewer, &strict);
    SourceFault fault = fault_of(reviewer, &strict);
    if (fault.detail || fault.suspicion)
        find_undefined(reviewer, &strict, fault.detail ? fault.detail : fault.suspicion);
}

#define FOLDS_MATH "nvcc may fold a math function to other bits than it gives at run time"

static bool is_near_float(const Outcome *model, const Outcome *other, OutputPosition at,
                          FloatFormat format) {
    Encoding encoding = encoding_of_float(format);
    BoundedResult place = {.start = (uint64_t)at.element * encoding.width, .encoding = encoding};
    BoundedResult wanted, found;
    if (!buffer_result_at(&model->buffers[at.argument], &place, &wanted) ||
        !buffer_result_at(&other->buffers[at.argument], &place, &found) ||
        bounds_may_be_nan(&wanted.bounds, format))
        return false;
    Bounds near = bounds_with_error(&wanted.bounds, format, REFERENCE_FOLDING_ULPS);
    return bounds_overlap(&near, &found.bounds);
}

/* Whether only buffers of floats differ, and by no more than a folded math function may. */
static bool is_near(const Reviewer *reviewer, const Outcome *model) {
    const Launch *launch = reviewer->launch;
    const ReviewRequest *request = reviewer->request;
    const Outcome *other = request->actual ? request->actual : request->outcome;
    Outcome aligned = outputs_align(reviewer->source->arena, other, model);
    bool differs = false;
    for (OutputPosition at = {0}; at.argument < model->buffer_count; at.argument++) {
        uint32_t length = output_length(launch, model, at.argument);
        for (at.element = 0; at.element < length; at.element++) {
            if (!output_differs(launch, model, &aligned, at))
                continue;
            const Type *type =
                at.argument < launch->args.count ? launch->args.items[at.argument].type : NULL;
            if (!type || type->kind != TYPE_FLOAT ||
                !is_near_float(model, &aligned, at, type->format))
                return false;
            differs = true;
        }
    }
    return differs;
}

/* Passes the tested build if folded math explains it. Returns a caveat if that cannot be told. */
static const char *allow_for_folding(const Reviewer *reviewer, const Witness *clang) {
    if (!source_calls_math_library(clang->build.kernel.module))
        return NULL;
    Witness loose = {clang->build, source_build_observe(reviewer->source, &clang->build,
                                                        reviewer->request->launch,
                                                        (ReferenceOptions){.may_fold_math = true})};
    if (loose.outcome.status != RUN_OK)
        return FOLDS_MATH;
    if (relate_tested(reviewer, &loose) == RELATION_SAME)
        reviewer->review->note =
            "nvcc's PTX matches the source only within bounds, since " FOLDS_MATH;
    return NULL;
}

/* For undefined behaviour in nvcc's PTX, where clang's IR has none and no other build runs. No
 * source can take the address of a call's result in PTX, so there it is nvcc's own. */
static const char *doubt_undefined_builds(const Reviewer *reviewer) {
    const char *detail = reviewer->request->outcome->detail;
    return strstr(detail, " of func_retval") || strstr(detail, " of retval")
               ? NULL
               : "nvcc's unoptimised build gives no result either, though clang's IR is defined: "
                 "nvcc is wrong, or the source relies on a choice that C++ leaves open";
}

/* `clang` has run well, and the tested build does not match it. False if clang says nothing. */
static bool weigh_difference(const Reviewer *reviewer, const Witness *clang,
                             const Witness *unoptimised, const char *caveat) {
    Arena *arena = reviewer->source->arena;
    Relation relation = relate(reviewer, &clang->outcome, &unoptimised->outcome);
    bool has_run = unoptimised->outcome.status == RUN_OK;
    bool builds_agree = has_run && relate_tested(reviewer, unoptimised) == RELATION_SAME;
    if (relation == RELATION_DIFFERENT && !clang->build.may_differ)
        find_difference(reviewer, clang,
                        arena_printf(arena,
                                     "the right values are those of %s, and nvcc's unoptimised "
                                     "build differs from them too: either front end may be wrong, "
                                     "or C++ leaves a choice, as with the order of arguments",
                                     clang->build.name));
    else if (relation == RELATION_DIFFERENT || builds_agree)
        return false;
    else if (has_run)
        find_difference(
            reviewer, clang,
            clang->build.relaxes_floats
                ? "an option such as -use_fast_math permits other float results; check it without"
                : caveat);
    else if (reviewer->request->outcome->status == RUN_UNDEFINED && !clang->build.may_differ)
        find_difference(reviewer, clang, doubt_undefined_builds(reviewer));
    else if (reviewer->request->outcome->status == RUN_OK && !clang->build.may_differ)
        find_difference(reviewer, clang,
                        arena_printf(arena,
                                     "the right values are those of %s, which may lawfully differ "
                                     "from nvcc, and %s",
                                     clang->build.name, describe_silence(reviewer, unoptimised)));
    return reviewer->review->result == REVIEW_DIFFERS;
}

/* `gap` says why clang's IR does not settle it. */
static void compare_builds(const Reviewer *reviewer, const Witness *unoptimised, const char *gap) {
    Arena *arena = reviewer->source->arena;
    if (reviewer->request->outcome->status != RUN_OK)
        return;
    if (unoptimised->outcome.status != RUN_OK)
        reviewer->review->note = arena_printf(arena, "nvcc's PTX is taken to be right: %s, and %s",
                                              gap, describe_silence(reviewer, unoptimised));
    else if (relate_tested(reviewer, unoptimised) == RELATION_SAME ||
             is_near(reviewer, &unoptimised->outcome))
        reviewer->review->note = arena_printf(
            arena, "nvcc's unoptimised build stands in as the source's reference, since %s", gap);
    else
        find_difference(reviewer, unoptimised,
                        arena_printf(arena,
                                     "the right values are those of nvcc's unoptimised build, "
                                     "which cannot show that the source is defined, and %s",
                                     gap));
}

static const char *describe_gap(const Reviewer *reviewer, const Witness *clang, SourceFault fault) {
    Arena *arena = reviewer->source->arena;
    if (fault.detail)
        return arena_printf(arena, "%s finds this: %s", clang->build.name,
                            in_source_lines(reviewer, clang, fault.detail));
    return clang->outcome.status == RUN_OK
               ? arena_printf(arena, "%s does not settle every result", clang->build.name)
               : describe_silence(reviewer, clang);
}

/* Where the promise is broken, nvcc's PTX is often undefined itself, and that verdict stands. */
static bool allow_for_restrict(const Reviewer *reviewer, Error *err) {
    const SourceCase *source = reviewer->source;
    Review *review = reviewer->review;
    if (review->result != REVIEW_DIFFERS || review->caveat ||
        !source_has_unchecked_restrict(source->arena, source->kernel->source->text))
        return true;
    Witness plain;
    if (!source_build_unrestricted(source, &plain.build, err))
        return false;
    run(reviewer, &plain);
    if (relate(reviewer, &review->expected, &plain.outcome) != RELATION_SAME ||
        relate_tested(reviewer, &plain) == RELATION_SAME)
        return true;
    if (reviewer->request->outcome->status == RUN_UNDEFINED)
        *review = (Review){REVIEW_PASSED};
    else
        review->caveat = "it vanishes without __restrict__, which lanesmith checks only on "
                         "parameters; make sure that the source keeps that promise elsewhere";
    return true;
}

/* nvcc's PTX may give a plain number where the source gives none. */
static const char *doubt_results(const Reviewer *reviewer, const Witness *clang,
                                 SourceFault fault) {
    Arena *arena = reviewer->source->arena;
    const Outcome *tested = reviewer->request->outcome;
    const char *gap = fault.suspicion;
    if (!gap && !printed_left_out(arena, &tested->printed, &tested->printed))
        gap = printed_left_out(arena, &clang->outcome.printed, &clang->outcome.printed);
    return gap ? arena_printf(arena,
                              "the source may leave a result undefined, since %s finds this: %s",
                              clang->build.name, in_source_lines(reviewer, clang, gap))
               : NULL;
}

static bool review_nvcc(const Reviewer *reviewer, Witness *clang, Error *err) {
    const SourceCase *source = reviewer->source;
    const ReviewRequest *request = reviewer->request;
    SourceBuild as_written = clang->build;
    if (!as_written.problem)
        clang->build.kernel.module = source_relax_rules(source->arena, as_written.kernel.module);
    run(reviewer, clang);
    SourceFault fault = fault_of(reviewer, clang);
    if (fault.is_certain && !clang->build.may_differ && !request->never_skip) {
        find_undefined(reviewer, clang, fault.detail);
        return true;
    }
    bool has_run = clang->outcome.status == RUN_OK;
    if (has_run && !clang->build.may_differ)
        reviewer->review->doubt = doubt_results(reviewer, clang, fault);
    bool matches = has_run && relate_tested(reviewer, clang) == RELATION_SAME;
    if (matches && !source_may_lose_bytes(source->arena, &clang->build.kernel, &clang->outcome) &&
        relate(reviewer, request->outcome, &clang->outcome) == RELATION_SAME)
        return true;
    const char *caveat = has_run && !matches ? allow_for_folding(reviewer, clang) : NULL;
    if (reviewer->review->note)
        return true;
    Witness unoptimised;
    if (!source_build_unoptimised(source, &unoptimised.build, err))
        return false;
    run(reviewer, &unoptimised);
    if (fault.is_race && unoptimised.outcome.status == RUN_UNDEFINED && !request->never_skip) {
        find_undefined(reviewer, clang, fault.detail);
        return true;
    }
    if (!has_run || matches || !weigh_difference(reviewer, clang, &unoptimised, caveat))
        compare_builds(reviewer, &unoptimised, describe_gap(reviewer, clang, fault));
    if (reviewer->review->result == REVIEW_DIFFERS)
        blame_lesser_fault(reviewer, &as_written);
    return allow_for_restrict(reviewer, err);
}

bool source_review(const SourceCase *source, const ReviewRequest *request, Review *review,
                   Error *err) {
    Reviewer reviewer = {source, request, &source->kernel->launches.items[request->launch], review};
    *review = (Review){REVIEW_PASSED};
    if (request->outcome->status == RUN_UNSUPPORTED)
        return true;
    bool is_nvcc = source->frontends->own.kind == &nvcc_kind;
    bool is_bad_guess =
        request->outcome->status == RUN_UNDEFINED && source->kernel->launches_are_guesses;
    if (!is_nvcc && !is_bad_guess && !request->never_skip) {
        Witness own = {*request->tested, *request->outcome};
        SourceFault fault = fault_of(&reviewer, &own);
        if (fault.is_certain) {
            find_undefined(&reviewer, &own, fault.detail);
            return true;
        }
    }
    Witness other;
    if (!source_build_other(source, &other.build, err))
        return false;
    if (is_nvcc)
        return review_nvcc(&reviewer, &other, err);
    review_clang(&reviewer, &other);
    return true;
}
