#include "oracle/judge/emulation.h"

#include <string.h>

#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"

/* NULL if there is none for the target. */
static Judge *emulating_judge(Judge *judge) {
    const TargetKind *kind = judge->target.kind;
    if (!kind->hardware || !kind->emulator)
        return NULL;
    if (judge->runner == kind->emulator)
        return judge;
    JudgeOptions options = judge->options;
    options.runner = RUNNER_EMULATOR;
    Error ignored;
    return judge_open(&judge->target, &options, &ignored);
}

static const Function *entry_of(const Module *module, const Launch *launch, Error *err) {
    uint32_t entry = module_find_kernel(module, launch->kernel, err);
    return entry == NO_INDEX ? NULL : &module->functions.items[entry];
}

/* The image is empty if the kernel does not compile. */
static bool find_image(Judge *judge, Arena *arena, const Kernel *kernel, CompiledCode code,
                       Bytes *image, const char **prefix, Error *err) {
    if (code.image.size) {
        const Function *first = entry_of(kernel->module, kernel->launches.items, err);
        if (!first)
            return false;
        *image = code.image;
        *prefix = arena_substring(arena, code.symbol, strlen(code.symbol) - strlen(first->name));
        return true;
    }
    Pipeline pipeline;
    Build build;
    if (!judge_build(judge, arena, kernel, &pipeline, &build, err))
        return false;
    *image = build.status == BUILD_OK ? build.outputs[pipeline.count - 1] : (Bytes){0};
    *prefix = "";
    return true;
}

bool emulation_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                    Emulation *emulation, Error *err) {
    *emulation = (Emulation){emulating_judge(judge)};
    emulation->owns_judge = emulation->judge != judge;
    if (!emulation->judge)
        return true;
    emulation->group_orders = emulation->judge->runner->group_orders;
    Bytes image = {0};
    bool ok = (kernel = source_kernel_for(judge, arena, kernel, err));
    if (ok) {
        /* A kernel may have been cut down to the judged launch. */
        emulation->launch =
            &kernel->launches.items[kernel->launches.count > 1 ? judgement->launch : 0];
        emulation->module = *kernel->module;
        emulation->module.arch = judge->target.arch;
        emulation->entry = entry_of(kernel->module, emulation->launch, err);
        ok = emulation->entry &&
             find_image(judge, arena, kernel, judgement->code, &image, &emulation->prefix, err) &&
             (!image.size || judge_load(emulation->judge, image, err));
    }
    if (!ok || !image.size)
        emulation_close(emulation);
    return ok;
}

void emulation_close(Emulation *emulation) {
    if (emulation->owns_judge)
        judge_close(emulation->judge);
    *emulation = (Emulation){0};
}

RunRequest emulation_request(const Emulation *emulation, Arena *arena, const Launch *launch,
                             const Outcome *expected) {
    return run_request_for(arena, emulation->prefix, emulation->entry->name, launch, expected);
}

bool emulation_run(const Emulation *emulation, Arena *arena, const RunRequest *request,
                   const Outcome *expected, Outcome *actual) {
    const Judge *judge = emulation->judge;
    Error ignored;
    if (!judge->runner->run(judge->session, arena, request, actual, &ignored) ||
        actual->status != RUN_OK)
        return false;
    outputs_label(actual, expected);
    return true;
}
