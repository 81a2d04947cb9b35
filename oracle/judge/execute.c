/* Running a compiled kernel, and replaying a mismatch to see how far it can be trusted. */
#include <assert.h>
#include <string.h>

#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/ptx_runner.h"
#include "oracle/judge/rerun.h"

enum {
    /* One instruction can become a loop of thousands, as i128 division does at -O0.
     * So a run that passes the first limit is tried again with RETRY_FACTOR times as much. */
    STEPS_PER_REFERENCE_STEP = 50,
    STEPS_PER_THREAD = 4000,
    RETRY_FACTOR = 40,
    OTHER_JUNK_SEEDS = 3,
};

typedef struct Run {
    Comparison comparison;
    Outcome actual;
} Run;

RunRequest run_request_for(Arena *arena, const char *prefix, const char *entry,
                           const Launch *launch, const Outcome *expected) {
    uint64_t threads = (uint64_t)dim3_volume(launch->grid) * dim3_volume(launch->block);
    return (RunRequest){
        .kernel = arena_printf(arena, "%s%s", prefix, entry),
        .launch = launch,
        .max_steps = (expected->steps + expected->bulk_steps) * STEPS_PER_REFERENCE_STEP +
                     threads * STEPS_PER_THREAD,
        .variables = outcome_variables(arena, expected, prefix),
        .call_depth = expected->call_depth,
        .alloca_bytes = expected->alloca_bytes,
        .watch = expected->used_atomics ? &expected->log : NULL,
    };
}

static RunRequest request_for(const Judge *judge, Arena *arena, const TestCase *test,
                              uint32_t index) {
    RunRequest request = run_request_for(arena, test->prefix, test->entries[index],
                                         &test->launches[index], &test->expected[index]);
    request.timeout_seconds = judge->options.run_seconds / (test->is_quick ? QUICK_DIVISOR : 1);
    return request;
}

static bool run_once(Judge *judge, Arena *arena, const Outcome *expected, const RunRequest *request,
                     Run *run, Error *err) {
    Arena scratch = {0};
    Outcome actual;
    bool ok = judge->runner->run(judge->session, &scratch, request, &actual, err);
    if (ok) {
        outputs_label(&actual, expected);
        run->comparison = compare_outcomes(judge, &scratch, request->launch, expected, &actual,
                                           judge->runner == &ptx_runner);
        if (run->comparison.detail)
            run->comparison.detail = arena_string(arena, run->comparison.detail);
        run->actual = outcome_keep(arena, &actual);
    }
    arena_free(&scratch);
    return ok;
}

/* Retries an emulator's hang with a higher step limit, and keeps that in `request` if it helps. */
static bool run_with_retry(Judge *judge, Arena *arena, const Outcome *expected, RunRequest *request,
                           Run *run, Error *err) {
    if (!run_once(judge, arena, expected, request, run, err))
        return false;
    if (run->comparison.verdict != VERDICT_HANG || judge->runner->is_hardware)
        return true;
    RunRequest retry = *request;
    retry.max_steps *= RETRY_FACTOR;
    if (!run_once(judge, arena, expected, &retry, run, err))
        return false;
    if (run->comparison.verdict != VERDICT_HANG)
        *request = retry;
    return true;
}

static void record(const Judge *judge, const TestCase *test, uint32_t launch, const Run *run) {
    const Outcome *expected = &test->expected[launch];
    Evidence evidence = judge->runner->is_hardware ? EVIDENCE_HARDWARE : EVIDENCE_EMULATED;
    *test->judgement = (Judgement){
        .verdict = run->comparison.verdict,
        .evidence = run->comparison.verdict == VERDICT_UNSUPPORTED ? EVIDENCE_NONE : evidence,
        .detail = run->comparison.detail,
        .launch = launch,
        .expected = *expected,
        .actual = run->actual,
        .expected_hash = outputs_hash(expected, expected),
        .actual_hash = outputs_hash(&run->actual, expected),
    };
}

typedef struct Replay {
    RunRequest request;
    const char *change; /* completes "it vanishes ..." */
} Replay;
typedef LIST(Replay) ReplayList;

