#include "reducer/localize/bisect/slice.h"

#include <string.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "core/ir/ir.h"
#include "core/program/cxx_name.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"

enum { DISASSEMBLY_SECONDS = 60 };

const char *disassemble_x86(const Judge *judge, Arena *arena, Bytes object, Error *err) {
    const char *objdump =
        tool_find(arena, "llvm-objdump", path_folder(arena, judge_compiler_path(judge)), err);
    ProcessSpec spec = {
        .argv = (const char *const[]){objdump, "-d", "--no-show-raw-insn", "-Mintel", "-", NULL},
        .input = object,
        .cpu_seconds = DISASSEMBLY_SECONDS,
    };
    ProcessResult result;
    if (!objdump || !process_run(arena, &spec, &result, err))
        return NULL;
    if (process_succeeded(&result))
        return result.output.data;
    error_set(err, "%s ended with %s", objdump, process_describe_end(arena, &result));
    return NULL;
}

static const char *list_gpu_code(const Bug *bug, Arena *arena, const JudgeOptions *options,
                                 Error *err) {
    JudgeOptions emulated = *options;
    emulated.runner = RUNNER_EMULATOR;
    Judge *judge = judge_uses_hardware(bug->judge)
                       ? judge_open(judge_target(bug->judge), &emulated, err)
                       : bug->judge;
    Text text = {0};
    bool ok = judge && judge_listing(judge, arena, &bug->kernel, &text, err);
    if (judge != bug->judge)
        judge_close(judge);
    const char *listing = text_finish(&text, arena).data;
    return ok ? listing : NULL;
}

/* Appends the definition of `name`, without its metadata. It runs to the next line that is `}`. */
static void add_definition(Arena *arena, const char *ir, const char *name, Slice *slice) {
    const char *mention = arena_printf(arena, "@%s(", name);
    bool is_inside = false;
    for (char *rest = arena_string(arena, ir), *line; (line = strsep(&rest, "\n"));) {
        is_inside |= string_starts_with(line, "define ") && strstr(line, mention);
        if (!is_inside || !*line)
            continue;
        char *metadata = *line == ' ' ? strstr(line, ", !") : NULL;
        if (metadata)
            *metadata = '\0';
        LIST_PUSH(arena, &slice->lines, line);
        slice->instructions += *line == ' ';
        if (string_equal(line, "}"))
            return;
    }
}

/* Before any pass, values go through memory, which a slice cannot follow. Names that start with two
 * underscores are those of the vendor's headers. */
static Slice list_clang_output(const Bug *bug, Arena *arena) {
    Slice slice = {.is_whole = true};
    Bytes ir = bug->build.outputs[0];
    Error err;
    const Module *module = ir_language.read(arena, &(Source){"clang's output", ir}, &err);
    if (!module)
        return (Slice){.problem = arena_string(arena, err.message)};
    LIST_EACH(function, &module->functions) {
        if (!string_starts_with(cxx_name(arena, function->name), "__") &&
            !strstr(function->name, "__hip_"))
            add_definition(arena, ir.data, function->name, &slice);
    }
    slice.listed = slice.instructions;
    return slice;
}

/* The text of the store that leaves the first wrong output, by the PTX reference; or NULL. */
static const char *find_wrong_store(const Bug *bug, Arena *arena, Bytes ptx) {
    const Judgement *judgement = &bug->judgement;
    const Launch *launch = bug->kernel.launches.items;
    OutputPosition at;
    if (!judgement->expected.buffers || !judgement->actual.buffers ||
        !outputs_count_differences(launch, &judgement->expected, &judgement->actual, &at))
        return NULL;
    uint32_t offset = output_wrong_byte(launch, &judgement->expected, &judgement->actual, at);
    Source source = {"the compiler's output", ptx, &judge_target(bug->judge)->arch};
    ReferenceOptions options = {.log_accesses = true, .tolerate_races = true, .is_concrete = true};
    Outcome outcome;
    Error ignored;
    const Module *module = ptx_language.read(arena, &source, &ignored);
    if (!module || !reference_run(arena, module, launch, &options, &outcome, &ignored) ||
        outcome.status != RUN_OK)
        return NULL;
    const LoggedAccess *write = output_last_write(&outcome.log, at.argument, offset);
    StringList texts = assembly_split(arena, ptx.data);
    /* What an atomic leaves depends on earlier stores too. */
    return write && write->access.kind == ACCESS_STORE && write->access.where - 1 < texts.count
               ? texts.items[write->access.where - 1]
               : NULL;
}

