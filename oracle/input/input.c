#include "oracle/input/input.h"

#include <assert.h>

#include "oracle/input/newer_bitcode.h"
#include "oracle/input/part.h"
#include "oracle/input/targets.h"
#include "oracle/reference/reference.h"

/* A part of the file, with what its own comments say. */
typedef struct CommentedPart {
    const SourcePart *part;
    LaunchFlags flags;
    const char *problem; /* with those comments, or NULL */
} CommentedPart;

typedef struct Loader {
    Arena *arena;
    PartRequest request; /* what its parts share */
    LIST(CommentedPart) entries;
    LaunchFlags overrides; /* --launch-from, and over that the command line */
    Bytes launch_from_text;
    bool has_failed; /* to load some part */
} Loader;

static bool read_module(Loader *loader, const BinaryModule *module, Bytes *ptx, Error *err) {
    PartRequest *request = &loader->request;
    request->blank.module_name = module->name;
    request->kernel_path = input_name(loader->arena, &request->blank);
    return binary_module_unpack(loader->arena, module, ptx, &request->blank.shipment, err);
}

static bool read_file(Loader *loader, Bytes *raw, Error *err) {
    Arena *arena = loader->arena;
    PartRequest *request = &loader->request;
    TritonEntry *entry = &request->triton;
    if (!request->blank.finding && !triton_entry_read(arena, request->kernel_path, entry, err))
        return false;
    request->kernel_path = entry->kernel_path ? entry->kernel_path : request->kernel_path;
    request->blank.shipment = entry->shipment;
    if (!kernel_file_read(arena, request->kernel_path, raw, err))
        return false;
    *raw = newer_bitcode_as_text(arena, *raw);
    if (entry->fuses && source_kind_of_name(request->kernel_path) == SOURCE_IR)
        *raw = triton_allow_fusion(arena, *raw);
    return true;
}

static bool read_entries(Loader *loader, const BinaryModule *module, Error *err) {
    Arena *arena = loader->arena;
    Bytes raw;
    SourcePartList parts;
    if (module ? !read_module(loader, module, &raw, err) : !read_file(loader, &raw, err))
        return false;
    const char *path = loader->request.kernel_path;
    if (!source_split(arena, path, raw, &parts, err))
        return false;
    FileAccess access = loader->overrides.launch.args.count ? FILES_SKIPPED : FILES_BESIDE;
    LIST_EACH(part, &parts) {
        /* Source could include files from outside the campaign. */
        const FindingOrigin *finding = loader->request.blank.finding;
        if (finding && finding->is_source)
            return FAIL(
                err,
                "%s is compiled only if you name that file, since source could include any other",
                path);
        if (finding && part->kind == SOURCE_CPP)
            return FAIL(err, "%s is damaged: a finding's kernel is PTX or IR", path);
        CommentedPart entry = {part};
        Error problem;
        if (!launch_flags_from_file(arena, path, source_part_comments(part), access, &entry.flags,
                                    &problem))
            entry.problem = arena_string(arena, problem.message);
        LIST_PUSH(arena, &loader->entries, entry);
    }
    return true;
}

static bool load_with(const Loader *loader, const CommentedPart *entry, LaunchFlags flags,
                      LoadedFile *file, Error *err) {
    PartRequest request = loader->request;
    request.part = entry->part;
    request.blank.line = loader->entries.count > 1 ? entry->part->line : 0;
    request.flags = request.triton.flags;
    launch_flags_override(&request.flags, &flags);
    launch_flags_override(&request.flags, &loader->overrides);
    if (entry->part->kind == SOURCE_IR)
        request.run_lines = run_lines_read(loader->arena, source_part_comments(entry->part).data);
    /* llvm-reduce strips these along with the launch. */
    if (entry->part->kind == SOURCE_IR && !request.run_lines.lines.count &&
        loader->launch_from_text.size)
        request.run_lines = run_lines_read(loader->arena, loader->launch_from_text.data);
    return input_load_part(loader->arena, &request, file, err);
}

static bool has_comment(const CommentedPart *entry) {
    return entry->flags.target || launch_flags_given(&entry->flags);
}