static ReplayList plan_emulator_replays(const Runner *runner, Arena *arena, RunRequest request,
                                        uint32_t assumptions) {
    ReplayList replays = {0};
    for (uint32_t junk = 1; junk <= OTHER_JUNK_SEEDS; junk++) {
        Replay replay = {request, "with other junk in unwritten registers and memory"};
        replay.request.junk = junk;
        LIST_PUSH(arena, &replays, replay);
    }
    for (uint32_t bit = 0; runner->assumption_names && runner->assumption_names[bit]; bit++) {
        request.assumptions = UINT32_C(1) << bit;
        if (assumptions & request.assumptions)
            LIST_PUSH(
                arena, &replays,
                (Replay){request,
                         arena_printf(arena, "under another reading of a doubtful behaviour: %s",
                                      runner->assumption_names[bit])});
    }
    request.assumptions = assumptions;
    if (count_ones(assumptions) > 1)
        LIST_PUSH(arena, &replays,
                  (Replay){request, "under the other reading of every doubtful behaviour"});
    return replays;
}

void judgement_unconfirm(Arena *arena, Judgement *judgement, const char *caveat) {
    assert(verdict_blames_compiler(judgement->verdict));
    judgement->evidence = EVIDENCE_UNCONFIRMED;
    judgement->caveat = caveat;
    judgement->detail = arena_printf(arena, "%s; %s", judgement->detail, caveat);
}

static bool grade_evidence(Judge *judge, Arena *arena, const TestCase *test,
                           const RunRequest *request, Error *err) {
    Judgement *judgement = test->judgement;
    ReplayList replays = {0};
    if (judge->runner->is_hardware) {
        judge->runner->restart(judge->session);
        LIST_PUSH(arena, &replays, (Replay){*request, "when run again in a fresh process"});
    } else if (judge->runner != &ptx_runner) {
        replays =
            plan_emulator_replays(judge->runner, arena, *request, judgement->actual.assumptions);
    }
    LIST_EACH(replay, &replays) {
        Run run;
        if (!run_once(judge, arena, &judgement->expected, &replay->request, &run, err))
            return false;
        if (verdict_matches(run.comparison.verdict) ||
            run.comparison.verdict == VERDICT_UNSPECIFIED) {
            judgement_unconfirm(arena, judgement,
                                arena_printf(arena, "it vanishes %s", replay->change));
            break;
        }
    }
    return true;
}

/* Correct code does not depend on which lanes of a diverged warp run first. */
static bool try_other_group_orders(Judge *judge, Arena *arena, const Outcome *expected,
                                   RunRequest *request, Run *run, Error *err) {
    uint32_t orders = run->actual.diverged ? judge->runner->group_orders : 0;
    for (request->group_order = 1; request->group_order < orders; request->group_order++) {
        Run other;
        if (!run_with_retry(judge, arena, expected, request, &other, err))
            return false;
        if (verdict_blames_compiler(other.comparison.verdict)) {
            *run = other;
            run->comparison.detail = arena_printf(
                arena, "%s, when diverged lanes run in another order", other.comparison.detail);
            break;
        }
    }
    return true;
}

/* Judges the launch again without the outputs that depend on the order of threads. */
static bool allow_for_schedules(Judge *judge, Arena *arena, const TestCase *test, Error *err) {
    Judgement *judgement = test->judgement;
    ScheduleEffect effect = case_vary_schedule(judge, arena, test);
    if (effect == SCHEDULE_CHANGES_NOTHING)
        return true;
    if (effect == SCHEDULE_CHANGES_TERMINATION) {
        judgement->verdict = VERDICT_UNSPECIFIED;
        judgement->evidence = EVIDENCE_NONE;
        judgement->detail = "the result depends on the order in which threads reach their atomics";
        return true;
    }
    uint32_t launch = judgement->launch;
    RunRequest request = request_for(judge, arena, test, launch);
    Run run;
    if (!run_with_retry(judge, arena, &test->expected[launch], &request, &run, err))
        return false;
    record(judge, test, launch, &run);
    if (effect == SCHEDULE_CHANGES_ARGUMENTS && verdict_blames_compiler(judgement->verdict))
        judgement_unconfirm(arena, judgement,
                            arena_printf(arena, "%s, so this may too", judgement->expected.detail));
    return true;
}

