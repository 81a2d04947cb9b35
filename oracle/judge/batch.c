/* Compiles many kernels as one module, and runs them. A batch that does not compile is split until
 * each kernel that fails stands alone. */
#include <assert.h>
#include <string.h>

#include "core/base/stop.h"
#include "oracle/judge/internal.h"

enum {
    MAX_BATCH = 256,
    /* A batch that overruns is only split, so its limit can be tight. */
    BATCH_SECONDS = 2,
    BATCH_BYTES_PER_SECOND = 80 * 1000,
    BATCH_CXX_BYTES_PER_SECOND = 20 * 1000, /* it says more in fewer bytes */
};

typedef struct Batch {
    Judge *judge;
    Arena *arena; /* the caller's, for the judgements */
    unsigned flags;
    Pipeline pipeline;
    bool is_sifted; /* each of its kernels has compiled in another batch */
} Batch;

static bool judge_batch(const Batch *batch, TestCase *tests, uint32_t count, Error *err);

static Bytes print_batch(const Batch *batch, Arena *scratch, TestCase *tests, uint32_t count) {
    const Module **modules = ARENA_ARRAY(scratch, const Module *, count);
    uint32_t distinct = 0;
    for (TestCase *test = tests; test < tests + count; test++) {
        uint32_t i = 0;
        while (i < distinct && modules[i] != test->kernel->module)
            i++;
        distinct += i == distinct;
        modules[i] = test->kernel->module;
        assert(modules[i]->language == modules[0]->language);
        test->prefix = arena_printf(batch->arena, BATCH_PREFIX, i);
    }
    Text text = {0};
    PrintOptions options = judge_print_options(batch->judge);
    target_input_language(&batch->judge->target, modules[0]->language)
        ->print_batch(modules, distinct, &options, &text);
    return text_finish(&text, scratch);
}

/* A dying compiler often names the function that it was working on. */
static uint32_t find_named_case(Arena *scratch, const Build *build, const TestCase *tests,
                                uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *at = strstr(build->messages.data, arena_printf(scratch, "%s%s", tests[i].prefix,
                                                                   tests[i].entries[0]));
        if (at)
            return i;
    }
    return NO_INDEX;
}

static bool is_finished(const Batch *batch, const TestCase *judged, uint32_t count) {
    for (uint32_t i = 0; (batch->flags & JUDGE_FIRST_FAILURE) && i < count; i++)
        if (judged[i].judgement->verdict != VERDICT_AGREE)
            return true;
    return false;
}

static void swap_cases(TestCase *a, TestCase *b) {
    TestCase moved = *a;
    *a = *b;
    *b = moved;
}

/* Judges the case that the compiler named apart from the rest, or else each half apart. */
static bool split(const Batch *batch, TestCase *tests, uint32_t count, uint32_t named, Error *err) {
    uint32_t first = count / 2;
    if (named != NO_INDEX) {
        swap_cases(&tests[0], &tests[named]);
        first = 1;
    }
    return judge_batch(batch, tests, first, err) &&
           (is_finished(batch, tests, first) ||
            judge_batch(batch, tests + first, count - first, err));
}

/* A runner that remembers code is dear to load. So the parts are only compiled, and the kernels
 * that compile then run as one batch. */
static bool sift(const Batch *batch, TestCase *tests, uint32_t count, uint32_t named, Error *err) {
    Batch building = *batch, sifted = *batch;
    building.flags |= JUDGE_BUILD_ONLY;
    sifted.is_sifted = true;
    if (!split(&building, tests, count, named, err))
        return false;
    uint32_t built = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!tests[i].has_failed_build)
            swap_cases(&tests[built++], &tests[i]);
    return !built || judge_batch(&sifted, tests, built, err);
}

static bool should_sift(const Batch *batch) {
    return batch->judge->runner->remembers_code && !batch->is_sifted &&
           !(batch->flags & JUDGE_BUILD_ONLY);
}

Verdict verdict_of_failed_build(const Build *build) {
    static const Verdict verdicts[] = {
        [BUILD_REJECTED] = VERDICT_REJECTED,
        [BUILD_CRASHED] = VERDICT_COMPILER_CRASH,
        [BUILD_HUNG] = VERDICT_COMPILER_HANG,
    };
    assert(build->status != BUILD_OK && build->status < COUNT_OF(verdicts));
    return verdicts[build->status];
}

/* As the compiler would have said it of the kernel alone. */
static const char *without_prefix(Arena *arena, const char *message, const char *prefix) {
    Text text = {0};
    for (const char *at; *prefix && (at = strstr(message, prefix)); message = at + strlen(prefix))
        text_append_bytes(&text, message, (size_t)(at - message));
    text_append(&text, message);
    return text_finish(&text, arena).data;
}

static void record_failed_build(const Batch *batch, const Build *build, TestCase *test) {
    Judgement *judgement = test->judgement;
    test->has_failed_build = true;
    judgement->verdict = verdict_of_failed_build(build);
    judgement->detail = without_prefix(batch->arena, build->detail, test->prefix);
    judgement->stage = batch->pipeline.stages[build->stage].compiler.kind->name;
    /* The compiler ran on this CPU, and nothing was emulated. */
    judgement->evidence = build->status == BUILD_REJECTED ? EVIDENCE_NONE : EVIDENCE_HARDWARE;
}