static Slice slice_ptx(const Bug *bug, Arena *arena, Bytes ptx, bool follows_addresses) {
    AssemblyLines lines = assembly_read_ptx(arena, ptx.data);
    const char *store = find_wrong_store(bug, arena, ptx);
    LIST_EACH(line, &lines) {
        line->is_output &= !store || string_equal(line->text, store);
    }
    Slice slice = slice_lines(arena, &lines, follows_addresses);
    slice.is_for_one_store = store;
    return slice;
}

/* Replaces a static slice of GPU code, where there is a trace. */
static void follow_wrong_value(const Bug *bug, Arena *arena, Slice *slice) {
    const Module *module = bug->kernel.module;
    Judgement judgement = bug->judgement;
    Error ignored;
    uint32_t entry = module_find_kernel(module, bug->kernel.launches.items[0].kernel, &ignored);
    if (entry == NO_INDEX)
        return;
    judgement.code = (CompiledCode){bug->build.outputs[bug->pipeline.count - 1],
                                    module->functions.items[entry].name};
    if (!wrong_value_trace(bug->judge, arena, &bug->kernel, &judgement, &slice->wrong, &ignored) ||
        !slice->wrong.slice.count)
        return;
    bool is_sass = judge_target(bug->judge)->arch.family == ARCH_NVIDIA;
    *slice = (Slice){
        .instructions = slice->wrong.slice.count, .listed = slice->listed, .wrong = slice->wrong};
    LIST_EACH(each, &slice->wrong.slice) {
        LIST_PUSH(
            arena, &slice->lines,
            arena_printf(arena, is_sass ? "/*%04x*/  %s ;" : "%04x  %s", each->offset, each->text));
    }
}

static Slice slice_frontend_output(const Bug *bug, Arena *arena) {
    const Stage *stage = bug_stage(bug);
    Slice slice = stage->output == &ir_language
                      ? list_clang_output(bug, arena)
                      : slice_ptx(bug, arena, bug->build.outputs[0], true);
    slice.frontend = stage->compiler.kind->name;
    return slice;
}

Slice slice_fault(const Bug *bug, Arena *arena, const JudgeOptions *options) {
    static AssemblyReader *const readers[] = {[ARCH_NVIDIA] = assembly_read_sass,
                                              [ARCH_AMD] = assembly_read_gcn,
                                              [ARCH_X86] = assembly_read_x86};
    if (judgement_blames_frontend(&bug->judgement))
        return slice_frontend_output(bug, arena);
    ArchFamily family = judge_target(bug->judge)->arch.family;
    uint32_t last = bug->pipeline.count - 1;
    bool follows_addresses = bug->judgement.verdict == VERDICT_FAULT;
    if (bug->pipeline.stages[last].output)
        return slice_ptx(bug, arena, bug->build.outputs[last], follows_addresses);
    Error err;
    const char *listing = family == ARCH_X86
                              ? disassemble_x86(bug->judge, arena, bug->build.outputs[last], &err)
                              : list_gpu_code(bug, arena, options, &err);
    if (!listing)
        return (Slice){.problem = arena_string(arena, err.message)};
    AssemblyLines lines = readers[family](arena, listing);
    Slice slice = slice_lines(arena, &lines, follows_addresses);
    follow_wrong_value(bug, arena, &slice);
    return slice;
}
