#include "oracle/input/part.h"

#include "core/ir/ir.h"
#include "core/kernel_file/bare.h"
#include "core/kernel_file/templates.h"
#include "core/ptx/ptx.h"
#include "oracle/infer/infer.h"
#include "oracle/input/block_choice.h"
#include "oracle/input/targets.h"

static bool lacks_arguments(const Module *module, const Launch *launch) {
    Error several;
    uint32_t entry = module_find_kernel(module, launch->kernel, &several);
    return !launch->args.count &&
           (entry == NO_INDEX || module->functions.items[entry].params.count);
}

/* NumPy's arrays are of 64 bits unless they are asked to be narrower. */
static void note_wrong_type(Arena *arena, const PartRequest *request, const Function *function,
                            const Launch *launch, InputKernel *input) {
    LaunchHints hints = request->triton.metadata_path ? request->triton.hints
                                                      : hints_from_cxx_name(arena, function->name);
    const char *note = hints.params.count + hints.scratch_count == function->params.count
                           ? hints_describe_mismatch(arena, &hints, launch)
                           : NULL;
    if (note)
        LIST_PUSH(arena, &input->notes, note);
}

static bool choose_launch(Arena *arena, const PartRequest *request, const LaunchFlags *flags,
                          InputKernel *input, Error *err) {
    Kernel *kernel = &input->kernel;
    const Arch *arch = &input->builds.items->arch;
    Launch launch;
    if (!launch_from_flags(flags, &launch, err))
        return false;
    if (frontend_broke(&input->compiled)) {
        LIST_PUSH(arena, &kernel->launches, launch);
        return true;
    }
    bool is_incomplete = lacks_arguments(kernel->module, &launch);
    if (is_incomplete && !request->options->never_infer) {
        InferOptions options = {flags->launch, request->options->inferred_launches, arch,
                                flags->has_shared, request->triton.hints};
        InferReport report;
        if (!infer_launches(arena, kernel, &options, &report, err))
            return false;
        input->unlaunched = report.unlaunched;
        LIST_EACH(note, &report.notes) {
            LIST_PUSH(arena, &input->notes, *note);
        }
        return true;
    }
    Module module = *kernel->module;
    uint32_t entry = module_find_kernel(&module, launch.kernel, err);
    if (entry == NO_INDEX)
        return false;
    if (is_incomplete)
        return FAIL(err, "give one --arg for each parameter, here or in a `lanesmith:` comment");
    note_wrong_type(arena, request, &module.functions.items[entry], &launch, input);
    if (arch->family == module.arch.family)
        module.arch = *arch;
    const char *note =
        flags->launch.block.x
            ? NULL
            : block_choose(arena, &module, &module.functions.items[entry], flags->launch.grid.x,
                           request->judges->options.max_steps, &launch);
    if (note)
        LIST_PUSH(arena, &input->notes, note);
    LIST_PUSH(arena, &kernel->launches, launch);
    return true;
}

/* The targets of that kind; or if it is NULL, those of that family. */
static TargetList select_targets(Arena *arena, const TargetList *targets, const TargetKind *kind,
                                 ArchFamily family) {
    TargetList selected = {0};
    LIST_EACH(target, targets) {
        if (kind ? target->kind == kind : target->kind->family == family)
            LIST_PUSH(arena, &selected, *target);
    }
    return selected;
}

/* Launches are chosen on the first output, so a target whose front end breaks is passed over. */
static const FrontendOutput *compile_for_first(Arena *arena, const PartRequest *request,
                                               CxxSource *source, const TargetList *asked,
                                               const Target *own, Error *err) {
    const FrontendOutput *output = NULL;
    for (uint32_t i = 0; i < MAX_OF(asked->count, 1) && (!output || frontend_broke(output)); i++) {
        Target target = asked->count ? target_completed(asked->items[i], own) : *own;
        Compiler compiler;
        if (!frontend_find(arena, &target, &compiler, err))
            return NULL;
        FrontendRequest wanted = {&compiler, &target, source->options,
                                  request->judges->options.compile_seconds};
        if (!(output = frontend_compile(source, &wanted, err)))
            return NULL;
    }
    return output;
}

