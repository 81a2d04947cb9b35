#include "campaign/audit/hearing.h"

#include <string.h>

#include "campaign/audit/prompt.h"
#include "campaign/run/filing.h"
#include "core/base/random.h"
#include "core/kernel_file/load.h"
#include "generator/mutation/mutate.h"
#include "oracle/infer/infer.h"
#include "oracle/reference/reference.h"

/* Few rounds, so that a mutant stays near the suspicion. */
enum { MUTATION_ROUNDS = 2, MUTANT_LAUNCHES = 16 };

typedef struct Hearing {
    Judge *judge;
    Arena *arena;
    /* The kernel with its own launch if it has one, then with inferred ones; then its mutants. */
    LIST(Kernel) kernels;
    LIST(Judgement) judgements;
    uint32_t unmutated;
    const char *launch_problem; /* why its own launch was not used, or NULL */
} Hearing;

#define LAUNCH_MARK "lanesmith:"

static bool parse(const Hearing *hearing, const char *text, KernelFile *file, Error *problem) {
    const Language *language = judge_target(hearing->judge)->kind->language;
    const char *name = arena_printf(hearing->arena, "kernel%s", language->extension);
    return kernel_file_parse(hearing->arena, name, bytes_of_string(text), file, problem) &&
           (file->kernel.module->language == language ||
            FAIL(problem, "it must be written in %s", language->name));
}

static bool parse_with_launch(const Hearing *hearing, const char *text, KernelFile *file,
                              Error *problem) {
    Launch launch;
    Outcome unused;
    return parse(hearing, text, file, problem) &&
           launch_from_flags(&file->flags, &launch, problem) &&
           reference_run(hearing->arena, file->kernel.module, &launch,
                         &(ReferenceOptions){.max_steps = 1}, &unused, problem);
}

static const char *without_launch(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text);
    for (char *mark = copy; (mark = strstr(mark, LAUNCH_MARK));)
        memset(mark, ' ', strcspn(mark, "\n"));
    return copy;
}

/* A bad launch is no reason to pay for another call, since launches can be inferred. The target
 * in the kernel's comment is not heeded. */
static bool read_claim(Hearing *hearing, const char *text, Error *problem) {
    Arena *arena = hearing->arena;
    KernelFile file;
    if (!parse_with_launch(hearing, text, &file, problem)) {
        if (strstr(text, LAUNCH_MARK))
            hearing->launch_problem = arena_string(arena, problem->message);
        if (!parse(hearing, without_launch(arena, text), &file, problem))
            return false;
    }
    if (file.kernel.launches.count)
        LIST_PUSH(arena, &hearing->kernels, file.kernel);
    StringList notes = {0};
    InferOptions options = {.given = file.flags.launch,
                            .arch = &judge_target(hearing->judge)->arch};
    if (infer_launches(arena, &file.kernel, &options, &notes, problem))
        LIST_PUSH(arena, &hearing->kernels, file.kernel);
    hearing->unmutated = hearing->kernels.count;
    return hearing->unmutated > 0;
}

static bool machine_is_sound(const Hearing *hearing) {
    KernelFile file;
    Judgement judgement;
    Error ignored;
    return parse(hearing, prompt_example(hearing->arena, judge_target(hearing->judge)), &file,
                 &ignored) &&
           judge_kernels(hearing->judge, hearing->arena, &file.kernel, 1, 0, &judgement, &ignored);
}

/* An error that only these kernels cause must not stop the audit each time that it resumes. */
static bool judge_the_rest(Hearing *hearing, Error *err) {
    uint32_t first = hearing->judgements.count, count = hearing->kernels.count - first;
    Judgement *judgements = ARENA_ARRAY(hearing->arena, Judgement, count);
    bool judged = judge_kernels(hearing->judge, hearing->arena, hearing->kernels.items + first,
                                count, JUDGE_REPLAY | JUDGE_ORDERS, judgements, err);
    for (uint32_t i = 0; i < count; i++) {
        if (!judged)
            judgements[i] = (Judgement){VERDICT_UNSUPPORTED,
                                        .detail = arena_string(hearing->arena, err->message)};
        LIST_PUSH(hearing->arena, &hearing->judgements, judgements[i]);
    }
    return judged || machine_is_sound(hearing);
}

static uint32_t find_divergence(const Hearing *hearing) {
    for (uint32_t i = 0; i < hearing->judgements.count; i++)
        if (judgement_is_confirmed_bug(&hearing->judgements.items[i]))
            return i;
    return NO_INDEX;
}

