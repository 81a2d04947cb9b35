#include "oracle/reference/reference.h"

#include "core/ptx/ptx.h"

bool reference_run(Arena *arena, const Module *module, const Launch *launch, const ReferenceOptions *options, Outcome *outcome, Error *err) {
    ReferenceFn *run = module->language == &ptx_language ? ptx_reference_run : ir_reference_run;
    return run(arena, module, launch, options, outcome, err);
}
