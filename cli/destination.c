#include "cli/destination.h"

#include <inttypes.h>
#include <xxhash.h>

#include "campaign/report/inline_asm.h"
#include "campaign/store/finding.h"
#include "core/base/file.h"
#include "core/ir/reader/import.h"
#include "core/program/launch_flags.h"

static bool list_inputs(Arena *arena, const char *path, const InputSettings *settings,
                        StringList *inputs, Error *err) {
    StoredFinding finding;
    LIST_PUSH(arena, inputs, string_equal(path, "-") ? "/dev/stdin" : path);
    if (settings->launch_from)
        LIST_PUSH(arena, inputs, settings->launch_from);
    if (!folder_exists(path))
        return true;
    if (!finding_read(arena, path, &finding, err))
        return false;
    LIST_PUSH(arena, inputs, finding.kernel_path);
    LIST_PUSH(arena, inputs, path_join(arena, path, "finding.json"));
    return true;
}

bool destination_bind(Arena *arena, const char *kind, const Input *input,
                      const InputSettings *settings, const JudgeSettings *judges,
                      OutputFile *output, Error *err) {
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
    LIST_EACH(option, &settings->source_options) {
        text_printf(&origin, "\n%s", *option);
    }
    if (input->compiled.text.size)
        text_printf(&origin, "\n%" PRIx64, input->compiled.source_hash);
    else
        text_append_bytes(&origin, kernel->original.data, kernel->original.size);
    output->origin = XXH3_64bits(origin.data, origin.size);
    text_free(&origin);
    return list_inputs(arena, input->path, settings, &output->inputs, err);
}

bool destination_check_includes(Arena *arena, const Input *input, const JudgeSettings *judges,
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
