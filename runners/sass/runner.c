/* The SASS emulator as a Runner. docs/sass.md describes it. */
#include "runners/runner.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "runners/sass/machine/emulator.h"
#include "runners/sass/machine/groups.h"
#include "runners/sass/opcodes/opcodes.h"

enum { OLDEST_ARCHITECTURE = 80, NEWEST_ARCHITECTURE = 121, DISASSEMBLY_CPU_SECONDS = 300 };

typedef struct Session {
    Arena arena, image_arena;
    Arch arch;
    const char *nvdisasm, *description;
    const SassDecoder *decoder;
    SassCubin *cubin;
    const char *unreadable; /* why nvdisasm gave no listing, or NULL */
} Session;

static void close_session(RunnerSession *handle) {
    Session *session = (Session *)handle;
    arena_free(&session->image_arena);
    arena_free(&session->arena);
    free(session);
}

static RunnerSession *open_session(const RunnerConfig *config, Error *err) {
    const Arch *arch = &config->arch;
    if (arch->family != ARCH_NVIDIA || arch->number < OLDEST_ARCHITECTURE ||
        arch->number > NEWEST_ARCHITECTURE) {
        error_set(err, "the SASS emulator covers sm_%d to sm_%d, not %s", OLDEST_ARCHITECTURE,
                  NEWEST_ARCHITECTURE, arch->name);
        return NULL;
    }
    Session *session = heap_resize(NULL, sizeof(Session));
    *session = (Session){.arch = *arch};
    session->nvdisasm = tool_find(&session->arena, "nvdisasm", config->tool_folder, err);
    if (!session->nvdisasm) {
        close_session((RunnerSession *)session);
        return NULL;
    }
    session->description = arena_printf(&session->arena, "SASS emulator for %s", arch->name);
    session->decoder = sass_decoder_create(&session->arena, sass_opcode_families);
    return (RunnerSession *)session;
}

/* -c prints only code, and -ndf skips the dataflow analysis, which is most of the cost. */
static bool disassemble(Session *session, Bytes image, ProcessResult *result, Error *err) {
    Arena *arena = &session->image_arena;
    const char *folder = folder_create_temporary(arena, err);
    if (!folder)
        return false;
    const char *path = path_join(arena, folder, "image.cubin");
    ProcessSpec spec = {.argv = (const char *const[]){session->nvdisasm, "-c", "-ndf", path, NULL},
                        .cpu_seconds = DISASSEMBLY_CPU_SECONDS};
    bool has_run = file_write(path, image, err) && process_run(arena, &spec, result, err);
    Error ignored;
    folder_remove(folder, &ignored);
    return has_run;
}

static bool load(RunnerSession *handle, Bytes image, Error *err) {
    Session *session = (Session *)handle;
    Arena *arena = &session->image_arena;
    arena_free(arena);
    session->cubin = NULL;
    session->unreadable = NULL;
    ElfFile elf;
    ProcessResult result;
    if (!elf_file_read(arena, image, &elf, err) || !disassemble(session, image, &result, err))
        return false;
    /* The compiler under test may be to blame, so this must not end a campaign. */
    if (!process_succeeded(&result))
        session->unreadable =
            arena_printf(arena, "%s cannot read the cubin (%s): %.*s", session->nvdisasm,
                         process_describe_end(arena, &result),
                         (int)strcspn(result.errors.data, "\n"), result.errors.data);
    session->cubin =
        sass_cubin_create(arena, session->decoder, session->arch.number, &elf, result.output);
    return true;
}

static bool find_kernel(const Session *session, Arena *arena, const char *name, SassKernel *kernel,
                        Error *err) {
    if (!session->cubin)
        return FAIL(err, "no cubin is loaded");
    if (session->unreadable)
        return FAIL(err, "%s", session->unreadable);
    return sass_cubin_kernel(session->cubin, arena, name, kernel) ||
           FAIL(err, "the cubin has no kernel named %s", name);
}

static bool run(RunnerSession *handle, Arena *arena, const RunRequest *request, Outcome *outcome,
                Error *err) {
    Session *session = (Session *)handle;
    SassKernel kernel;
    if (session->unreadable) {
        *outcome = (Outcome){RUN_UNSUPPORTED, arena_string(arena, session->unreadable)};
        return true;
    }
    if (!find_kernel(session, arena, request->kernel, &kernel, err))
        return false;
    *outcome = sass_emulate(arena, session->cubin, &kernel, request);
    return true;
}

static const char *describe(const RunnerSession *handle) {
    return ((const Session *)handle)->description;
}

static void print_section(const SassSection *section, Text *out) {
    const char *next_title = strstr(section->text.data, "\n//----");
    size_t size = next_title ? (size_t)(next_title - section->text.data) : section->text.size;
    text_append_bytes(out, section->text.data, MIN_OF(size, section->text.size));
}

static bool listing(RunnerSession *handle, const char *name, Text *out, Error *err) {
    Session *session = (Session *)handle;
    SassKernel kernel;
    if (!find_kernel(session, &session->image_arena, name, &kernel, err))
        return false;
    print_section(&session->cubin->listing.sections.items[kernel.section], out);
    return true;
}

const Runner sass_runner = {
    .name = "sass",
    .doubt_names = sass_doubt_names,
    .group_orders = SASS_GROUP_ORDERS,
    .open = open_session,
    .load = load,
    .run = run,
    .describe = describe,
    .listing = listing,
    .close = close_session,
};
