#include "oracle/reference/reference.h"

#include "core/ptx/ptx.h"

bool reference_run(Arena *arena, const Module *module, const Launch *launch,
                   const ReferenceOptions *options, Outcome *outcome, Error *err) {
    ReferenceFn *run = module->language == &ptx_language ? ptx_reference_run : ir_reference_run;
    return run(arena, module, launch, options, outcome, err);
}

void reference_excuse_guess(Arena *arena, Outcome *outcome) {
    if (outcome->status != RUN_UNDEFINED && outcome->status != RUN_UNSPECIFIED)
        return;
    outcome->status = RUN_UNSUPPORTED;
    outcome->detail = arena_printf(
        arena,
        "no launch could be inferred; give one with --arg. A guess, which may be the cause, "
        "met this: %s",
        outcome->detail);
}
