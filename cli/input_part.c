#include "cli/input_part.h"

#include "cli/block_choice.h"
#include "core/ir/ir.h"
#include "core/kernel_file/bare.h"
#include "core/kernel_file/templates.h"
#include "core/ptx/ptx.h"
#include "oracle/infer/infer.h"

typedef LIST(Input) Drafts;

static bool lacks_arguments(const Module *module, const Launch *launch) {
    Error several;
    uint32_t entry = module_find_kernel(module, launch->kernel, &several);
    return !launch->args.count &&
           (entry == NO_INDEX || module->functions.items[entry].params.count);
}

static bool choose_launch(Arena *arena, const PartJob *job, const LaunchFlags *flags, Input *input,
                          Error *err) {
    Kernel *kernel = &input->kernel;
    const Arch *arch = &input->builds.items->arch;
    Launch launch;
    if (!launch_from_flags(flags, &launch, err))
        return false;
    bool is_incomplete = lacks_arguments(kernel->module, &launch);
    if (is_incomplete && !job->settings->never_infer) {
        InferOptions options = {flags->launch, job->settings->inputs, arch};
        return infer_launches(arena, kernel, &options, &input->notes, err);
    }
    Module module = *kernel->module;
    uint32_t entry = module_find_kernel(&module, launch.kernel, err);
    if (entry == NO_INDEX)
        return false;
    if (is_incomplete)
        return FAIL(err, "give one --arg for each parameter, here or in a `lanesmith:` comment");
    if (arch->family == module.arch.family)
        module.arch = *arch;
    const char *note =
        flags->launch.block.x
            ? NULL
            : block_choose(arena, &module, &module.functions.items[entry], flags->launch.grid.x,
                           job->judges->options.max_steps, &launch);
    if (note)
        LIST_PUSH(arena, &input->notes, note);
    LIST_PUSH(arena, &kernel->launches, launch);
    return true;
}

/* Those of the kind, or with NULL those of the family. */
static TargetList select_targets(Arena *arena, const TargetList *targets, const TargetKind *kind,
                                 ArchFamily family) {
    TargetList selected = {0};
    LIST_EACH(target, targets) {
        if (kind ? target->kind == kind : target->kind->family == family)
            LIST_PUSH(arena, &selected, *target);
    }
    return selected;
}

/* The oldest architecture that is asked for, since code for it can be retargeted to the others. */
static Target choose_source_target(const TargetList *asked, const Target *own) {
    Target oldest = asked->count ? target_completed(asked->items[0], own) : *own;
    LIST_EACH(given, asked) {
        Target other = target_completed(*given, own);
        if (other.kind == oldest.kind && other.arch.number < oldest.arch.number)
            oldest = other;
    }
    return oldest;
}

static bool compile_source(Arena *arena, const PartJob *job, const BuildRequest *request,
                           Drafts *drafts, Error *err) {
    ArchFamily family = frontend_family(job->part->name, job->part->text);
    const Language *language = family == ARCH_AMD ? &ir_language : &ptx_language;
    Target own = request->comment ? *request->comment
                                  : target_default(target_kind_for(language, family), NULL);
    TargetList asked = job->judges->targets;
    if (job->own_kind_only && asked.count &&
        !(asked = select_targets(arena, &asked, own.kind, family)).count)
        return true;
    Target target = choose_source_target(&asked, &own);
    Input input = job->blank;
    FrontendJob frontend = {.path = job->kernel_path,
                            .text = job->part->text,
                            .target = &target,
                            .options = job->settings->source_options};
    if (!frontend_compile(arena, &frontend, &input.compiled, err))
        return false;
    Source source = {arena_printf(arena, "the output of `%s`", input.compiled.command),
                     input.compiled.text};
    input.kernel =
        (Kernel){target.kind->language->read(arena, &source, err), .original = source.text};
    LIST_PUSH(arena, &input.notes,
              arena_printf(arena, "the kernel is %s; that step is not checked", source.path));
    LIST_PUSH(arena, drafts, input);
    return input.kernel.module;
}

static FamilyList wanted_families(Arena *arena, const PartJob *job, const BuildRequest *request) {
    FamilyList own = builds_own_families(arena, request);
    FamilyList asked = targets_families(arena, &job->judges->targets);
    return !asked.count || (job->own_kind_only && own.count) ? own : asked;
}

