/* Running a compiled kernel, and replaying a mismatch to see how far it can be trusted. */
#include "oracle/judge/outputs.h"
#include "oracle/judge/ptx_runner.h"
#include "oracle/judge/trial.h"

enum {
    /* One instruction can become a loop of thousands, as i128 division does at -O0.
     * So a run that passes the first limit is tried again with PATIENCE times as much. */
    STEPS_PER_REFERENCE_STEP = 50,
    STEPS_PER_THREAD = 4000,
    RETRY_FACTOR = 40,
    OTHER_JUNKS = 3,
};

typedef struct Run {
    Comparison comparison;
    Outcome actual;
} Run;

static RunRequest request_for(const Judge *judge, Arena *arena, const Trial *trial,
                              uint32_t index) {
    const Launch *launch = &trial->launches[index];
    const Outcome *expected = &trial->expected[index];
    uint64_t threads = (uint64_t)dim3_volume(launch->grid) * dim3_volume(launch->block);
    return (RunRequest){
        .kernel = arena_printf(arena, "%s%s", trial->prefix, trial->entries[index]),
        .launch = launch,
        .timeout_seconds = judge->options.run_seconds / (trial->is_quick ? QUICK_DIVISOR : 1),
        .max_steps = (expected->steps + expected->bulk_steps) * STEPS_PER_REFERENCE_STEP +
                     threads * STEPS_PER_THREAD,
        .variables = outcome_variables(arena, expected, trial->prefix),
        .call_depth = expected->call_depth,
        .alloca_bytes = expected->alloca_bytes,
        .watch = expected->used_atomics ? &expected->log : NULL,
    };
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

/* Leaves in `request` a step limit that suits replays. */
static bool run_patiently(Judge *judge, Arena *arena, const Outcome *expected, RunRequest *request,
                          Run *run, Error *err) {
    if (!run_once(judge, arena, expected, request, run, err))
        return false;
    if (run->comparison.verdict != VERDICT_HANG || judge->runner->is_hardware)
        return true;
    RunRequest patient = *request;
    patient.max_steps *= RETRY_FACTOR;
    if (!run_once(judge, arena, expected, &patient, run, err))
        return false;
    if (run->comparison.verdict != VERDICT_HANG)
        *request = patient;
    return true;
}

static void record(const Judge *judge, const Trial *trial, uint32_t launch, const Run *run) {
    const Outcome *expected = &trial->expected[launch];
    Evidence evidence = judge->runner->is_hardware ? EVIDENCE_HARDWARE : EVIDENCE_EMULATED;
    *trial->judgement = (Judgement){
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
    for (uint32_t junk = 1; junk <= OTHER_JUNKS; junk++) {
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
    judgement->evidence = EVIDENCE_UNCONFIRMED;
    judgement->caveat = caveat;
    judgement->detail = arena_printf(arena, "%s; %s", judgement->detail, caveat);
}

static bool grade_evidence(Judge *judge, Arena *arena, const Trial *trial,
                           const RunRequest *request, Error *err) {
    Judgement *judgement = trial->judgement;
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
static bool try_other_orders(Judge *judge, Arena *arena, const Outcome *expected,
                             RunRequest *request, Run *run, Error *err) {
    uint32_t orders = run->actual.diverged ? judge->runner->group_orders : 0;
    for (request->group_order = 1; request->group_order < orders; request->group_order++) {
        Run other;
        if (!run_patiently(judge, arena, expected, request, &other, err))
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
static bool allow_for_order(Judge *judge, Arena *arena, const Trial *trial, Error *err) {
    Judgement *judgement = trial->judgement;
    OrderEffect effect = trial_vary_order(judge, arena, trial);
    if (effect == ORDER_CHANGES_NOTHING)
        return true;
    if (effect == ORDER_CHANGES_ENDING) {
        judgement->verdict = VERDICT_UNSPECIFIED;
        judgement->evidence = EVIDENCE_NONE;
        judgement->detail = "the result depends on the order in which threads reach their atomics";
        return true;
    }
    uint32_t launch = judgement->launch;
    RunRequest request = request_for(judge, arena, trial, launch);
    Run run;
    if (!run_patiently(judge, arena, &trial->expected[launch], &request, &run, err))
        return false;
    record(judge, trial, launch, &run);
    if (effect == ORDER_CHANGES_ARGUMENTS && verdict_blames_compiler(judgement->verdict))
        judgement_unconfirm(arena, judgement,
                            arena_printf(arena, "%s, so this may too", judgement->expected.detail));
    return true;
}

bool trial_execute(Judge *judge, Arena *arena, const Trial *trial, unsigned judge_flags,
                   Error *err) {
    Concern gravest = CONCERN_EXCUSED;
    RunRequest request = {0};
    for (uint32_t i = 0; i < trial->kernel->launches.count && gravest != CONCERN_FAULT; i++) {
        request = request_for(judge, arena, trial, i);
        const Outcome *expected = &trial->expected[i];
        Run run;
        if (trial->is_quick ? !run_once(judge, arena, expected, &request, &run, err)
                            : !run_patiently(judge, arena, expected, &request, &run, err))
            return false;
        if (verdict_matches(run.comparison.verdict) && (judge_flags & JUDGE_ORDERS) &&
            !try_other_orders(judge, arena, expected, &request, &run, err))
            return false;
        Concern concern = trial_concern(trial, i, run.comparison.verdict);
        if (i == 0 || concern > gravest) {
            record(judge, trial, i, &run);
            gravest = concern;
        }
    }
    const Judgement *judgement = trial->judgement;
    bool doubts_order = gravest == CONCERN_FAULT ||
                        (verdict_matches(judgement->verdict) && (judge_flags & JUDGE_SCHEDULES));
    if (doubts_order && !allow_for_order(judge, arena, trial, err))
        return false;
    if (judgement_is_confirmed_bug(judgement) && (judge_flags & JUDGE_REPLAY))
        return grade_evidence(judge, arena, trial, &request, err);
    if (verdict_matches(judgement->verdict))
        trial_note_gaps(arena, trial);
    return true;
}

bool trial_agrees(Judge *judge, const Trial *trial, bool *agrees, Error *err) {
    Arena scratch = {0};
    uint32_t launch = trial->judgement->launch;
    RunRequest request = request_for(judge, &scratch, trial, launch);
    Run run;
    bool ok = run_patiently(judge, &scratch, &trial->expected[launch], &request, &run, err);
    *agrees = ok && verdict_matches(run.comparison.verdict);
    arena_free(&scratch);
    return ok;
}