static bool compile_source(Arena *arena, const PartRequest *request, const TargetRequest *targets,
                           InputKernelList *inputs, Error *err) {
    ArchFamily family = frontend_family(request->part->name, request->part->text);
    const Language *language = family == ARCH_AMD ? &ir_language : &ptx_language;
    Target own = targets->comment ? *targets->comment
                                  : target_default(target_kind_for(language, family), NULL);
    TargetList asked = request->judges->targets;
    if (request->own_kind_only && asked.count &&
        !(asked = select_targets(arena, &asked, own.kind, family)).count)
        return true;
    CxxSource *source = cxx_source_create(arena, request->kernel_path, request->part->text,
                                          request->options->source_options);
    const FrontendOutput *output = compile_for_first(arena, request, source, &asked, &own, err);
    if (!output)
        return false;
    if (!output->module && !frontend_broke(output))
        return FAIL(err, "%s", output->problem);
    InputKernel input = request->blank;
    input.compiled = *output;
    input.kernel = (Kernel){output->module, .original = output->text, .source = source};
    if (!output->module) {
        input.kernel.module = module_create(arena, output->stage.output, &output->arch);
        input.kernel.original = bytes_of_string("");
    }
    LIST_PUSH(arena, inputs, input);
    return true;
}

static FamilyList wanted_families(Arena *arena, const PartRequest *request,
                                  const TargetRequest *targets) {
    FamilyList own = target_request_families(arena, targets);
    FamilyList asked = targets_families(arena, &request->judges->targets);
    return !asked.count || (request->own_kind_only && own.count) ? own : asked;
}

/* IR that names no family is read once for each that is wanted. */
static bool read_text(Arena *arena, const PartRequest *request, const TargetRequest *targets,
                      InputKernelList *inputs, Error *err) {
    FamilyList families = {0};
    if (request->part->kind == SOURCE_IR)
        families = wanted_families(arena, request, targets);
    for (uint32_t i = 0; i < MAX_OF(families.count, 1); i++) {
        InputKernel input = request->blank;
        Target wanted = {0};
        if (families.count)
            wanted = target_default(target_kind_for(&ir_language, families.items[i]), NULL);
        if (!source_part_read(arena, request->kernel_path, request->part,
                              wanted.kind ? &wanted.arch : NULL, &input.kernel, err))
            return false;
        bool names_family = input.kernel.module->arch.family != wanted.arch.family;
        if (names_family)
            inputs->count = 0;
        LIST_PUSH(arena, inputs, input);
        if (names_family)
            break;
    }
    return true;
}

/* A file with a `main` is one program, whose dead code is no further test. */
static void note_uncalled(Arena *arena, InputKernel *input, const char *only) {
    const char *uncalled = bare_describe_uncalled(arena, &input->kernel, only);
    if (uncalled && module_find_function(input->kernel.module, "main") != NO_INDEX)
        LIST_PUSH(arena, &input->notes, uncalled);
    else if (uncalled)
        kernel_leave_out(arena, &input->kernel, uncalled);
}

/* The emulators lack some architectures, which must not keep a binary's others from being judged.
 */
static void drop_unrunnable(Arena *arena, const PartRequest *request, InputKernel *input,
                            StringList *problems) {
    for (uint32_t i = input->asked.count; i-- > 0;) {
        const Target *target = &input->asked.items[i];
        Error why;
        if (!target->shipped || judge_can_run(target, &request->judges->options, &why))
            continue;
        LIST_PUSH(arena, problems,
                  arena_printf(arena,
                               "%s: its %s code is not judged: %s. A -t with another architecture "
                               "judges a new build",
                               input_name(arena, input), target->arch.name, why.message));
        LIST_REMOVE(&input->asked, i);
    }
}

static void note_shipment(Arena *arena, const TargetKind *kind, InputKernel *input) {
    const Shipment *shipment = &input->shipment;
    const char *release = NULL;
    bool is_judged = false;
    LIST_EACH(target, &input->asked) {
        const ShippedCode *code = target->shipped ? shipment_find(shipment, &target->arch) : NULL;
        is_judged |= code != NULL;
        release = code ? code->release : release;
    }
    if (release)
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena, "the shipped code was built with %s", release));
    if (!is_judged && !shipment->code.count &&
        shipped_is_asked_for(&input->asked, kind, &input->kernel.module->arch))
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena, "no shipped code is judged, only a new build: %s",
                               shipment->absence));
}