bool case_execute(Judge *judge, Arena *arena, const TestCase *test, unsigned flags, Error *err) {
    Severity worst = SEVERITY_IGNORED;
    RunRequest request = {0};
    for (uint32_t i = 0; i < test->kernel->launches.count && worst != SEVERITY_BUG; i++) {
        request = request_for(judge, arena, test, i);
        const Outcome *expected = &test->expected[i];
        Run run;
        if (test->is_quick ? !run_once(judge, arena, expected, &request, &run, err)
                           : !run_with_retry(judge, arena, expected, &request, &run, err))
            return false;
        if (verdict_matches(run.comparison.verdict) && (flags & JUDGE_ORDERS) &&
            !try_other_group_orders(judge, arena, expected, &request, &run, err))
            return false;
        Severity severity = case_severity(test, i, run.comparison.verdict);
        if (i == 0 || severity > worst) {
            record(judge, test, i, &run);
            worst = severity;
        }
    }
    const Judgement *judgement = test->judgement;
    bool needs_other_schedules =
        worst == SEVERITY_BUG || (verdict_matches(judgement->verdict) && (flags & JUDGE_SCHEDULES));
    if (needs_other_schedules && !allow_for_schedules(judge, arena, test, err))
        return false;
    if (judgement_is_confirmed_bug(judgement) && (flags & JUDGE_REPLAY))
        return grade_evidence(judge, arena, test, &request, err);
    if (verdict_matches(judgement->verdict))
        case_note_gaps(arena, test);
    return true;
}

bool case_agrees(Judge *judge, const TestCase *test, bool *agrees, Error *err) {
    Arena scratch = {0};
    uint32_t launch = test->judgement->launch;
    RunRequest request = request_for(judge, &scratch, test, launch);
    Run run;
    bool ok = run_with_retry(judge, &scratch, &test->expected[launch], &request, &run, err);
    *agrees = ok && verdict_matches(run.comparison.verdict);
    arena_free(&scratch);
    return ok;
}

bool judge_load_code(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                     LoadedCode *code, Error *err) {
    const Launch *launch = &kernel->launches.items[judgement->launch];
    uint32_t entry = module_find_kernel(kernel->module, launch->kernel, err);
    if (entry == NO_INDEX)
        return false;
    *code = (LoadedCode){judge, &kernel->module->functions.items[entry], ""};
    const CompiledCode *kept = &judgement->code;
    if (kept->image.data) {
        code->prefix =
            arena_substring(arena, kept->symbol, strlen(kept->symbol) - strlen(code->entry->name));
        return judge_load(judge, kept->image, err);
    }
    Pipeline pipeline;
    Build build;
    if (!judge_build(judge, arena, kernel, &pipeline, &build, err))
        return false;
    return build.status == BUILD_OK
               ? judge_load(judge, build.outputs[pipeline.count - 1], err)
               : FAIL(err, "the compiler fails on this kernel only some of the time");
}

bool judge_rerun(const LoadedCode *code, Arena *arena, const Launch *launch,
                 const Outcome *expected, uint64_t junk, Judgement *judgement, Error *err) {
    Judge *judge = code->judge;
    const char *entry = code->entry->name;
    Launch fitted = *launch;
    Outcome outcome = *expected;
    const char *refusal =
        judge->runner->fit_launch ? judge->runner->fit_launch(arena, code->entry, &fitted) : NULL;
    if (refusal) {
        *judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = refusal, .expected = outcome};
        return true;
    }
    TestCase test = {NULL, &entry, &fitted, &outcome, code->prefix, judgement, .is_quick = true};
    RunRequest request = request_for(judge, arena, &test, 0);
    request.junk = junk;
    Run run;
    if (!run_once(judge, arena, expected, &request, &run, err))
        return false;
    record(judge, &test, 0, &run);
    return true;
}
