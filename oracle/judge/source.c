/* Judges a kernel that has a source. The stages after the front end are judged on its output, as on
 * any PTX or IR. Where they are right, the front end is reviewed. */
#include "oracle/judge/source.h"
#include <assert.h>
#include <string.h>

#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/source_accesses.h"
#include "oracle/judge/source_review.h"
#include "oracle/judge/source_rules.h"

typedef struct SourceJudge {
    Judge *judge;
    SourceCase source;
    SourceBuild tested;
    TestCase test; /* of the tested build */
    unsigned flags;
    bool is_misaligned; /* the source is at fault, and the machine code shows it */
} SourceJudge;

static bool open_case(Judge *judge, Arena *arena, const Kernel *kernel, SourceCase *source,
                      Error *err) {
    *source = (SourceCase){arena, kernel, &judge->target, &judge->options, &judge->frontends};
    return frontends_find(&judge->arena, &judge->target, &judge->frontends, err);
}

bool judge_compile_source(Judge *judge, Arena *arena, const Kernel *kernel, SourceBuild *build,
                          Error *err) {
    SourceCase source;
    return open_case(judge, arena, kernel, &source, err) &&
           source_build_tested(&source, build, err);
}

bool judge_compile_witness(Judge *judge, Arena *arena, const Kernel *kernel, SourceBuild *build,
                           Error *err) {
    SourceCase source;
    return open_case(judge, arena, kernel, &source, err) && source_build_other(&source, build, err);
}

const Kernel *source_kernel_for(Judge *judge, Arena *arena, const Kernel *kernel, Error *err) {
    SourceBuild *build = ARENA_NEW(arena, SourceBuild);
    if (!kernel->source)
        return kernel;
    return judge_compile_source(judge, arena, kernel, build, err) &&
                   (!build->problem || FAIL(err, "%s", build->problem))
               ? &build->kernel
               : NULL;
}

/* A bug's own detail may give lines of a later stage's output, which are not the source's. */
static void translate_lines(Arena *arena, const FrontendOutput *output, Judgement *judgement) {
    judgement->expected.detail =
        frontend_translate_lines(arena, output, judgement->expected.detail);
    if (!verdict_blames_compiler(judgement->verdict))
        judgement->detail = frontend_translate_lines(arena, output, judgement->detail);
}

/* Runs the machine code of `build`, with the witness as its reference. */
static bool run_against(const SourceJudge *self, const SourceBuild *build,
                        const SourceBuild *witness, uint32_t launch, Judgement *judgement,
                        Error *err) {
    Judge *judge = self->judge;
    Arena *arena = self->source.arena;
    Kernel kernel = witness->kernel;
    kernel.launches = (LaunchList){kernel.launches.items + launch, 1, 1};
    TestCase test = {.kernel = &kernel,
                     .prefix = "",
                     .judgement = judgement,
                     .is_quick = self->flags & JUDGE_QUICK};
    const Module *module = build->kernel.module;
    uint32_t entry = module_find_kernel(module, build->kernel.launches.items[launch].kernel, err);
    Pipeline pipeline;
    Build code;
    if (entry == NO_INDEX || !case_run_reference(judge, arena, &test, err) ||
        !judge_build(judge, arena, &build->kernel, &pipeline, &code, err))
        return false;
    if (judgement->verdict != VERDICT_AGREE || code.status != BUILD_OK) {
        judgement->verdict = VERDICT_UNSUPPORTED;
        return true;
    }
    test.entries[0] = module->functions.items[entry].name;
    test.expected->used_atomics = false; /* front ends choose different orderings */
    if (!judge_load(judge, code.outputs[pipeline.count - 1], err) ||
        !case_execute(judge, arena, &test, self->flags, err))
        return false;
    translate_lines(arena, witness->output, judgement);
    judgement->launch = launch;
    return true;
}

