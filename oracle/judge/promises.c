/* IR can promise things that the reference does not check, and a compiler may rely on them. So the
 * kernel is printed without them and judged again. If it still diverges, they are not the cause. */
#include <string.h>

#include "core/ir/reader/bitcode.h"
#include "oracle/judge/internal.h"

/* Only to name them; printing drops others too. */
static const char *const unchecked_words[] = {
    "noalias",          "!alias.scope",      "!tbaa",      "!invariant.group",
    "!dereferenceable", "memory(",           "readnone",   "readonly",
    "writeonly",        "captures(",         "nocapture",  "initializes(",
    "dead_on_",         "returned",          "noreturn",   "norecurse",
    "speculatable",     "-fp-math\"=\"true", "amdgpu-no-",
};

static bool is_promise(const char *attribute) {
    return string_starts_with(attribute, "\"amdgpu-no-") || strstr(attribute, "-fp-math\"=\"true");
}

/* The reference checks a parameter's noalias, but in deep calls it can lose track. */
static void drop_kept_promises(Function *function) {
    LIST_EACH(param, &function->params) {
        param->flags &= function->is_kernel ? ~(IrFlags)0 : ~IR_NOALIAS;
    }
    LIST_EACH(result, &function->results) {
        result->flags &= ~IR_NOALIAS;
    }
    for (uint32_t i = function->attributes.count; i-- > 0;)
        if (is_promise(function->attributes.items[i]))
            LIST_REMOVE(&function->attributes, i);
}

static const char *name_promises(Arena *arena, Bytes text) {
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(unchecked_words); i++) {
        const char *word = unchecked_words[i];
        if (strstr(text.data, word))
            text_printf(&names, "%s%.*s", names.size ? ", " : " (", (int)strcspn(word, "(\""),
                        word);
    }
    text_append(&names, names.size ? ")" : "");
    return text_finish(&names, arena).data;
}

bool case_check_promises(Judge *judge, Arena *arena, TestCase *test, Error *err) {
    const Kernel *kernel = test->kernel;
    Judgement *judgement = test->judgement, again = *judgement;
    if (kernel->module->language != &ir_language || !kernel->original.size ||
        judge->target.shipped || judge->target.as_cxx)
        return true;
    Arena scratch = {0};
    Kernel plain = {module_copy(&scratch, kernel->module),
                    {kernel->launches.items + judgement->launch, 1, 1}};
    LIST_EACH(function, &plain.module->functions) {
        drop_kept_promises(function);
    }
    Bytes text = ir_text_of(&scratch, kernel->original);
    bool ok = strstr(text.data, judge_source(judge, &scratch, &plain).data) ||
              judge_kernels(judge, &scratch, &plain, 1, JUDGE_ORDERS, &again, err);
    test->needs_promises = ok && !verdict_blames_compiler(again.verdict);
    if (test->needs_promises)
        judgement_unconfirm(
            arena, judgement,
            arena_printf(arena,
                         "it vanishes without the attributes and metadata that lanesmith does not "
                         "check%s; by the LangRef, a kernel that breaks their promises is "
                         "undefined, so make sure that it keeps them",
                         name_promises(&scratch, text)));
    arena_free(&scratch);
    return ok;
}
