#include "cli/input.h"

#include "campaign/store/finding.h"
#include "core/base/file.h"
#include "core/source/bare.h"
#include "oracle/infer/infer.h"

static bool option_launch(Arena *arena, const Option *option, const char *value, void *field,
                          Error *err) {
    return launch_flags_add(arena, field, option->name, value, true, err);
}

const Option launch_options[] = {
    {"--grid", 0, "X[,Y,Z]", option_launch, offsetof(InputSettings, flags), "blocks"},
    {"--block", 0, "X[,Y,Z]", option_launch, offsetof(InputSettings, flags), "threads in a block"},
    {"--shared", 0, "BYTES", option_launch, offsetof(InputSettings, flags),
     "dynamic shared memory"},
    {"--kernel", 0, "NAME", option_launch, offsetof(InputSettings, flags),
     "where a file has several"},
    {"--arg", 0, "ARG", option_launch, offsetof(InputSettings, flags),
     "one per parameter: u32=7, u32x64, u32x64=rand:5, ptr=0+16, ..."},
    {"--launch-from", 0, "FILE", option_string, offsetof(InputSettings, launch_from),
     "take the `lanesmith:` comment from another file"},
    {"--inputs", 0, "N", option_count, offsetof(InputSettings, inputs),
     "with no --arg, search N inferred launches (8 to 256, by their cost)"},
    {NULL},
};

static bool lacks_arguments(const Module *module, const Launch *launch) {
    Error several;
    uint32_t entry = module_find_kernel(module, launch->kernel, &several);
    return !launch->args.count &&
           (entry == NO_INDEX || module->functions.items[entry].params.count);
}

static bool choose_launch(Arena *arena, const LaunchFlags *flags, const InputSettings *settings,
                          const JudgeSettings *judges, Input *input, Error *err) {
    Kernel *kernel = &input->kernel;
    Launch launch;
    if (!launch_from_flags(flags, &launch, err))
        return false;
    bool is_incomplete = lacks_arguments(kernel->module, &launch);
    if (is_incomplete && !settings->never_infer) {
        TargetList targets = input_targets(arena, input, judges);
        InferOptions options = {flags->launch, settings->inputs, &targets.items->arch};
        return infer_launches(arena, kernel, &options, &input->notes, err);
    }
    if (module_find_kernel(kernel->module, launch.kernel, err) == NO_INDEX)
        return false;
    if (is_incomplete)
        return FAIL(err, "give one --arg for each parameter, here or in a `lanesmith:` comment");
    kernel->launches = (LaunchList){0};
    LIST_PUSH(arena, &kernel->launches, launch);
    return true;
}

static bool choose_target(Arena *arena, const LaunchFlags *flags, Input *input, Error *err) {
    const Module *module = input->kernel.module;
    input->target =
        target_default(target_kind_for(module->language, module->arch.family), &module->arch);
    return !flags->target || target_parse(arena, flags->target, &input->target, err);
}

/* A finding brings its kernel. Its compiler and options are a file's word, so they are only shown.
 */
static bool open_finding(Arena *arena, Input *input, const char **kernel_path, Error *err) {
    StoredFinding finding;
    if (!is_finding_folder(arena, input->path))
        return FAIL(err, "%s is a folder, and not a finding's: it has no finding.json",
                    input->path);
    if (!finding_read(arena, input->path, &finding, err))
        return false;
    *kernel_path = finding.kernel_path;
    input->provenance = arena_printf(
        arena, "%s on %s, with version %s at %s", verdict_name(finding.verdict), finding.target,
        finding.compiler, finding.compiler_path ? finding.compiler_path : "an unknown path");
    return true;
}

bool input_load(Arena *arena, const char *path, const InputSettings *settings,
                const JudgeSettings *judges, Input *input, Error *err) {
    KernelFile file;
    const char *kernel_path = path;
    *input = (Input){.path = path};
    if (folder_exists(path) && !open_finding(arena, input, &kernel_path, err))
        return false;
    if (!kernel_file_load(arena, kernel_path, &file, err))
        return false;
    LaunchFlags flags = file.flags, borrowed;
    if (settings->launch_from) {
        if (!kernel_file_load_flags(arena, settings->launch_from, &borrowed, err))
            return false;
        launch_flags_override(&flags, &borrowed);
    }
    launch_flags_override(&flags, &settings->flags);
    input->kernel = file.kernel;
    const Target *wanted = judges->targets.count ? judges->targets.items : &input->target;
    if (choose_target(arena, &flags, input, err) &&
        bare_add_callers(arena, path, wanted->arch.family, &input->kernel, &flags.launch,
                         &input->notes, err) &&
        choose_target(arena, &flags, input, err) &&
        choose_launch(arena, &flags, settings, judges, input, err))
        return true;
    error_prefix(err, "%s: ", path);
    return false;
}

void input_print_notes(const Input *input, FILE *stream) {
    LIST_EACH(note, &input->notes) {
        fprintf(stream, "  note:    %s\n", *note);
    }
}

TargetList input_targets(Arena *arena, const Input *input, const JudgeSettings *settings) {
    TargetList targets = {0};
    LIST_EACH(given, &settings->targets) {
        Target target = *given;
        if (!target.arch_given && target.arch.family == input->target.arch.family)
            target.arch = input->target.arch;
        if (!target.level_given && target.kind == input->target.kind) {
            target.level = input->target.level;
            target.noopt = input->target.noopt;
            target.gisel = input->target.gisel;
        }
        LIST_PUSH(arena, &targets, target);
    }
    if (!targets.count)
        LIST_PUSH(arena, &targets, input->target);
    return targets;
}