static bool was_declined(const Batch *batch, const Build *build, const TestCase *test) {
    LIST_EACH(name, &build->declined) {
        if (!string_starts_with(*name, test->prefix))
            continue;
        test->judgement->verdict = VERDICT_REJECTED;
        test->judgement->stage = "llc";
        test->judgement->detail = arena_printf(batch->arena, "GlobalISel declined to select %s",
                                               *name + strlen(test->prefix));
        return true;
    }
    return false;
}

/* Code that cannot be listed has an empty listing; running it has said why. */
static CompiledCode keep_code(const Batch *batch, Bytes image, const TestCase *test) {
    const Judge *judge = batch->judge;
    CompiledCode code = {image, arena_printf(batch->arena, "%s%s", test->prefix,
                                             test->entries[test->judgement->launch])};
    if ((batch->flags & JUDGE_KEEP_LISTING) && judge->runner == judge->target.kind->emulator) {
        Text text = {0};
        Error ignored;
        judge->runner->listing(judge->session, code.symbol, &text, &ignored);
        code.listing = text_finish(&text, batch->arena).data;
    }
    return code;
}

static bool run_batch(const Batch *batch, const Build *build, TestCase *tests, uint32_t count,
                      Error *err) {
    Judge *judge = batch->judge;
    const Pipeline *pipeline = &batch->pipeline;
    Bytes image = build->outputs[pipeline->count - 1];
    if (!judge_load(judge, image, err))
        return false;
    if (batch->flags & JUDGE_KEEP_CODE)
        image.data = arena_substring(batch->arena, image.data, image.size);
    for (TestCase *test = tests; test < tests + count; test++) {
        if (stop_requested())
            return FAIL(err, "interrupted");
        if (was_declined(batch, build, test))
            continue;
        if (test->is_control ? !case_run_control(judge, batch->arena, test, err)
                             : !case_execute(judge, batch->arena, test, batch->flags, err))
            return false;
        if (batch->flags & JUDGE_KEEP_CODE)
            test->judgement->code = keep_code(batch, image, test);
        bool can_tell = pipeline->count == 1 || (batch->flags & JUDGE_STAGE);
        if (verdict_blames_compiler(test->judgement->verdict) && can_tell)
            test->judgement->stage = case_find_stage(judge, batch->arena, test, pipeline, build);
    }
    return true;
}

static bool build_batch(Batch *batch, Arena *scratch, TestCase *tests, uint32_t count, Build *build,
                        Error *err) {
    Judge *judge = batch->judge;
    if (count == 1 || judge->target.shipped) {
        tests->prefix = "";
        return judge_build_for(judge, scratch, tests->kernel, &judge->target, tests->is_quick,
                               &batch->pipeline, build, err);
    }
    Bytes source = print_batch(batch, scratch, tests, count);
    double seconds =
        BATCH_SECONDS + (double)source.size / (judge->target.as_cxx ? BATCH_CXX_BYTES_PER_SECOND
                                                                    : BATCH_BYTES_PER_SECOND);
    return pipeline_build(scratch, &batch->pipeline, source, seconds, build, err);
}

static bool judge_batch(const Batch *batch, TestCase *tests, uint32_t count, Error *err) {
    assert(count >= 1 && count <= MAX_BATCH);
    Arena scratch = {0};
    Batch built = *batch;
    Build build;
    bool ok = build_batch(&built, &scratch, tests, count, &build, err);
    bool must_split = ok && build.status != BUILD_OK && count > 1;
    uint32_t named = must_split ? find_named_case(&scratch, &build, tests, count) : NO_INDEX;
    /* A compiler takes the functions in their order, so the one that it names is the first. */
    if (named != NO_INDEX && (batch->flags & JUDGE_FIRST_FAILURE))
        must_split = false;
    if (ok && build.status == BUILD_OK)
        ok = (batch->flags & JUDGE_BUILD_ONLY) || run_batch(&built, &build, tests, count, err);
    else if (ok && !must_split)
        record_failed_build(batch, &build, named == NO_INDEX ? tests : &tests[named]);
    arena_free(&scratch);
    if (!must_split)
        return ok;
    return (should_sift(batch) ? sift : split)(batch, tests, count, named, err);
}

bool cases_judge(Judge *judge, Arena *arena, TestCase *tests, uint32_t count, unsigned flags,
                 Error *err) {
    Batch batch = {judge, arena, flags};
    if (!count)
        return true;
    if (!judge_pipeline(judge, arena, tests->kernel->module->language, &batch.pipeline, err))
        return false;
    pipeline_fit(arena, &batch.pipeline, tests->kernel->module);
    for (uint32_t start = 0; start < count && !is_finished(&batch, tests, start);
         start += MAX_BATCH)
        if (!judge_batch(&batch, tests + start, MIN_OF(count - start, MAX_BATCH), err))
            return false;
    for (TestCase *test = tests; test < tests + count; test++)
        case_check_nvvm_support(judge, arena, test);
    return true;
}
