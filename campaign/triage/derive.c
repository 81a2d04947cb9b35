#include "campaign/triage/derive.h"

#include "campaign/triage/code_symptoms.h"
#include "campaign/triage/derive_pattern.h"
#include "campaign/triage/generalise.h"
#include "campaign/triage/kernel_symptoms.h"
#include "reducer/localize/bisect/llc_pass.h"
#include "reducer/signature.h"
#include "runners/compilers/llvm.h"

/* The message alone may not tell one crash from another, so the title names the opcodes too. */
static void describe_failed_build(Arena *arena, const StudiedKernel *studied,
                                  BugSignature *signature) {
    const char *message = crash_signature(arena, studied->judgement.detail);
    symptoms_add_message(arena, &signature->symptoms, message);
    if (studied->judgement.verdict == VERDICT_COMPILER_CRASH)
        symptoms_add_kernel(arena, &signature->symptoms, studied, 0);
    Text title = {0};
    text_append(&title, message);
    const StringList *opcodes = &signature->symptoms.of[ASPECT_OPCODES];
    for (uint32_t i = 0; i < opcodes->count; i++)
        text_printf(&title, "%s%s", i ? ", " : ", on ", opcodes->items[i]);
    signature->title = text_finish(&title, arena).data;
}

/* A kernel with its judgement, and so with its code. */
typedef struct JudgedKernel {
    const Kernel *kernel;
    const Judgement *judgement;
} JudgedKernel;

/* What users are shown is about the kernel's own code, unless only the general one has its mistake
 * explained. */
static bool describe_wrong_code(Judge *judge, Arena *arena, const StudiedKernel *studied,
                                JudgedKernel general, BugSignature *signature, Error *err) {
    const Kernel *kernel = &studied->indexed.kernel;
    WrongValue wrong;
    Explanation explanation;
    if (!wrong_value_trace(judge, arena, kernel, &studied->judgement, &wrong, err) ||
        !explain_bug(judge, arena, kernel, &studied->judgement, &explanation, err))
        return false;
    if (wrong.first != NO_INDEX && wrong.kind != WRONG_PASSED_THROUGH)
        signature->instruction = wrong.slice.items[wrong.first].text;
    signature->title = explanation.title;
    if (general.kernel != kernel &&
        (!wrong_value_trace(judge, arena, general.kernel, general.judgement, &wrong, err) ||
         !explain_bug(judge, arena, general.kernel, general.judgement, &explanation, err)))
        return false;
    if (explanation.mistake != MISTAKE_UNKNOWN)
        signature->title = explanation.title;
    symptoms_add_kernel(arena, &signature->symptoms, studied, explanation.instr);
    symptoms_add_explanation(arena, &signature->symptoms, &explanation);
    if (studied->judgement.verdict != VERDICT_MISCOMPILE)
        symptoms_add(arena, &signature->symptoms, ASPECT_ORIGIN, "%s",
                     verdict_name(studied->judgement.verdict));
    if (studied->judgement.caveat && !judge_uses_hardware(judge))
        symptoms_add(arena, &signature->symptoms, ASPECT_CAVEAT, "%s", studied->judgement.caveat);
    /* The machine code only does what an earlier stage told it to. */
    if (signature->stage && string_equal(signature->stage, opt_kind.name))
        wrong = (WrongValue){.first = NO_INDEX};
    symptoms_add_origin(arena, &signature->symptoms, &wrong);
    if (!kernel_is_plain(arena, studied))
        return true;
    symptoms_add_slice(arena, &signature->symptoms, &wrong);
    if (explanation.mistake == MISTAKE_UNKNOWN)
        symptoms_add(arena, &signature->symptoms, ASPECT_MISTAKE, SYMPTOM_NONE);
    return true;
}