/* IR that names no family is read once for each that is wanted. */
static bool read_text(Arena *arena, const PartJob *job, const BuildRequest *request, Drafts *drafts,
                      Error *err) {
    FamilyList families = {0};
    if (job->part->kind == SOURCE_IR)
        families = wanted_families(arena, job, request);
    for (uint32_t i = 0; i < MAX_OF(families.count, 1); i++) {
        Input input = job->blank;
        Target wanted = {0};
        if (families.count)
            wanted = target_default(target_kind_for(&ir_language, families.items[i]), NULL);
        if (!source_part_read(arena, job->kernel_path, job->part, wanted.kind ? &wanted.arch : NULL,
                              &input.kernel, err))
            return false;
        bool names_family = input.kernel.module->arch.family != wanted.arch.family;
        if (names_family)
            drafts->count = 0;
        LIST_PUSH(arena, drafts, input);
        if (names_family)
            break;
    }
    return true;
}

/* A file with a `main` is one program, whose dead code is no further test. */
static void note_uncalled(Arena *arena, Input *input, const char *only) {
    const char *uncalled = bare_describe_uncalled(arena, &input->kernel, only);
    if (uncalled && module_find_function(input->kernel.module, "main") != NO_INDEX)
        LIST_PUSH(arena, &input->notes, uncalled);
    else if (uncalled)
        kernel_leave_out(arena, &input->kernel, uncalled);
}

/* Leaves it without builds if nothing is asked of it. */
static bool complete_input(Arena *arena, const PartJob *job, BuildRequest request, Input *input,
                           Error *err) {
    const Module *module = input->kernel.module;
    LaunchFlags flags = job->flags;
    input->asked = job->judges->targets;
    if (job->own_kind_only || request.is_read_for_each_family)
        input->asked = select_targets(arena, &input->asked,
                                      job->own_kind_only ? builds_own_kind(&request, module) : NULL,
                                      module->arch.family);
    if (job->judges->targets.count && !input->asked.count)
        return true;
    if (!bare_add_callers(arena, input->path, &input->kernel, &flags.launch, &input->notes, err))
        return false;
    module = input->kernel.module;
    if (job->may_lack_kernel && flags.launch.kernel &&
        !module_has_function_named(module, flags.launch.kernel))
        return true;
    request.judges.targets = input->asked;
    Builds builds = builds_choose(arena, &request, module, &input->notes);
    input->target = builds.own;
    input->builds = builds.targets;
    input->first_extra = builds.first_extra;
    input->stand_in = builds.stand_in;
    if (!choose_launch(arena, job, &flags, input, err))
        return false;
    if (job->flags.launch.kernel || job->flags.launch.args.count)
        return true;
    if (job->part->kind == SOURCE_IR)
        note_uncalled(arena, input, flags.launch.kernel);
    else if (job->part->kind == SOURCE_CPP)
        templates_note_unused(arena, job->part->text, &input->kernel);
    return true;
}

static bool name_part(const PartJob *job, Error *err) {
    if (job->blank.line)
        error_prefix(err, "%s:%u: ", job->blank.path, job->blank.line);
    else
        error_prefix(err, "%s: ", job->blank.path);
    return false;
}

bool input_load_part(Arena *arena, const PartJob *job, FileInputs *file, Error *err) {
    Target comment;
    BuildRequest request = {*job->judges, job->flags.target ? &comment : NULL, job->run_lines,
                            job->part->kind == SOURCE_CPP};
    if (job->flags.target && !target_parse(arena, job->flags.target, &comment, err))
        return name_part(job, err);
    Drafts drafts = {0};
    if (!(request.is_source ? compile_source : read_text)(arena, job, &request, &drafts, err))
        return false;
    request.is_read_for_each_family = drafts.count > 1;
    LIST_EACH(input, &drafts) {
        if (!complete_input(arena, job, request, input, err))
            return name_part(job, err);
    }
    LIST_EACH(input, &drafts) {
        if (input->builds.count)
            LIST_PUSH(arena, &file->inputs, *input);
    }
    return true;
}
