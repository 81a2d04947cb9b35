#include "campaign/audit/check_proposal.h"

#include <string.h>

#include "campaign/audit/prompt.h"
#include "campaign/context/divergence.h"
#include "core/base/random.h"
#include "core/kernel_file/load.h"
#include "generator/mutation/mutate.h"
#include "oracle/infer/infer.h"
#include "oracle/reference/reference.h"

/* Few rounds, so that a mutant stays close to the proposal. */
enum { MUTATION_ROUNDS = 2, MUTANT_LAUNCHES = 16 };

typedef struct ProposalCheck {
    Judge *judge;
    Arena *arena;
    /* The kernel with its own launch if it has one, then with inferred ones; then its mutants. */
    LIST(Kernel) kernels;
    LIST(Judgement) judgements;
    uint32_t unmutated;
    const char *launch_problem; /* why its own launch was not used, or NULL */
} ProposalCheck;

#define LAUNCH_MARK "lanesmith:"

static bool parse(const ProposalCheck *check, const char *text, KernelFile *file, Error *problem) {
    const Language *language = target_language(judge_target(check->judge));
    const char *name = arena_printf(check->arena, "kernel%s", language->extension);
    return kernel_file_parse(check->arena, name, bytes_of_string(text), file, problem) &&
           (file->kernel.module->language == language ||
            FAIL(problem, "it must be written in %s", language->name));
}