/* For each kernel, its generalised copy if that fails too, or else the kernel itself. */
static JudgedKernel *find_general(Judge *judge, Arena *arena, const StudiedKernel *studied,
                                  uint32_t count, Error *err) {
    JudgedKernel *general = ARENA_ARRAY(arena, JudgedKernel, count);
    Kernel *copies = ARENA_ARRAY(arena, Kernel, count);
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, count);
    IndexList owners = {0};
    for (uint32_t i = 0; i < count; i++) {
        general[i] = (JudgedKernel){&studied[i].indexed.kernel, &studied[i].judgement};
        if (studied[i].judgement.verdict == VERDICT_MISCOMPILE &&
            kernel_generalise(arena, &studied[i], &copies[owners.count]))
            LIST_PUSH(arena, &owners, i);
    }
    if (!judge_kernels(judge, arena, copies, owners.count, JUDGE_ORDERS | JUDGE_KEEP_CODE,
                       judgements, err))
        return NULL;
    for (uint32_t i = 0; i < owners.count; i++)
        if (judgements[i].verdict == VERDICT_MISCOMPILE)
            general[owners.items[i]] = (JudgedKernel){&copies[i], &judgements[i]};
    return general;
}

/* Worth a run of llc only for a kernel with branches. Its operations say little, and the passes
 * that restructure it have no switches. */
static bool add_faulty_pass(Judge *judge, Arena *arena, const StudiedKernel *studied,
                            BugSignature *signature, Error *err) {
    Symptoms *symptoms = &signature->symptoms;
    if (!signature->stage || !string_equal(signature->stage, llc_kind.name) ||
        symptoms_have(symptoms, ASPECT_FLOW, SYMPTOM_NONE))
        return true;
    Arena scratch = {0};
    Bug bug;
    const char *pass;
    bool is_right;
    bool ok = bug_open(judge, &scratch, &studied->indexed.kernel, &studied->judgement, &bug, err) &&
              llc_find_ir_pass(&bug, &scratch, &pass, &is_right, err);
    if (ok && (pass || is_right))
        symptoms_add(arena, symptoms, ASPECT_FAULTY_PASS, "%s", pass ? pass : SYMPTOM_NONE);
    arena_free(&scratch);
    return ok;
}

static bool add_cures(Judge *judge, Arena *arena, const StudiedKernel *studied, uint32_t count,
                      BugSignature *signatures, Error *err) {
    Kernel *kernels = ARENA_ARRAY(arena, Kernel, count);
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, count);
    Cures *cures = ARENA_ARRAY(arena, Cures, count);
    for (uint32_t i = 0; i < count; i++) {
        kernels[i] = studied[i].indexed.kernel;
        judgements[i] = studied[i].judgement;
    }
    if (!cures_find(judge, arena, kernels, judgements, count, cures, err))
        return false;
    for (uint32_t i = 0; i < count; i++)
        symptoms_add_cures(arena, &signatures[i].symptoms, &cures[i]);
    return true;
}

bool derive_signatures(Judge *judge, Arena *arena, StudiedKernel *kernels, uint32_t count,
                       BugSignature *signatures, Error *err) {
    if (!count)
        return true;
    const JudgedKernel *general = essentials_find(judge, arena, kernels, count, err)
                                      ? find_general(judge, arena, kernels, count, err)
                                      : NULL;
    if (!general)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Judgement *judgement = &kernels[i].judgement;
        BugSignature *signature = &signatures[i];
        *signature =
            (BugSignature){.verdict = judgement->verdict,
                           .stage = judgement->stage ? arena_string(arena, judgement->stage) : NULL,
                           .is_unconfirmed = judgement->evidence == EVIDENCE_UNCONFIRMED};
        signature->has_pattern = derive_pattern(&kernels[i], &signature->pattern);
        if (!verdict_blames_code(judgement->verdict))
            describe_failed_build(arena, &kernels[i], signature);
        else if (!describe_wrong_code(judge, arena, &kernels[i], general[i], signature, err) ||
                 !add_faulty_pass(judge, arena, &kernels[i], signature, err))
            return false;
    }
    return add_cures(judge, arena, kernels, count, signatures, err);
}

/* An older version that gets the kernel right says little: it may lack the rewrite altogether. */
void signature_set_versions(BugSignature *signature, const VersionResults *versions) {
    LIST_EACH(result, versions) {
        if (signature->newest_affected)
            return;
        if (result->presence == VERSION_ABSENT)
            signature->fixed_in = result->version;
        if (result->presence == VERSION_SHOWS)
            signature->newest_affected = result->version;
    }
}
