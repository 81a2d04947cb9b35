#include "campaign/report/export.h"

#include <inttypes.h>
#include <xxhash.h>

#include "campaign/report/inline_asm.h"
#include "campaign/report/load_time.h"
#include "campaign/store/finding.h"
#include "core/base/file.h"
#include "core/ir/reader/bitcode.h"
#include "core/program/launch_flags.h"

static void list_input_files(Arena *arena, const InputKernel *input, const InputOptions *options,
                             StringList *files) {
    LIST_PUSH(arena, files, string_equal(input->path, "-") ? "/dev/stdin" : input->path);
    if (options->launch_from)
        LIST_PUSH(arena, files, options->launch_from);
    if (input->finding) {
        LIST_PUSH(arena, files, input->finding->kernel_path);
        LIST_PUSH(arena, files, path_join(arena, input->path, FINDING_FILE));
    }
}

void export_set_origin(Arena *arena, const char *kind, const InputKernel *input,
                       const InputOptions *options, const JudgeSettings *judges,
                       OutputFile *output) {
    const Kernel *kernel = &input->kernel;
    Text origin = {0};
    const Target *target = input_targets(arena, input, judges).items;
    Toolchain tools = {0};
    /* With --test, there need be no compiler. */
    bool has_compiler =
        toolchain_complete(arena, target, kernel->module->language, &tools, &(Error){""});
    text_printf(&origin, "%s\n%s\n%s\n", kind, target_name(arena, target),
                has_compiler ? toolchain_main(&tools, target)->version : "");
    LIST_EACH(launch, &kernel->launches) {
        launch_print(launch, &origin);
    }
    LIST_EACH(option, &options->source_options) {
        text_printf(&origin, "\n%s", *option);
    }
    if (input->compiled.command)
        text_printf(&origin, "\n%" PRIx64, input->compiled.source_hash);
    else
        text_append_bytes(&origin, kernel->original.data, kernel->original.size);
    output->origin = XXH3_64bits(origin.data, origin.size);
    text_free(&origin);
    list_input_files(arena, input, options, &output->inputs);
}

bool export_check_includes(Arena *arena, const InputKernel *input, const JudgeSettings *judges,
                           Error *err) {
    if (!frontend_check_includes(&input->compiled, err))
        return false;
    /* NVPTX hands assembly on to ptxas, which has no such directives. */
    if (input->kernel.module->language != &ir_language ||
        input_targets(arena, input, judges).items->arch.family == ARCH_NVIDIA ||
        !inline_asm_may_read_files(ir_text_of(arena, input->kernel.original).data))
        return true;
    return FAIL(err,
                "%s has assembly that can read a file, as .incbin and .include do, and the result "
                "would carry that file. Take the directive out, or write the data in its place",
                input->path);
}

bool export_drop_load_time_code(Arena *arena, JudgePool *pool, const JudgeSettings *judges,
                                InputBug *found, const char **dropped, Error *err) {
    Error hazard;
    *dropped = NULL;
    if (load_time_check(&found->bug, &hazard))
        return true;
    Verdict verdict = found->bug.judgement.verdict;
    /* Such code is no part of what lanesmith reads, so its own print of the module lacks it. */
    found->input.kernel.original = (Bytes){0};
    found->input.kernel.source = NULL;
    if (!input_bug_open(arena, pool, judges, found, err) ||
        found->bug.judgement.verdict != verdict || !load_time_check(&found->bug, err))
        return FAIL(err,
                    "%s: %s, which no reproducer may do, and lanesmith could not keep the fault "
                    "without it; take it out, or reduce the kernel first",
                    found->input.path, hazard.message);
    *dropped = arena_string(arena, hazard.message);
    return true;
}