/* Where no machine code shows it, the front end's output may still be plainly wrong. */
static bool blame_output(const SourceJudge *self, const Review *review, uint32_t launch,
                         Judgement *judgement) {
    Arena *arena = self->source.arena;
    const Outcome *outcome = &self->test.expected[launch], *expected = &review->expected;
    const char *name = self->judge->frontends.own.kind->name;
    *judgement =
        (Judgement){VERDICT_MISCOMPILE, EVIDENCE_EMULATED, .launch = launch, .expected = *expected,
                    .expected_hash = outputs_hash(expected, expected)};
    if (outcome->status == RUN_UNDEFINED) {
        judgement->detail = arena_printf(
            arena, "%s's output has undefined behaviour that the source lacks: %s", name,
            frontend_translate_lines(arena, self->tested.output, outcome->detail));
        judgement_unconfirm(arena, judgement, "no wrong result comes of it here");
        return true;
    }
    if (outcome->status != RUN_OK || outcome->order_matters)
        return false;
    judgement->actual = outputs_align(arena, outcome, expected);
    judgement->actual_hash = outputs_hash(&judgement->actual, expected);
    Comparison comparison =
        compare_outcomes(self->judge, arena, &self->tested.kernel.launches.items[launch], expected,
                         &judgement->actual, true);
    judgement->detail = comparison.detail;
    return comparison.verdict == VERDICT_MISCOMPILE;
}

static bool find_control(const SourceJudge *self, const Review *review, Judgement *judgement,
                         Error *err) {
    if (!(self->flags & JUDGE_CONTROL) || target_uses_llvm(&self->judge->target) || review->caveat)
        return true;
    SourceBuild unoptimised;
    Judgement control;
    if (!source_build_unoptimised(&self->source, &unoptimised, err) ||
        !run_against(self, &unoptimised, &review->witness, judgement->launch, &control, err))
        return false;
    Target target = self->judge->target;
    target.noopt = true;
    if (verdict_matches(control.verdict))
        judgement->control = target_name(self->source.arena, &target);
    return true;
}

/* The machine code has the last word, since it also allows for the order of threads. */
static bool settle_difference(const SourceJudge *self, const Review *review, uint32_t launch,
                              Judgement *judgement, Error *err) {
    Judgement found;
    if (!run_against(self, &self->tested, &review->witness, launch, &found, err))
        return false;
    if (!verdict_blames_compiler(found.verdict)) {
        Judgement by_output;
        if (!blame_output(self, review, launch, &by_output)) {
            if (verdict_matches(found.verdict) && !verdict_matches(judgement->verdict) &&
                self->tested.kernel.launches.count == 1)
                *judgement = found;
            return true;
        }
        found = by_output;
    }
    *judgement = found;
    judgement->stage = self->judge->frontends.own.kind->name;
    if (review->caveat)
        judgement_unconfirm(self->source.arena, judgement, review->caveat);
    return find_control(self, review, judgement, err);
}

static bool review_launch(const SourceJudge *self, uint32_t launch, bool never_skip,
                          ReviewResult *result, Error *err) {
    Judgement *judgement = self->test.judgement;
    bool has_actual = launch == judgement->launch && judgement->actual.buffers;
    ReviewRequest request = {&self->tested, launch, &self->test.expected[launch],
                             has_actual ? &judgement->actual : NULL, never_skip};
    Review review;
    if (!source_review(&self->source, &request, &review, err))
        return false;
    *result = review.result;
    judgement->note = judgement->note ? judgement->note : review.note;
    if (review.result == REVIEW_SKIPPED && never_skip) {
        reference_allow_for_guess(self->source.arena, &review.expected);
        *judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = review.expected.detail,
                                 .launch = launch, .expected = review.expected};
    }
    if (review.result == REVIEW_UNDEFINED)
        *judgement = (Judgement){VERDICT_UNDEFINED, .detail = review.expected.detail,
                                 .launch = launch, .expected = review.expected};
    if (review.result == REVIEW_DIFFERS &&
        !settle_difference(self, &review, launch, judgement, err))
        return false;
    if (review.doubt && launch == judgement->launch &&
        !verdict_blames_compiler(judgement->verdict)) {
        Verdict verdict = judgement->verdict;
        judgement_add_gap(self->source.arena, judgement, review.doubt);
        if (!verdict_matches(verdict))
            judgement->verdict = verdict == VERDICT_UNDEFINED ? VERDICT_UNSPECIFIED : verdict;
    }
    return true;
}

/* Most CUDA breaks this rule, so it counts only once the optimiser has made use of it. */
static void blame_type_pun(const SourceJudge *self) {
    Judgement *judgement = self->test.judgement;
    if (!self->test.needs_promises)
        return;
    const char *pun = source_find_type_pun(&self->source, &self->tested, judgement->launch);
    const char *detail = frontend_translate_lines(self->source.arena, self->tested.output, pun);
    if (detail)
        *judgement = (Judgement){VERDICT_UNDEFINED, .detail = detail, .launch = judgement->launch,
                                 .expected = {RUN_UNDEFINED, detail}};
}

