/* hip_runner: links llc's object, and runs it on an AMD GPU. */
#include <elf.h>
#include <string.h>

#include "core/base/tool.h"
#include "core/ir/ir.h"
#include "runners/compilers/llvm.h"
#include "runners/hardware/executor/known_answer.h"
#include "runners/hardware/executor/session.h"
#include "runners/hardware/executor/tool_call.h"
#include "runners/hardware/gpus.h"
#include "runners/machine/elf.h"

enum { COMPILE_SECONDS = 60 };

/* Without the attributes, which opt would add, the kernel asks for a hostcall buffer, and the
 * runtime refuses that where there are no PCIe atomics, as in many virtual machines. */
static const char known_answer_ir[] =
    "declare i32 @llvm.amdgcn.workitem.id.x()\n"
    "define amdgpu_kernel void @" KNOWN_ANSWER_KERNEL "(\n"
    "    ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %factor) #0 {\n"
    "  %thread = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  %from = getelementptr i32, ptr addrspace(1) %in, i32 %thread\n"
    "  %to = getelementptr i32, ptr addrspace(1) %out, i32 %thread\n"
    "  %value = load i32, ptr addrspace(1) %from\n"
    "  %product = mul i32 %value, %factor\n"
    "  %sum = add i32 %product, %thread\n"
    "  store i32 %sum, ptr addrspace(1) %to\n"
    "  ret void\n"
    "}\n"
    "attributes #0 = { \"amdgpu-no-implicitarg-ptr\" \"amdgpu-no-hostcall-ptr\" }\n";

/* llc's object is not loadable, and without --no-undefined a missing symbol links silently. */
static bool link_object(Arena *arena, const char *path, Bytes object, Bytes *image, Error *err) {
    const char *const options[] = {"-shared", "--no-undefined", "--threads=1", NULL};
    ToolCall linker = {"ld.lld", NULL, options, "link the code object", path};
    return tool_call_run(arena, &linker, object, image, err);
}

/* The one on PATH may be too old for this code object version, so each is tried. */
static bool choose_linker(Arena *arena, const char *folder, Bytes object, KnownAnswerBuild *built,
                          Error *err) {
    built->linker = tool_find(arena, "ld.lld", folder, err);
    if (!built->linker)
        return false;
    if (link_object(arena, built->linker, object, &built->image, err))
        return true;
    StringList others = tool_candidates(arena, "ld.lld");
    LIST_EACH(other, &others) {
        Error ignored;
        built->linker = *other;
        if (link_object(arena, built->linker, object, &built->image, &ignored))
            return true;
    }
    return false;
}

static bool build_known_answer(Arena *arena, const RunnerConfig *config, KnownAnswerBuild *built,
                               Error *err) {
    Target target = target_default(target_kind_for(&ir_language, ARCH_AMD), &config->arch);
    target.level = 0;
    Compiler llc;
    if (!compiler_find(arena, &llc_kind, config->compiler, &llc, err))
        return false;
    Stage stage = llc_stage(arena, &llc, &target);
    StageResult object;
    if (!stage_run(arena, &stage, bytes_of_string(known_answer_ir), COMPILE_SECONDS, &object, err))
        return false;
    if (object.status != BUILD_OK)
        return FAIL(err, "%s could not compile the known-answer kernel: %s", llc.path,
                    object.detail);
    return choose_linker(arena, config->tool_folder, object.output, built, err);
}

static RunnerSession *open_session(const RunnerConfig *config, Error *err) {
    return session_open(config, build_known_answer, err);
}

/* The linker makes a hidden symbol local, and the runtime finds no local kernel or variable.
 * A protected one is bound in the same way, so the code stays as llc wrote it. */
static void export_hidden_symbols(const ElfFile *object) {
    const ElfSection *table = elf_file_section(object, ".symtab");
    for (size_t at = offsetof(Elf64_Sym, st_other); table && table->bytes && at < table->size;
         at += sizeof(Elf64_Sym))
        if (ELF64_ST_VISIBILITY(table->bytes[at]) == STV_HIDDEN)
            table->bytes[at] ^= STV_HIDDEN ^ STV_PROTECTED;
}

static bool link_and_load(Arena *arena, RunnerSession *session, Bytes object, Error *err) {
    ElfFile file;
    Bytes image;
    if (!elf_file_read(arena, object, &file, err))
        return false;
    export_hidden_symbols(&file);
    if (link_object(arena, session_linker(session), file.image, &image, err))
        return session_load(session, image, err);
    /* A symbol that nothing defines is a problem of the kernel, not of the machine. */
    if (!strstr(err->message, "error: undefined "))
        return false;
    session_decline_runs(session, err);
    return true;
}

static bool load(RunnerSession *session, Bytes object, Error *err) {
    Arena arena = {0};
    session_forget_image(session);
    bool loaded = link_and_load(&arena, session, object, err);
    arena_free(&arena);
    return loaded;
}

const Runner hip_runner = {
    .name = "hip",
    .find_gpus = gpus_find,
    .open = open_session,
    .load = load,
    EXECUTOR_RUNNER_FIELDS,
};