static bool parse_with_launch(const ProposalCheck *check, const char *text, KernelFile *file,
                              Error *problem) {
    Launch launch;
    Outcome unused;
    return parse(check, text, file, problem) && launch_from_flags(&file->flags, &launch, problem) &&
           reference_run(check->arena, file->kernel.module, &launch,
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
static bool read_proposal(ProposalCheck *check, const char *text, Error *problem) {
    Arena *arena = check->arena;
    KernelFile file;
    if (!parse_with_launch(check, text, &file, problem)) {
        if (strstr(text, LAUNCH_MARK))
            check->launch_problem = arena_string(arena, problem->message);
        if (!parse(check, without_launch(arena, text), &file, problem))
            return false;
    }
    if (file.kernel.launches.count)
        LIST_PUSH(arena, &check->kernels, file.kernel);
    InferOptions options = {.given = file.flags.launch, .arch = &judge_target(check->judge)->arch};
    if (infer_launches(arena, &file.kernel, &options, &(InferReport){0}, problem))
        LIST_PUSH(arena, &check->kernels, file.kernel);
    check->unmutated = check->kernels.count;
    return check->unmutated > 0;
}

static bool judge_works_on_example(const ProposalCheck *check) {
    KernelFile file;
    Judgement judgement;
    Error ignored;
    return parse(check, prompt_example(check->arena, judge_target(check->judge)), &file,
                 &ignored) &&
           judge_kernels(check->judge, check->arena, &file.kernel, 1, 0, &judgement, &ignored);
}

/* An error that only these kernels cause must not stop the audit each time that it resumes. */
static bool judge_the_rest(ProposalCheck *check, Error *err) {
    uint32_t first = check->judgements.count, count = check->kernels.count - first;
    Judgement *judgements = ARENA_ARRAY(check->arena, Judgement, count);
    bool judged = judge_kernels(check->judge, check->arena, check->kernels.items + first, count,
                                JUDGE_REPLAY | JUDGE_ORDERS, judgements, err);
    for (uint32_t i = 0; i < count; i++) {
        if (!judged)
            judgements[i] = (Judgement){VERDICT_UNSUPPORTED,
                                        .detail = arena_string(check->arena, err->message)};
        LIST_PUSH(check->arena, &check->judgements, judgements[i]);
    }
    return judged || judge_works_on_example(check);
}

static uint32_t find_divergence(const ProposalCheck *check) {
    for (uint32_t i = 0; i < check->judgements.count; i++)
        if (judgement_is_confirmed_bug(&check->judgements.items[i]))
            return i;
    return NO_INDEX;
}

/* The kernel with the first few launches on which it matched. */
static Kernel choose_parent(const ProposalCheck *check) {
    Kernel parent = {.module = check->kernels.items->module};
    for (uint32_t i = 0; i < check->unmutated; i++) {
        LIST_EACH(launch, &check->kernels.items[i].launches) {
            if (verdict_matches(check->judgements.items[i].verdict) &&
                parent.launches.count < MUTANT_LAUNCHES)
                LIST_PUSH(check->arena, &parent.launches, *launch);
        }
    }
    return parent;
}

static void add_mutants(ProposalCheck *check, uint32_t count, uint64_t seed) {
    Kernel parent = choose_parent(check), mutant;
    MutationOptions options = {
        .generator = generator_options_for(check->judge),
        .rounds = MUTATION_ROUNDS,
    };
    for (uint32_t i = 0; parent.launches.count && i < count; i++) {
        options.generator.seed = random_mix(seed, i);
        if (kernel_mutate(check->arena, &parent, &options, &mutant))
            LIST_PUSH(check->arena, &check->kernels, mutant);
    }
}

static const char *describe_refutation(const ProposalCheck *check) {
    uint32_t launches = 0, mutants = 0;
    for (uint32_t i = 0; i < check->kernels.count; i++) {
        if (check->judgements.items[i].verdict != VERDICT_AGREE)
            continue;
        launches += i < check->unmutated ? check->kernels.items[i].launches.count : 0;
        mutants += i >= check->unmutated;
    }
    return arena_printf(check->arena,
                        "the compiled code was right (inputs tried: %u; mutants tried: %u)",
                        launches, mutants);
}

static void set_status(const ProposalCheck *check, const Judgement *judgement, bool diverges,
                       Proposal *proposal) {
    Verdict verdict = judgement->verdict;
    proposal->reason = arena_printf(
        check->arena, "%s%s: %s", judgement->evidence == EVIDENCE_UNCONFIRMED ? "unconfirmed " : "",
        verdict_name(verdict), judgement->detail ? judgement->detail : "no detail");
    if (diverges) {
        proposal->status = PROPOSAL_DIVERGED;
    } else if (verdict == VERDICT_AGREE) {
        proposal->status = PROPOSAL_REFUTED;
        proposal->reason = describe_refutation(check);
    } else if (verdict == VERDICT_UNDEFINED || verdict == VERDICT_UNSPECIFIED) {
        proposal->status = PROPOSAL_UNDEFINED;
    } else {
        proposal->status = PROPOSAL_UNDECIDED;
    }
    if (check->launch_problem)
        proposal->reason = arena_printf(check->arena, "%s\nIts own launch was not used: %s",
                                        proposal->reason, check->launch_problem);
}

bool check_proposal(const WorkerContext *ctx, Judge *judge, Arena *arena, uint32_t mutants,
                    Proposal *proposal, Stats *stats, Error *err) {
    ProposalCheck check = {judge, arena};
    Error problem;
    if (!read_proposal(&check, proposal->kernel, &problem)) {
        proposal->status = PROPOSAL_MALFORMED;
        proposal->reason = arena_string(arena, problem.message);
        return true;
    }
    if (!judge_the_rest(&check, err))
        return false;
    if (find_divergence(&check) == NO_INDEX) {
        add_mutants(&check, mutants, proposal->number);
        if (!judge_the_rest(&check, err))
            return false;
    }
    if (!compiler_watch_check(&context_judges(ctx)->watch, err))
        return false;
    uint32_t diverging = find_divergence(&check), shown = diverging == NO_INDEX ? 0 : diverging;
    Divergence divergence = {judge, &check.kernels.items[shown], proposal->number,
                             check.judgements.items[shown]};
    set_status(&check, &divergence.judgement, diverging != NO_INDEX, proposal);
    if (proposal->status == PROPOSAL_UNDECIDED &&
        verdict_blames_compiler(divergence.judgement.verdict))
        divergence.judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = proposal->reason};
    if (proposal->status != PROPOSAL_REFUTED &&
        !record_divergence(ctx, arena, &divergence, stats, err))
        return false;
    Series series = {target_portable_name(arena, judge_target(judge)),
                     context_judges(ctx)->compiler, judge_runner_name(judge), .kernels = 1,
                     .instructions = module_instr_count(divergence.kernel->module)};
    series.verdicts[divergence.judgement.verdict] = 1;
    stats_add_series(stats, &series);
    return true;
}
