/* judge_prefetch: loads many kernels as one image. A runner that caches code then pays its
 * start-up cost once, instead of once for each kernel. */
#include "oracle/judge/internal.h"

enum {
    /* With fewer kernels or larger ones, the extra builds cost more than they save. */
    LEAST_KERNELS = 4,
    MOST_INSTRUCTIONS = 600,
    MOST_INSTRUCTIONS_WITH_CONTROLS = 100,
    CONTROL_LEVELS = 2, /* a control is nearly always found at O0, or else tried at O1 */
};

static void load_batch(Judge *judge, const Language *language, Bytes source, unsigned level) {
    Arena scratch = {0};
    Target target = judge->target;
    target.level = level;
    Pipeline pipeline = pipeline_create(&scratch, &judge->tools, &target, language);
    Build build;
    Error ignored;
    if (pipeline_build(&scratch, &pipeline, source, judge_compile_seconds(judge, source), &build,
                       &ignored) &&
        build.status == BUILD_OK)
        (void)judge_load(judge, build.outputs[pipeline.count - 1], &ignored);
    arena_free(&scratch);
}

void judge_prefetch(Judge *judge, const Module *const *modules, uint32_t count,
                    bool with_controls) {
    uint32_t most = with_controls ? MOST_INSTRUCTIONS_WITH_CONTROLS : MOST_INSTRUCTIONS;
    unsigned control_levels = with_controls ? CONTROL_LEVELS : 0;
    const Language *language = target_language(&judge->target);
    Arena scratch = {0};
    LIST(const Module *) chosen = {0};
    for (uint32_t i = 0; i < count && judge->runner->remembers_code && !judge->target.as_cxx; i++)
        if (modules[i]->language == language && module_instr_count(modules[i]) <= most)
            LIST_PUSH(&scratch, &chosen, modules[i]);
    if (chosen.count >= LEAST_KERNELS) {
        Text text = {0};
        PrintOptions options = judge_print_options(judge);
        language->print_batch(chosen.items, chosen.count, &options, &text);
        Bytes source = text_finish(&text, &scratch);
        for (unsigned level = 0; level < control_levels; level++)
            load_batch(judge, language, source, level);
        if (judge->target.level >= control_levels)
            load_batch(judge, language, source, judge->target.level);
    }
    arena_free(&scratch);
}