static void note_missing_code(Arena *arena, const TargetKind *kind, InputKernel *input) {
    LIST_EACH(target, &input->asked) {
        if (target->shipped && target->kind == kind && target->arch_given &&
            !shipment_find(&input->shipment, &target->arch))
            LIST_PUSH(arena, &input->notes,
                      arena_printf(arena, "it has no shipped code for %s", target->arch.name));
    }
}

/* Narrows and completes `asked` by the machine code that comes with the module. False if none of
 * the targets is left. */
static bool apply_shipment(Arena *arena, const PartRequest *request, InputKernel *input,
                           StringList *problems) {
    const Module *module = input->kernel.module;
    const TargetKind *kind = target_kind_for(module->language, module->arch.family);
    if (!request->options->takes_shipped || !input->shipment.absence)
        return true;
    note_missing_code(arena, kind, input);
    input->asked = shipment_targets(arena, &input->shipment, kind, &input->asked);
    if (request->triton.metadata_path && request->judges->targets.count && !input->asked.count &&
        !input->shipment.code.count)
        LIST_PUSH(
            arena, problems,
            arena_printf(arena, "%s is not judged: %s", input->path, input->shipment.absence));
    drop_unrunnable(arena, request, input, problems);
    note_shipment(arena, kind, input);
    return input->asked.count || (!request->judges->targets.count && !input->shipment.code.count);
}

/* Gives the kernel its builds and its launch. It gets no builds if no target applies to it. */
static bool complete_input(Arena *arena, const PartRequest *request, TargetRequest targets,
                           InputKernel *input, StringList *problems, Error *err) {
    const Module *module = input->kernel.module;
    LaunchFlags flags = request->flags;
    input->asked = request->judges->targets;
    if (request->own_kind_only || targets.is_read_for_each_family)
        input->asked =
            select_targets(arena, &input->asked,
                           request->own_kind_only ? target_request_kind(&targets, module) : NULL,
                           module->arch.family);
    if ((request->judges->targets.count && !input->asked.count) ||
        !apply_shipment(arena, request, input, problems))
        return true;
    if (!triton_add_scratch(arena, &request->triton, module, &flags, err) ||
        !bare_add_callers(arena, input->path, &input->kernel, &flags.launch, &input->notes, err))
        return false;
    if (input->kernel.source && module != input->kernel.module) {
        input->kernel.source = NULL;
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena,
                               "the function is the output of `%s`; that step is not checked",
                               input->compiled.command));
    }
    module = input->kernel.module;
    if (request->may_lack_kernel && flags.launch.kernel && !frontend_broke(&input->compiled) &&
        !module_has_function_named(module, flags.launch.kernel))
        return true;
    targets.judges.targets = input->asked;
    TargetChoice choice = targets_choose(arena, &targets, module, &input->notes);
    input->target = choice.own;
    input->builds = choice.builds;
    input->first_extra = choice.first_extra;
    input->stand_in = choice.stand_in;
    if (!choose_launch(arena, request, &flags, input, err))
        return false;
    if (request->flags.launch.kernel || request->flags.launch.args.count)
        return true;
    if (request->part->kind == SOURCE_IR)
        note_uncalled(arena, input, flags.launch.kernel);
    else if (input->compiled.module)
        templates_note_unused(arena, request->part->text, &input->kernel);
    return true;
}

static bool fail_in_part(const PartRequest *request, Error *err) {
    Arena scratch = {0};
    error_prefix(err, "%s: ", input_name(&scratch, &request->blank));
    arena_free(&scratch);
    return false;
}

bool input_load_part(Arena *arena, const PartRequest *request, LoadedFile *file, Error *err) {
    Target comment;
    TargetRequest targets = {*request->judges, request->flags.target ? &comment : NULL,
                             request->run_lines, request->part->kind == SOURCE_CPP};
    if (request->flags.target && !target_parse(arena, request->flags.target, &comment, err))
        return fail_in_part(request, err);
    InputKernelList inputs = {0};
    if (!(targets.is_source ? compile_source : read_text)(arena, request, &targets, &inputs, err))
        return false;
    targets.is_read_for_each_family = inputs.count > 1;
    LIST_EACH(input, &inputs) {
        if (!complete_input(arena, request, targets, input, &file->problems, err))
            return fail_in_part(request, err);
    }
    LIST_EACH(input, &inputs) {
        if (input->builds.count)
            LIST_PUSH(arena, &file->inputs, *input);
    }
    return true;
}
