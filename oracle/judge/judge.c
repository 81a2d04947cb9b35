/* The judge's entry points. judge_kernels is the whole path from a kernel to its verdict. */
#include "core/base/stop.h"
#include "core/ir/cxx/cxx.h"
#include "oracle/judge/internal.h"

static bool check_kernel_fits(const Judge *judge, const Kernel *kernel, const Language *language,
                              Error *err) {
    static const char *const families[] = {
        [ARCH_NVIDIA] = "NVIDIA GPUs", [ARCH_AMD] = "AMD GPUs", [ARCH_X86] = "x86"};
    ArchFamily family = kernel->module->arch.family;
    if (kernel->module->language != language)
        return FAIL(err, "kernels that are judged together must be in one language");
    if (family != judge->target.arch.family)
        return FAIL(err, "the kernel is written for %s, and %s compiles for %s", families[family],
                    judge->target.kind->name, families[judge->target.arch.family]);
    return kernel->launches.count || FAIL(err, "the kernel has no launch");
}

static void check_printable(const Judge *judge, Arena *arena, const TestCase *test) {
    Error why;
    if (judge->target.as_cxx && test->judgement->verdict == VERDICT_AGREE &&
        !cxx_can_print(test->kernel->module, &why))
        *test->judgement = (Judgement){
            .verdict = VERDICT_UNSUPPORTED,
            .detail = arena_printf(arena, "it cannot be printed as C++: %s", why.message)};
}

static bool is_confirmed_wrong_code(const TestCase *test) {
    return verdict_blames_code(test->judgement->verdict) &&
           judgement_is_confirmed_bug(test->judgement);
}

/* Each check may lower the evidence to unconfirmed, and then the rest are skipped. */
static bool check_if_permitted(Judge *judge, Arena *arena, TestCase *test, Error *err) {
    if (is_confirmed_wrong_code(test))
        case_check_alternatives(judge, arena, test);
    if (is_confirmed_wrong_code(test))
        case_check_inferred_flags(judge, arena, test);
    return (!is_confirmed_wrong_code(test) || case_check_options(judge, arena, test, err)) &&
           (!is_confirmed_wrong_code(test) || case_check_promises(judge, arena, test, err));
}

bool judge_cases(Judge *judge, Arena *arena, const Kernel *kernels, uint32_t count, unsigned flags,
                 Judgement *judgements, TestCase *tests, Error *err) {
    const Language *language = kernels->module->language;
    /* A missing compiler is an error even if no kernel gets as far as compiling. */
    Pipeline unused;
    if (!judge_pipeline(judge, arena, language, &unused, err))
        return false;
    uint32_t defined = 0;
    for (uint32_t i = 0; i < count; i++) {
        tests[defined] = (TestCase){
            .kernel = &kernels[i], .judgement = &judgements[i], .is_quick = flags & JUDGE_QUICK};
        if (stop_requested())
            return FAIL(err, "interrupted");
        if (!check_kernel_fits(judge, &kernels[i], language, err) ||
            !case_run_reference(judge, arena, &tests[defined], err))
            return false;
        check_printable(judge, arena, &tests[defined]);
        defined += judgements[i].verdict == VERDICT_AGREE;
    }
    if (!cases_judge(judge, arena, tests, defined, flags, err))
        return false;
    for (TestCase *test = tests; (flags & JUDGE_REPLAY) && test < tests + defined; test++)
        if (!check_if_permitted(judge, arena, test, err))
            return false;
    for (TestCase *test = tests; (flags & JUDGE_CONTROL) && test < tests + defined; test++)
        if (verdict_blames_code(test->judgement->verdict) &&
            !case_find_control(judge, arena, test, err))
            return false;
    return true;
}

bool judge_kernels(Judge *judge, Arena *arena, const Kernel *kernels, uint32_t count,
                   unsigned flags, Judgement *judgements, Error *err) {
    if (count && !kernels->source)
        return judge_cases(judge, arena, kernels, count, flags, judgements,
                           ARENA_ARRAY(arena, TestCase, count), err);
    for (uint32_t i = 0; i < count; i++)
        if (!source_judge(judge, arena, &kernels[i], flags, &judgements[i], err))
            return false;
    return true;
}

bool judge_repeatedly(Judge *judge, Arena *arena, const Kernel *kernel, uint32_t times,
                      unsigned flags, Judgement *judgement, Reruns *reruns, Error *err) {
    for (*reruns = (Reruns){0}; reruns->runs < MAX_OF(times, 1); reruns->runs++) {
        /* Once a failing run is kept, later runs are only counted. */
        Arena scratch = {0};
        Judgement latest;
        bool may_keep = !reruns->failed;
        bool ok = judge_kernels(judge, may_keep ? arena : &scratch, kernel, 1,
                                may_keep ? flags : flags & JUDGE_ORDERS, &latest, err);
        arena_free(&scratch);
        if (!ok)
            return false;
        if (may_keep)
            *judgement = latest;
        reruns->failed += verdict_blames_compiler(latest.verdict);
    }
    return true;
}
