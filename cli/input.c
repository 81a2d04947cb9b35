#include "cli/input.h"

#include "campaign/store/finding.h"
#include "core/base/file.h"
#include "core/ir/ir.h"
#include "core/program/unmodelled.h"
#include "core/ptx/ptx.h"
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
    {"--source-option", 0, "OPTION", option_strings, offsetof(InputSettings, source_options),
     "for nvcc or clang, where FILE is CUDA or HIP: -G, -DN=4, ..."},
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
    /* ptxas refuses to optimise what nvcc -G wrote. */
    if (module->language == &ptx_language && module->flags & PTX_DEBUG_TARGET)
        input->target.level = 0;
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

/* The oldest architecture that is asked for, since code for it can be retargeted to the others. */
static bool choose_source_target(Arena *arena, const FrontendJob *job, const LaunchFlags *flags,
                                 const JudgeSettings *judges, Target *target, Error *err) {
    ArchFamily family = frontend_family(job->path, job->text);
    Input input = {
        .target = target_default(
            target_kind_for(family == ARCH_AMD ? &ir_language : &ptx_language, family), NULL)};
    if (flags->target && !target_parse(arena, flags->target, &input.target, err))
        return false;
    TargetList targets = input_targets(arena, &input, judges);
    *target = targets.items[0];
    LIST_EACH(other, &targets) {
        if (other->kind == target->kind && other->arch.number < target->arch.number)
            *target = *other;
    }
    return true;
}

static bool merge_flags(Arena *arena, const InputSettings *settings, LaunchFlags *flags,
                        Error *err) {
    LaunchFlags borrowed = {0};
    if (settings->launch_from &&
        !kernel_file_load_flags(arena, settings->launch_from, &borrowed, err))
        return false;
    launch_flags_override(flags, &borrowed);
    launch_flags_override(flags, &settings->flags);
    return true;
}

static bool load_file(Arena *arena, const char *path, const InputSettings *settings,
                      const JudgeSettings *judges, Input *input, LaunchFlags *flags, Error *err) {
    Bytes raw;
    Target target;
    KernelFile file;
    FrontendJob job = {path, .target = &target, .options = settings->source_options};
    if (!kernel_file_read(arena, path, &raw, err))
        return false;
    if (!kernel_file_is_cpp(arena, path, raw, &job.text)) {
        if (!kernel_file_parse(arena, path, raw, &file, err))
            return false;
        input->kernel = file.kernel;
        *flags = file.flags;
        return merge_flags(arena, settings, flags, err);
    }
    if (!launch_flags_from_comment(arena, path, job.text, flags, err) ||
        !merge_flags(arena, settings, flags, err) ||
        !choose_source_target(arena, &job, flags, judges, &target, err) ||
        !frontend_compile(arena, &job, &input->compiled, err))
        return false;
    Source source = {arena_printf(arena, "the output of `%s`", input->compiled.command),
                     input->compiled.text};
    input->kernel =
        (Kernel){target.kind->language->read(arena, &source, err), .original = source.text};
    LIST_PUSH(arena, &input->notes,
              arena_printf(arena, "the kernel is %s; that step is not checked", source.path));
    return input->kernel.module;
}

bool input_load(Arena *arena, const char *path, const InputSettings *settings,
                const JudgeSettings *judges, Input *input, Error *err) {
    LaunchFlags flags;
    const char *kernel_path = path;
    *input = (Input){.path = path};
    if ((folder_exists(path) && !open_finding(arena, input, &kernel_path, err)) ||
        !load_file(arena, kernel_path, settings, judges, input, &flags, err))
        return false;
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

void input_print_notes(const Input *input, bool list_unmodelled, FILE *stream) {
    Arena scratch = {0};
    UnmodelledList unmodelled = {0};
    if (list_unmodelled)
        unmodelled = module_find_unmodelled(&scratch, input->kernel.module);
    LIST_EACH(each, &unmodelled) {
        const char *place = frontend_translate_lines(
            &scratch, &input->compiled, arena_printf(&scratch, "line %u", each->first_line));
        fprintf(stream, "  not modelled: %s (%s", each->name, place);
        if (each->count > 1)
            fprintf(stream, ", and %u more", each->count - 1);
        fputs(")\n", stream);
    }
    arena_free(&scratch);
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