/* Everyday CUDA reads an array of floats as float4, and is right wherever the array happens to be
 * aligned. So the same code is judged again as if that were promised. */
static bool allow_for_alignment(SourceJudge *self, Error *err) {
    Arena *arena = self->source.arena;
    Judgement *judgement = self->test.judgement;
    if (judgement->verdict != VERDICT_UNDEFINED ||
        !strstr(judgement->detail, "but the variable has only"))
        return true;
    Judgement strict = *judgement;
    Kernel *kernel = &self->tested.kernel;
    kernel->module = source_align_variables(arena, kernel->module);
    if (!judge_cases(self->judge, arena, kernel, 1, self->flags, judgement, &self->test, err))
        return false;
    self->is_misaligned = verdict_blames_compiler(judgement->verdict);
    if (self->is_misaligned)
        *judgement = strict;
    else if (verdict_matches(judgement->verdict))
        judgement->note = arena_printf(
            arena, "this works only by where the variable lies; give it __align__(16): %s",
            frontend_translate_lines(arena, self->tested.output, strict.detail));
    return true;
}

static bool is_settled(const Judgement *judgement) {
    return judgement_is_confirmed_bug(judgement) || judgement->verdict == VERDICT_REJECTED;
}

static bool review_launches(const SourceJudge *self, Error *err) {
    const Judgement *judgement = self->test.judgement;
    /* The reference stops at a launch that does not end well. */
    bool has_all = judgement->expected.status == RUN_OK && judgement->expected_hash;
    uint32_t first = has_all ? 0 : judgement->launch;
    uint32_t end = has_all ? self->tested.kernel.launches.count : first + 1, skipped = 0;
    ReviewResult result = REVIEW_PASSED;
    for (uint32_t i = first; i < end && !verdict_blames_compiler(judgement->verdict); i++) {
        if (!review_launch(self, i, false, &result, err))
            return false;
        if (result == REVIEW_UNDEFINED)
            return true;
        skipped += result == REVIEW_SKIPPED;
    }
    return skipped < end - first || review_launch(self, first, true, &result, err);
}

bool source_judge(Judge *judge, Arena *arena, const Kernel *kernel, unsigned flags,
                  Judgement *judgement, Error *err) {
    SourceJudge self = {judge, .flags = flags};
    if (!open_case(judge, arena, kernel, &self.source, err) ||
        !source_build_tested(&self.source, &self.tested, err))
        return false;
    const FrontendOutput *output = self.tested.output;
    assert(output);
    if (frontend_broke(output)) {
        *judgement =
            (Judgement){verdict_of_failed_build(&(Build){output->status}), EVIDENCE_HARDWARE,
                        output->problem, .stage = output->stage.compiler.kind->name};
        return true;
    }
    const Module *held = judge->held.module;
    if (held == kernel->module)
        judge->held.module = self.tested.kernel.module;
    bool ok =
        judge_cases(judge, arena, &self.tested.kernel, 1, flags, judgement, &self.test, err) &&
        allow_for_alignment(&self, err);
    if (ok) {
        translate_lines(arena, output, judgement);
        blame_type_pun(&self);
    }
    ok = ok && (is_settled(judgement) || self.is_misaligned || flags & JUDGE_BUILD_ONLY ||
                review_launches(&self, err));
    judge->held.module = held;
    return ok;
}

bool source_run_reference(Arena *arena, const Kernel *kernel, const Target *target,
                          const JudgeOptions *options, Outcome *outcome, const char **note,
                          Error *err) {
    Frontends frontends = {0};
    SourceCase source = {arena, kernel, target, options, &frontends};
    SourceBuild tested;
    if (!frontends_find(arena, target, &frontends, err) ||
        !source_build_tested(&source, &tested, err))
        return false;
    if (tested.problem)
        return FAIL(err, "%s", tested.problem);
    Review review;
    if (!reference_run(arena, tested.kernel.module, tested.kernel.launches.items,
                       &(ReferenceOptions){options->max_steps}, outcome, err) ||
        !source_review(&source, &(ReviewRequest){&tested, 0, outcome}, &review, err))
        return false;
    outcome->detail = frontend_translate_lines(arena, tested.output, outcome->detail);
    *note = review.result == REVIEW_DIFFERS && review.caveat ? review.caveat : review.note;
    if (review.result == REVIEW_UNDEFINED || review.result == REVIEW_DIFFERS)
        *outcome = review.expected;
    return true;
}
