#include "oracle/judge/emulation.h"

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

bool emulation_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                    Emulation *emulation, Error *err) {
    Judge *emulator = emulating_judge(judge);
    *emulation = (Emulation){{emulator}, emulator != judge};
    if (!emulator)
        return true;
    if (!(kernel = source_kernel_for(judge, arena, kernel, err)) ||
        !judge_load_code(emulator, arena, kernel, judgement, &emulation->code, err)) {
        emulation_close(emulation);
        return false;
    }
    emulation->module = *kernel->module;
    emulation->module.arch = judge->target.arch;
    emulation->launch = &kernel->launches.items[judgement->launch];
    emulation->group_orders = emulator->runner->group_orders;
    return true;
}

void emulation_close(Emulation *emulation) {
    if (emulation->owns_judge)
        judge_close(emulation->code.judge);
    *emulation = (Emulation){0};
}

RunRequest emulation_request(const Emulation *emulation, Arena *arena, const Launch *launch,
                             const Outcome *expected) {
    const LoadedCode *code = &emulation->code;
    return run_request_for(arena, code->prefix, code->entry->name, launch, expected);
}

bool emulation_run(const Emulation *emulation, Arena *arena, const RunRequest *request,
                   const Outcome *expected, Outcome *actual) {
    const Judge *judge = emulation->code.judge;
    Error ignored;
    if (!judge->runner->run(judge->session, arena, request, actual, &ignored) ||
        actual->status != RUN_OK)
        return false;
    outputs_label(actual, expected);
    return true;
}
