#include "oracle/check/by_kernel.h"

#include "core/base/status_line.h"
#include "core/program/cxx_name.h"
#include "oracle/judge/outputs.h"

Rank verdict_rank(Verdict verdict, Evidence evidence) {
    if (verdict_blames_compiler(verdict))
        return evidence == EVIDENCE_UNCONFIRMED ? RANK_UNCONFIRMED : RANK_BUG;
    if (!verdict_matches(verdict))
        return RANK_UNDECIDED;
    return verdict == VERDICT_AGREE ? RANK_AGREE : RANK_PARTIAL;
}

/* The end of the launches from `first` on that start the same kernel. */
static uint32_t end_of_kernel(const LaunchList *launches, uint32_t first) {
    const char *name = launches->items[first].kernel;
    uint32_t end = first + 1;
    while (end < launches->count && (!name || string_equal(launches->items[end].kernel, name)))
        end++;
    return end;
}

bool input_has_several_kernels(const InputKernel *input) {
    const LaunchList *launches = &input->kernel.launches;
    return input->unlaunched.count || end_of_kernel(launches, 0) < launches->count;
}

typedef struct ModuleJudge {
    Judge *judge;
    uint32_t repeat;
    unsigned flags;
    ElfFile shipped; /* zeroed unless the target is `shipped` */
} ModuleJudge;

static bool judge_one(const ModuleJudge *module, Arena *arena, const Kernel *kernel, unsigned flags,
                      Judgement *judgement, Reruns *reruns, Error *err) {
    uint32_t entry = module_find_kernel(kernel->module, kernel->launches.items->kernel, err);
    if (entry == NO_INDEX || !module->shipped.image.size ||
        elf_file_symbol(&module->shipped, kernel->module->functions.items[entry].name))
        return judge_repeatedly(module->judge, arena, kernel, module->repeat, flags, judgement,
                                reruns, err);
    *judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = "the shipped code lacks this kernel"};
    *reruns = (Reruns){0};
    return true;
}

/* Which kernel stands for the module. An undecided one does only if all are. */
static int precedence(const Judgement *judgement) {
    Rank rank = verdict_rank(judgement->verdict, judgement->evidence);
    return rank == RANK_UNDECIDED ? -1 : (int)rank;
}

static bool judge_several(const ModuleJudge *module, Arena *arena, const InputKernel *input,
                          Judgement *shown, Reruns *shown_reruns, KernelVerdictList *kernels,
                          Error *err) {
    const LaunchList *launches = &input->kernel.launches;
    uint32_t total = 0;
    for (uint32_t first = 0; first < launches->count; first = end_of_kernel(launches, first))
        total++;
    bool ok = true;
    const char *note = NULL;
    for (uint32_t first = 0, end; ok && first < launches->count; first = end) {
        end = end_of_kernel(launches, first);
        Kernel kernel = input->kernel;
        kernel.launches = (LaunchList){launches->items + first, end - first, end - first};
        kernel.left_out = NULL;
        /* A control costs another build, and only the first bug's is shown. */
        bool has_bug = first && judgement_is_confirmed_bug(shown);
        unsigned flags = module->flags & ~(has_bug ? (unsigned)JUDGE_CONTROL : 0);
        Arena scratch = {0};
        Judgement judgement;
        Reruns reruns;
        status_line_step("judging kernel", kernels->count, total);
        ok = judge_one(module, &scratch, &kernel, flags, &judgement, &reruns, err);
        if (ok)
            LIST_PUSH(arena, kernels,
                      (KernelVerdict){
                          kernel.launches.items->kernel, judgement.verdict, judgement.evidence,
                          judgement.detail ? arena_string(arena, judgement.detail) : NULL});
        if (ok && (!first || precedence(&judgement) > precedence(shown))) {
            *shown = judgement_keep(arena, &judgement);
            shown->launch += first;
            *shown_reruns = reruns;
        }
        if (ok && !note && judgement.note)
            note = arena_printf(arena, "for %s, %s", cxx_name(arena, kernel.launches.items->kernel),
                                judgement.note);
        arena_free(&scratch);
    }
    shown->note = note;
    return ok;
}

/* NULL if none is undecided. */
static const char *describe_undecided(Arena *arena, const KernelVerdictList *kernels) {
    enum { MOST_NAMED = 3 };
    Text names = {0};
    uint32_t count = 0;
    LIST_EACH(kernel, kernels) {
        if (verdict_rank(kernel->verdict, kernel->evidence) == RANK_UNDECIDED &&
            count++ < MOST_NAMED)
            text_printf(&names, "%s%s (%s)", names.size ? ", " : "",
                        cxx_name(arena, kernel->symbol), kernel->detail);
    }
    if (count > MOST_NAMED)
        text_printf(&names, ", and %u more", count - MOST_NAMED);
    const char *named = text_finish(&names, arena).data;
    return count ? arena_printf(arena, "%u of %u kernels %s left out: %s", count, kernels->count,
                                count == 1 ? "is" : "are", named)
                 : NULL;
}

bool judge_by_kernel(Judge *judge, Arena *arena, const InputKernel *input, uint32_t repeat,
                     unsigned flags, Judgement *judgement, Reruns *reruns,
                     KernelVerdictList *kernels, Error *err) {
    const Target *target = judge_target(judge);
    const ShippedCode *code =
        target->shipped ? shipment_find(&input->shipment, &target->arch) : NULL;
    ModuleJudge module = {judge, repeat, flags};
    *kernels = (KernelVerdictList){0};
    if (code && !elf_file_read(arena, code->image, &module.shipped, err))
        return false;
    if (!input_has_several_kernels(input))
        return judge_one(&module, arena, &input->kernel, flags, judgement, reruns, err);
    if (!judge_several(&module, arena, input, judgement, reruns, kernels, err))
        return false;
    LIST_EACH(kernel, &input->unlaunched) {
        LIST_PUSH(arena, kernels,
                  (KernelVerdict){kernel->symbol, VERDICT_UNSUPPORTED, .detail = kernel->reason});
    }
    const char *gaps[] = {describe_undecided(arena, kernels), input->kernel.left_out};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] && verdict_matches(judgement->verdict))
            judgement_add_gap(arena, judgement, gaps[i]);
    return true;
}
