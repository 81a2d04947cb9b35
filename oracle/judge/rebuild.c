#include "oracle/judge/rebuild.h"

#include "core/base/stop.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"

/* Compiling this many small kernels in vain costs about as much as starting a compiler. */
enum { MAX_SPARE_KERNELS = 12 };

/* Some of the kernels, as the stage gets them. */
typedef struct StageInput {
    IndexList members; /* in the order of their prefixes */
    Bytes text;        /* empty if an earlier stage failed */
} StageInput;

struct Rebuilder {
    Judge *judge;
    Arena *arena;
    Pipeline pipeline;
    uint32_t stage;
    const Judgement *bugs;
    TestCase *tests; /* each judgement is the reference's, and stays so */
    LIST(StageInput) inputs;
};

/* One call of rebuilder_judge. */
typedef struct Rebuild {
    Rebuilder *rebuilder;
    Pipeline alone;
    Verdict *verdicts;
} Rebuild;

Rebuilder *rebuilder_open(Judge *judge, Arena *arena, const Kernel *kernels, const Judgement *bugs,
                          uint32_t count, uint32_t stage, Error *err) {
    Rebuilder *rebuilder = ARENA_NEW(arena, Rebuilder);
    *rebuilder = (Rebuilder){judge, arena, .stage = stage, .bugs = bugs,
                             .tests = ARENA_ARRAY(arena, TestCase, count)};
    if (!judge_pipeline(judge, arena, kernels->module->language, &rebuilder->pipeline, err))
        return NULL;
    pipeline_fit(arena, &rebuilder->pipeline, kernels->module);
    for (uint32_t i = 0; i < count; i++) {
        Kernel *kernel = arena_copy(arena, &kernels[i], sizeof *kernel);
        kernel->launches.count = 1;
        rebuilder->tests[i] =
            (TestCase){.kernel = kernel, .judgement = ARENA_NEW(arena, Judgement)};
        if (!case_run_reference(judge, arena, &rebuilder->tests[i], err))
            return NULL;
    }
    return rebuilder;
}

static uint32_t place_in(const IndexList *list, uint32_t value) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == value)
            return i;
    return NO_INDEX;
}

static const StageInput *find_input(const Rebuilder *rebuilder, const IndexList *chosen,
                                    uint32_t spare) {
    const StageInput *best = NULL;
    LIST_EACH(input, &rebuilder->inputs) {
        bool fits = input->members.count <= chosen->count + spare &&
                    (!best || input->members.count < best->members.count);
        for (uint32_t i = 0; fits && i < chosen->count; i++)
            fits = place_in(&input->members, chosen->items[i]) != NO_INDEX;
        best = fits ? input : best;
    }
    return best;
}

static Bytes print_members(const Rebuilder *rebuilder, const IndexList *members) {
    const Judge *judge = rebuilder->judge;
    if (members->count == 1)
        return judge_source(judge, rebuilder->arena, rebuilder->tests[members->items[0]].kernel);
    const Module **modules = ARENA_ARRAY(rebuilder->arena, const Module *, members->count);
    for (uint32_t i = 0; i < members->count; i++)
        modules[i] = rebuilder->tests[members->items[i]].kernel->module;
    Text text = {0};
    PrintOptions options = judge_print_options(judge);
    target_input_language(&judge->target, modules[0]->language)
        ->print_batch(modules, members->count, &options, &text);
    return text_finish(&text, rebuilder->arena);
}

static bool get_input(Rebuilder *rebuilder, const IndexList *chosen, uint32_t spare,
                      StageInput *input, Error *err) {
    Arena *arena = rebuilder->arena;
    const StageInput *found = find_input(rebuilder, chosen, spare);
    if (found) {
        *input = *found;
        return true;
    }
    *input = (StageInput){.text = print_members(rebuilder, chosen)};
    LIST_EACH(index, chosen) {
        LIST_PUSH(arena, &input->members, *index);
    }
    Pipeline before = rebuilder->pipeline;
    before.count = rebuilder->stage;
    if (before.count) {
        Build build;
        if (!pipeline_build(arena, &before, input->text,
                            judge_compile_seconds(rebuilder->judge, input->text), &build, err))
            return false;
        input->text = build.status == BUILD_OK ? build.outputs[before.count - 1] : (Bytes){0};
    }
    LIST_PUSH(arena, &rebuilder->inputs, *input);
    return true;
}

