/* gcn_runner: the emulator for AMD's gfx90a, gfx942 and gfx950. docs/emulators.md describes it. */
#include <stdlib.h>

#include "runners/emulators/amdgpu/listing.h"
#include "runners/emulators/amdgpu/machine/assumptions.h"
#include "runners/emulators/amdgpu/ops/opcodes.h"

typedef struct GcnSession {
    Arena arena;
    const char *description;
    GcnEmulator emulator;
} GcnSession;

static bool is_emulated(const Arch *arch) {
    for (size_t i = 0; arch->family == ARCH_AMD && i < COUNT_OF(gcn_processors); i++)
        if (arch->number == gcn_processors[i])
            return true;
    return false;
}

static RunnerSession *gcn_open(const RunnerConfig *config, Error *err) {
    const Arch *arch = &config->arch;
    if (!is_emulated(arch)) {
        error_set(err, "there is no emulator for %s, only for gfx90a, gfx942 and gfx950",
                  arch->name);
        return NULL;
    }
    GcnSession *session = heap_resize(NULL, sizeof *session);
    *session = (GcnSession){0};
    session->description = arena_printf(&session->arena, "GCN emulator for %s", arch->name);
    GcnOpcodeTable opcodes = gcn_opcode_table(&session->arena, arch);
    if (gcn_emulator_open(&session->emulator, arch, &opcodes, err))
        return (RunnerSession *)session;
    arena_free(&session->arena);
    free(session);
    return NULL;
}

static bool gcn_load(RunnerSession *session, Bytes image, Error *err) {
    return gcn_emulator_load(&((GcnSession *)session)->emulator, image, err);
}

static bool gcn_run(RunnerSession *session, Arena *arena, const RunRequest *request,
                    Outcome *outcome, Error *err) {
    return gcn_emulator_run(&((GcnSession *)session)->emulator, arena, request, outcome, err);
}

static const char *gcn_describe(const RunnerSession *session) {
    return ((const GcnSession *)session)->description;
}

static bool gcn_listing(RunnerSession *session, const char *kernel, Text *out, Error *err) {
    return gcn_list_kernel(&((GcnSession *)session)->emulator, kernel, out, err);
}

static void gcn_close(RunnerSession *opaque) {
    GcnSession *session = (GcnSession *)opaque;
    gcn_emulator_close(&session->emulator);
    arena_free(&session->arena);
    free(session);
}

const Runner gcn_runner = {
    .name = "gcn",
    .assumption_names = gcn_assumption_names,
    .open = gcn_open,
    .load = gcn_load,
    .run = gcn_run,
    .describe = gcn_describe,
    .listing = gcn_listing,
    .close = gcn_close,
};