/* The kernel with the first few launches on which it matched. */
static Kernel choose_parent(const Hearing *hearing) {
    Kernel parent = {.module = hearing->kernels.items->module};
    for (uint32_t i = 0; i < hearing->unmutated; i++) {
        LIST_EACH(launch, &hearing->kernels.items[i].launches) {
            if (verdict_matches(hearing->judgements.items[i].verdict) &&
                parent.launches.count < MUTANT_LAUNCHES)
                LIST_PUSH(hearing->arena, &parent.launches, *launch);
        }
    }
    return parent;
}

static void add_mutants(Hearing *hearing, uint32_t count, uint64_t seed) {
    const Target *target = judge_target(hearing->judge);
    Kernel parent = choose_parent(hearing), mutant;
    MutationOptions options = {
        .generator = {.language = target->kind->language,
                      .arch = target->arch,
                      .compiler_major = judge_print_options(hearing->judge).compiler_major},
        .rounds = MUTATION_ROUNDS,
    };
    for (uint32_t i = 0; parent.launches.count && i < count; i++) {
        options.generator.seed = random_mix(seed, i);
        if (kernel_mutate(hearing->arena, &parent, &options, &mutant))
            LIST_PUSH(hearing->arena, &hearing->kernels, mutant);
    }
}

static const char *describe_refutation(const Hearing *hearing) {
    uint32_t launches = 0, mutants = 0;
    for (uint32_t i = 0; i < hearing->kernels.count; i++) {
        if (hearing->judgements.items[i].verdict != VERDICT_AGREE)
            continue;
        launches += i < hearing->unmutated ? hearing->kernels.items[i].launches.count : 0;
        mutants += i >= hearing->unmutated;
    }
    return arena_printf(hearing->arena,
                        "the compiled code was right (inputs tried: %u; mutants tried: %u)",
                        launches, mutants);
}

static void rule(const Hearing *hearing, const Judgement *judgement, bool diverges, Claim *claim) {
    Verdict verdict = judgement->verdict;
    claim->reason =
        arena_printf(hearing->arena, "%s%s: %s",
                     judgement->evidence == EVIDENCE_UNCONFIRMED ? "unconfirmed " : "",
                     verdict_name(verdict), judgement->detail ? judgement->detail : "no detail");
    if (diverges) {
        claim->ruling = RULING_DIVERGED;
    } else if (verdict == VERDICT_AGREE) {
        claim->ruling = RULING_REFUTED;
        claim->reason = describe_refutation(hearing);
    } else if (verdict == VERDICT_UNDEFINED || verdict == VERDICT_UNSPECIFIED) {
        claim->ruling = RULING_UNDEFINED;
    } else {
        claim->ruling = RULING_UNDECIDED;
    }
    if (hearing->launch_problem)
        claim->reason = arena_printf(hearing->arena, "%s\nIts own launch was not used: %s",
                                     claim->reason, hearing->launch_problem);
}

bool hearing_hold(const Workbench *bench, Judge *judge, Arena *arena, uint32_t mutants,
                  Claim *claim, Stats *stats, Error *err) {
    Hearing hearing = {judge, arena};
    Error problem;
    if (!read_claim(&hearing, claim->kernel, &problem)) {
        claim->ruling = RULING_MALFORMED;
        claim->reason = arena_string(arena, problem.message);
        return true;
    }
    if (!judge_the_rest(&hearing, err))
        return false;
    if (find_divergence(&hearing) == NO_INDEX) {
        add_mutants(&hearing, mutants, claim->number);
        if (!judge_the_rest(&hearing, err))
            return false;
    }
    if (!watch_check(&workbench_in_use(bench)->watch, err))
        return false;
    uint32_t diverging = find_divergence(&hearing), shown = diverging == NO_INDEX ? 0 : diverging;
    Suspect suspect = {judge, &hearing.kernels.items[shown], claim->number,
                       hearing.judgements.items[shown]};
    rule(&hearing, &suspect.judgement, diverging != NO_INDEX, claim);
    if (claim->ruling == RULING_UNDECIDED && verdict_blames_compiler(suspect.judgement.verdict))
        suspect.judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = claim->reason};
    if (claim->ruling != RULING_REFUTED && !file_suspect(bench, arena, &suspect, stats, err))
        return false;
    Series series = {target_portable_name(arena, judge_target(judge)),
                     workbench_in_use(bench)->compiler, judge_runner_name(judge), .kernels = 1,
                     .instructions = module_instr_count(suspect.kernel->module)};
    series.verdicts[suspect.judgement.verdict] = 1;
    stats_add_series(stats, &series);
    return true;
}