/* The nearest kernel before `entry`, or else after it, that has a comment and the same language. */
static const CommentedPart *nearest_with_comment(const Loader *loader, const CommentedPart *entry) {
    const CommentedPart *neighbour = NULL;
    LIST_EACH(other, &loader->entries) {
        if (!other->problem && has_comment(other) && other->part->kind == entry->part->kind &&
            (other < entry || !neighbour))
            neighbour = other;
    }
    return neighbour;
}

static bool suits_launch(const Loader *loader, const InputKernel *input) {
    Arena scratch = {0};
    Outcome outcome;
    ReferenceOptions limits = {.max_steps = loader->request.judges->options.max_steps};
    bool suits = input->target.arch.family == input->kernel.module->arch.family &&
                 reference_run(&scratch, input->kernel.module, input->kernel.launches.items,
                               &limits, &outcome, &(Error){""}) &&
                 outcome.status != RUN_UNDEFINED;
    arena_free(&scratch);
    return suits;
}

/* An issue often gives one launch for a kernel and its variants. */
static bool load_with_neighbours_comment(const Loader *loader, const CommentedPart *entry,
                                         LoadedFile *file) {
    const CommentedPart *neighbour =
        has_comment(entry) ? NULL : nearest_with_comment(loader, entry);
    LoadedFile tried = {0};
    if (!neighbour || !load_with(loader, entry, neighbour->flags, &tried, &(Error){""}) ||
        !tried.inputs.count || !suits_launch(loader, tried.inputs.items))
        return false;
    LIST_EACH(input, &tried.inputs) {
        LIST_PUSH(loader->arena, &input->notes,
                  arena_printf(loader->arena,
                               "the `lanesmith:` comment is that of the kernel at line %u",
                               neighbour->part->line));
        LIST_PUSH(loader->arena, &file->inputs, *input);
    }
    return true;
}

/* Returns a note for each part that gives no kernel. */
static StringList load_entries(Loader *loader, LoadedFile *file) {
    Arena *arena = loader->arena;
    StringList omissions = {0};
    LIST_EACH(entry, &loader->entries) {
        uint32_t before = file->inputs.count;
        const char *problem = entry->problem;
        Error err;
        if (!problem && !load_with_neighbours_comment(loader, entry, file) &&
            !load_with(loader, entry, entry->flags, file, &err))
            problem = arena_string(arena, err.message);
        loader->has_failed |= problem != NULL;
        if (problem)
            LIST_PUSH(arena, &file->problems, problem);
        if (file->inputs.count == before)
            LIST_PUSH(arena, &omissions,
                      arena_printf(arena, "the kernel at line %u is left out: %s",
                                   entry->part->line,
                                   problem ? "it cannot be read" : "-t or --kernel names another"));
    }
    return omissions;
}

static bool load_text(Arena *arena, const InputPath *path, const InputOptions *options,
                      const JudgeSettings *judges, LoadedFile *file, Error *err) {
    Loader loader = {arena,
                     {.options = options,
                      .judges = judges,
                      .blank = {.path = path->name, .finding = path->finding},
                      .kernel_path = path->finding ? path->finding->kernel_path : path->name}};
    PartRequest *request = &loader.request;
    *file = (LoadedFile){0};
    if (options->launch_from &&
        !kernel_file_load_comments(arena, options->launch_from, &loader.overrides,
                                   &loader.launch_from_text, err))
        return false;
    launch_flags_override(&loader.overrides, &options->flags);
    if (!read_entries(&loader, path->module, err))
        return false;
    request->blank.has_own_launch =
        !launch_flags_given(&loader.overrides) && !loader.overrides.launch.kernel;
    /* Of several kernels, -t and --kernel pick those that they fit, if there are any. */
    bool picks_among_files = options->own_kind_only && options->flags.launch.kernel;
    request->may_lack_kernel = loader.entries.count > 1 || picks_among_files;
    request->own_kind_only = request->may_lack_kernel || options->own_kind_only;
    StringList omissions = load_entries(&loader, file);
    if (!file->inputs.count && request->may_lack_kernel && !picks_among_files &&
        !file->problems.count) {
        request->may_lack_kernel = false;
        request->own_kind_only = options->own_kind_only;
        omissions = load_entries(&loader, file);
    }
    if (!file->inputs.count && file->problems.count && loader.has_failed)
        return FAIL(err, "%s", file->problems.items[0]);
    LIST_EACH(omission, &omissions) {
        if (file->inputs.count)
            LIST_PUSH(arena, &file->inputs.items->notes, *omission);
    }
    return true;
}