static bool was_declined(const Build *build, const char *prefix) {
    LIST_EACH(name, &build->declined) {
        if (string_starts_with(*name, prefix))
            return true;
    }
    return false;
}

/* `module` is the stage's output, or NULL if the runner has that. */
static bool run_members(const Rebuild *rebuild, Arena *scratch, const StageInput *input,
                        const IndexList *chosen, const Build *build, const Module *module,
                        Error *err) {
    Judge *judge = rebuild->rebuilder->judge;
    LIST_EACH(index, chosen) {
        TestCase test = rebuild->rebuilder->tests[*index];
        Judgement judgement = *test.judgement;
        /* Judging a mismatch may leave outputs out of it, and the next build needs it whole. */
        Outcome expected = outcome_keep(scratch, test.expected);
        test.expected = &expected;
        test.judgement = &judgement;
        test.prefix = input->members.count == 1
                          ? ""
                          : arena_printf(scratch, BATCH_PREFIX, place_in(&input->members, *index));
        if (was_declined(build, test.prefix))
            judgement.verdict = VERDICT_REJECTED;
        else if (judgement.verdict == VERDICT_AGREE && module)
            judgement.verdict =
                case_judge_output(judge, scratch, &test, module, &rebuild->rebuilder->bugs[*index]);
        else if (judgement.verdict == VERDICT_AGREE &&
                 !case_execute(judge, scratch, &test, JUDGE_ORDERS, err))
            return false;
        rebuild->verdicts[*index] = judgement.verdict;
    }
    return true;
}

/* `failure` is VERDICT_AGREE if the kernels could be run, and else says why not. */
static bool try_input(const Rebuild *rebuild, Arena *scratch, const StageInput *input,
                      const IndexList *chosen, Verdict *failure, Error *err) {
    Judge *judge = rebuild->rebuilder->judge;
    const Language *language = judge_interpreted_output(judge, rebuild->alone.stages);
    Build build;
    *failure = VERDICT_UNSUPPORTED;
    if (!input->text.size)
        return true;
    if (!pipeline_build(scratch, &rebuild->alone, input->text,
                        judge_compile_seconds(judge, input->text), &build, err))
        return false;
    if (build.status != BUILD_OK) {
        *failure = verdict_of_failed_build(&build);
        return true;
    }
    const Module *module =
        language ? judge_read_output(judge, scratch, language, build.outputs[0]) : NULL;
    if (language && !module)
        return true;
    *failure = VERDICT_AGREE;
    return (module || judge_load(judge, build.outputs[0], err)) &&
           run_members(rebuild, scratch, input, chosen, &build, module, err);
}

static bool judge_chosen(const Rebuild *rebuild, const IndexList *chosen, uint32_t spare,
                         Error *err) {
    if (stop_requested())
        return FAIL(err, "interrupted");
    Arena scratch = {0};
    StageInput input;
    Verdict failure;
    bool ok = get_input(rebuild->rebuilder, chosen, spare, &input, err) &&
              try_input(rebuild, &scratch, &input, chosen, &failure, err);
    arena_free(&scratch);
    if (!ok || failure == VERDICT_AGREE)
        return ok;
    if (input.members.count > chosen->count)
        return judge_chosen(rebuild, chosen, 0, err);
    if (chosen->count == 1) {
        rebuild->verdicts[chosen->items[0]] = failure;
        return true;
    }
    uint32_t half = chosen->count / 2;
    return judge_chosen(rebuild, &(IndexList){chosen->items, half}, 0, err) &&
           judge_chosen(rebuild, &(IndexList){chosen->items + half, chosen->count - half}, 0, err);
}

bool rebuilder_judge(Rebuilder *rebuilder, const StringList *arguments, const IndexList *chosen,
                     Verdict *verdicts, Error *err) {
    Stage stage = rebuilder->pipeline.stages[rebuilder->stage];
    stage.arguments.capacity = stage.arguments.count;
    LIST_EACH(argument, arguments) {
        LIST_PUSH(rebuilder->arena, &stage.arguments, *argument);
    }
    Rebuild rebuild = {rebuilder, {{stage}, 1}, verdicts};
    return !chosen->count ||
           judge_chosen(&rebuild, chosen, rebuilder->stage ? MAX_SPARE_KERNELS : 0, err);
}
