/* The SASS emulator as a Runner. Loading a cubin has nvdisasm print its listing. decode/ matches
 * the listing's instructions to the table in ops/, and machine/ runs them. */
#include "runners/runner.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/process.h"
#include "core/base/tool.h"
#include "runners/emulators/sass/decode/listing_cache.h"
#include "runners/emulators/sass/machine/emulator.h"
#include "runners/emulators/sass/machine/groups.h"
#include "runners/emulators/sass/ops/opcodes.h"

enum { DISASSEMBLY_CPU_SECONDS = 300 };

typedef struct Session {
    Arena arena, image_arena;
    const SassChip *chip;
    const char *nvdisasm, *description;
    const SassDecoder *decoder;
    SassListingCache cache;
    SassCubin *cubin;
    Bytes cached_image;     /* the loaded one, if its listing came from the cache */
    const char *unreadable; /* why nvdisasm gave no listing, or NULL */
} Session;

static void close_session(RunnerSession *handle) {
    Session *session = (Session *)handle;
    sass_cache_free(&session->cache);
    arena_free(&session->image_arena);
    arena_free(&session->arena);
    free(session);
}

static RunnerSession *open_session(const RunnerConfig *config, Error *err) {
    const Arch *arch = &config->arch;
    const SassChip *chip = arch->family == ARCH_NVIDIA ? sass_chip(arch->number) : NULL;
    if (!chip) {
        error_set(err, "the SASS emulator covers sm_%d to sm_%d, not %s", SASS_OLDEST_ARCHITECTURE,
                  SASS_NEWEST_ARCHITECTURE, arch->name);
        return NULL;
    }
    Session *session = heap_resize(NULL, sizeof(Session));
    *session = (Session){.chip = chip};
    session->nvdisasm = tool_find(&session->arena, "nvdisasm", config->tool_folder, err);
    if (!session->nvdisasm) {
        close_session((RunnerSession *)session);
        return NULL;
    }
    session->description = arena_printf(&session->arena, "SASS emulator for %s", arch->name);
    session->decoder = sass_decoder_create(&session->arena, sass_opcode_families);
    return (RunnerSession *)session;
}

static void set_listing(Session *session, const ElfFile *elf, Bytes text) {
    session->cubin =
        sass_cubin_create(&session->image_arena, session->decoder, session->chip, elf, text);
}

/* -c prints only code, and -ndf skips the dataflow analysis, which is most of the cost. */
static bool disassemble(Session *session, const ElfFile *elf, Bytes image, Error *err) {
    Arena *arena = &session->image_arena;
    const char *const argv[] = {session->nvdisasm, "-c", "-ndf", "/proc/self/fd/0", NULL};
    ProcessSpec spec = {argv, image, DISASSEMBLY_CPU_SECONDS};
    ProcessResult result;
    if (!process_run(arena, &spec, &result, err))
        return false;
    set_listing(session, elf, result.output);
    session->cached_image = (Bytes){0};
    /* The compiler under test may be to blame, so a failure must not end a campaign. */
    if (process_succeeded(&result))
        sass_cache_add(&session->cache, elf, &session->cubin->listing);
    else
        session->unreadable =
            arena_printf(arena, "%s cannot read the cubin (%s): %.*s", session->nvdisasm,
                         process_describe_end(arena, &result),
                         (int)strcspn(result.errors.data, "\n"), result.errors.data);
    return true;
}

static bool load(RunnerSession *handle, Bytes image, Error *err) {
    Session *session = (Session *)handle;
    Arena *arena = &session->image_arena;
    arena_free(arena);
    session->cubin = NULL;
    session->unreadable = NULL;
    session->cached_image = (Bytes){0};
    ElfFile elf;
    Bytes text;
    if (!elf_file_read(arena, image, &elf, err))
        return false;
    if (!sass_cache_find(&session->cache, arena, &elf, &text))
        return disassemble(session, &elf, image, err);
    set_listing(session, &elf, text);
    session->cached_image = (Bytes){arena_copy(arena, image.data, image.size), image.size};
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
    /* A reader should see this image's own names, not those in the cache. */
    if (session->cached_image.data &&
        !disassemble(session, &session->cubin->elf, session->cached_image, err))
        return false;
    if (!find_kernel(session, &session->image_arena, name, &kernel, err))
        return false;
    print_section(&session->cubin->listing.sections.items[kernel.section], out);
    return true;
}

const Runner sass_runner = {
    .name = "sass",
    .remembers_code = true,
    .assumption_names = sass_assumption_names,
    .group_orders = SASS_GROUP_ORDERS,
    .open = open_session,
    .load = load,
    .run = run,
    .describe = describe,
    .listing = listing,
    .close = close_session,
};