static bool load_module(Arena *arena, const InputPath *path, const InputOptions *options,
                        const JudgeSettings *judges, LoadedFile *file, Error *err) {
    JudgeSettings *suited = arena_copy(arena, judges, sizeof *judges);
    suited->targets = (TargetList){0};
    LIST_EACH(target, &judges->targets) {
        if (binary_module_suits(path->module, target))
            LIST_PUSH(arena, &suited->targets, *target);
    }
    *file = (LoadedFile){0};
    return (judges->targets.count && !suited->targets.count) ||
           load_text(arena, path, options, suited, file, err);
}

static bool load_binary(Arena *arena, const InputPath *path, const InputOptions *options,
                        const JudgeSettings *judges, LoadedFile *file, Error *err) {
    Binary binary;
    *file = (LoadedFile){0};
    if (!binary_read(arena, path->name, options->flags.launch.kernel, &binary, err))
        return false;
    LIST_EACH(module, &binary.modules) {
        LoadedFile loaded;
        if (!load_module(arena, &(InputPath){path->name, NULL, module}, options, judges, &loaded,
                         err))
            return false;
        LIST_EACH(input, &loaded.inputs) {
            LIST_PUSH(arena, &file->inputs, *input);
        }
        LIST_EACH(problem, &loaded.problems) {
            LIST_PUSH(arena, &file->problems, *problem);
        }
    }
    return file->inputs.count || file->problems.count ||
           FAIL(err, "%s: none of its PTX or machine code is for these targets", path->name);
}

bool input_is_binary(Arena *arena, const char *path) {
    return file_is_binary(path) && !triton_kernel_path(arena, path);
}

bool input_load_all(Arena *arena, const InputPath *path, const InputOptions *options,
                    const JudgeSettings *judges, LoadedFile *file, Error *err) {
    if (path->module)
        return load_module(arena, path, options, judges, file, err);
    return (input_is_binary(arena, path->name) ? load_binary : load_text)(arena, path, options,
                                                                          judges, file, err);
}

const char *input_name(Arena *arena, const InputKernel *input) {
    if (input->module_name)
        return arena_printf(arena, "%s(%s)", input->path, input->module_name);
    return input->line ? arena_printf(arena, "%s:%u", input->path, input->line) : input->path;
}

bool input_load_first(Arena *arena, const InputPath *path, const InputOptions *options,
                      const JudgeSettings *judges, InputKernel *input, Error *err) {
    assert(!options->own_kind_only);
    LoadedFile file;
    if (!input_load_all(arena, path, options, judges, &file, err))
        return false;
    assert(file.inputs.count);
    *input = file.inputs.items[0];
    if (input->module_name && file.inputs.count > 1)
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena, "this is only the module %s; `check` judges them all",
                               input->module_name));
    if (file.inputs.items[file.inputs.count - 1].line != input->line)
        LIST_PUSH(arena, &input->notes,
                  arena_printf(arena, "this is only the kernel at line %u; `check` judges them all",
                               input->line));
    return true;
}

TargetList input_targets(Arena *arena, const InputKernel *input, const JudgeSettings *settings) {
    TargetList targets = {0};
    LIST_EACH(given, &settings->targets) {
        LIST_PUSH(arena, &targets, target_completed(*given, &input->target));
    }
    if (!targets.count)
        LIST_PUSH(arena, &targets, input->target);
    LIST_EACH(target, &targets) {
        if (input->finding && target->kind == input->finding->target.kind && !target->location)
            target->installed = input->finding->target.installed;
        target->as_cxx &= !input->compiled.command; /* it is C++ already */
    }
    return targets;
}
