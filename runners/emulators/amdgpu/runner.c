/* gcn_runner: the emulator for AMD's gfx90a, gfx942 and gfx950. docs/gcn.md describes it. */
#include <stdlib.h>

#include "runners/emulators/amdgpu/machine/assumptions.h"
#include "runners/emulators/amdgpu/machine/listing.h"

/* Decoded instructions outlive their image, up to about 20 MB of them. */
enum { MAX_KEPT_INSTRUCTIONS = 1 << 16 };

typedef struct GcnSession {
    Arena arena, image_arena;
    const char *description;
    const char *obstacle; /* why the loaded image cannot run, or NULL */
    Emulator emulator;
} GcnSession;

static const char *const assumption_names[GCN_ASSUMPTION_COUNT + 1] = {
    [GCN_ASSUMPTION_RECIPROCAL_UP] = "reciprocals round up",
    [GCN_ASSUMPTION_RECIPROCAL_DOWN] = "reciprocals round down",
    [GCN_ASSUMPTION_APPROXIMATION_UP] = "roots, powers and logarithms round up",
    [GCN_ASSUMPTION_APPROXIMATION_DOWN] = "roots, powers and logarithms round down",
    [GCN_ASSUMPTION_COARSE_F64] = "f64 reciprocals and roots have 24 bits",
    [GCN_ASSUMPTION_HIGH_HALF_KEPT] = "16-bit results keep the high half",
    [GCN_ASSUMPTION_HIGH_HALF_CLEARED] = "16-bit results clear the high half",
    [GCN_ASSUMPTION_NAN_BITS] = "NaNs have another sign and payload",
    [GCN_ASSUMPTION_MIX_ROUNDS_ONCE] = "v_fma_mixlo and v_fma_mixhi round once",
    [GCN_ASSUMPTION_SUM_ROUNDS_EACH_STEP] = "dot products and MFMA round after each term",
    [GCN_ASSUMPTION_CLAMP_KEEPS_MINUS_ZERO] = "clamp keeps -0",
    [GCN_ASSUMPTION_MEDIAN_ORDERS_ZEROS] = "v_med3 orders -0 below +0",
    [GCN_ASSUMPTION_BYTE_TRUNCATES] = "v_cvt_pk_u8_f32 truncates",
    [GCN_ASSUMPTION_SCALED_FP8_SATURATES] = "scaled conversions to fp8 saturate",
    [GCN_ASSUMPTION_PACKED_CONSTANT_REPEATS] = "an inline constant fills both halves of a pair",
    [GCN_ASSUMPTION_FIELD_WIDTH_WRAPS] = "the width of s_bfe wraps",
    [GCN_ASSUMPTION_SCALAR_ADDRESS_SUMMED] = "scalar loads align the sum, not its terms",
    [GCN_ASSUMPTION_LANES_DESCEND] = "lanes reach memory from the highest down",
    [GCN_ASSUMPTION_DPP_READS_INACTIVE] = "DPP reads inactive lanes",
    [GCN_ASSUMPTION_DPP_BROADCAST_READS_SELF] = "row_bcast leaves the first rows their own values",
    [GCN_ASSUMPTION_INTEGER_PAIRS_NEGATE] = "neg_lo and neg_hi flip the top bit of an integer",
    [GCN_ASSUMPTION_ATOMIC_ADD_FLUSHES] =
        "atomic f32 adds to global memory flush subnormals (CDNA3 ISA 9.2.2; LLVM denies it)",
    [GCN_ASSUMPTION_ATOMIC_ADD_KEEPS] =
        "atomic f32 adds to global memory keep subnormals (CDNA2 ISA 9.5.2 denies it)",
    [GCN_ASSUMPTION_DOT_FLUSHES] = "v_dot2 flushes subnormals (CDNA3 ISA 6.4; LLVM denies it)",
    [GCN_ASSUMPTION_BF16_MODE] = "bf16 follows the denormal mode of f16, not of f32",
};

static RunnerSession *gcn_open(const RunnerConfig *config, Error *err) {
    const Arch *arch = &config->arch;
    if (arch->family != ARCH_AMD ||
        (arch->number != GFX90A && arch->number != GFX942 && arch->number != GFX950)) {
        error_set(err, "there is no emulator for %s, only for gfx90a, gfx942 and gfx950",
                  arch->name);
        return NULL;
    }
    Disassembler *disassembler = gcn_disassembler_open(arch->name, err);
    if (!disassembler)
        return NULL;
    GcnSession *session = heap_resize(NULL, sizeof *session);
    *session = (GcnSession){.emulator = {.arch = *arch}};
    session->emulator.decoder = (Decoder){disassembler, gcn_opcode_table(&session->arena, arch)};
    session->description = arena_printf(&session->arena, "GCN emulator for %s", arch->name);
    return (RunnerSession *)session;
}

static bool gcn_load(RunnerSession *opaque, Bytes image, Error *err) {
    GcnSession *session = (GcnSession *)opaque;
    Emulator *emulator = &session->emulator;
    arena_free(&session->image_arena);
    session->obstacle = NULL;
    gcn_decoder_trim(&emulator->decoder, MAX_KEPT_INSTRUCTIONS);
    if (!gcn_code_object_load(&session->image_arena, image, &emulator->object, err)) {
        if (emulator->object.is_too_large)
            session->obstacle = arena_string(&session->image_arena, err->message);
        emulator->object = (CodeObject){0};
        return session->obstacle != NULL;
    }
    emulator->instructions = ARENA_ARRAY(&session->image_arena, const GcnInstruction *,
                                         emulator->object.code_end / WORD_BYTES);
    return true;
}

static bool gcn_run(RunnerSession *opaque, Arena *arena, const RunRequest *request,
                    Outcome *outcome, Error *err) {
    GcnSession *session = (GcnSession *)opaque;
    if (!session->obstacle)
        return gcn_emulate(&session->emulator, arena, request, outcome, err);
    *outcome = (Outcome){RUN_UNSUPPORTED, arena_string(arena, session->obstacle)};
    return true;
}

static const char *gcn_describe(const RunnerSession *session) {
    return ((const GcnSession *)session)->description;
}

static bool gcn_listing(RunnerSession *session, const char *kernel, Text *out, Error *err) {
    return gcn_list_kernel(&((GcnSession *)session)->emulator, kernel, out, err);
}

static void gcn_close(RunnerSession *opaque) {
    GcnSession *session = (GcnSession *)opaque;
    gcn_disassembler_close(session->emulator.decoder.disassembler);
    arena_free(&session->emulator.decoder.arena);
    free(session->emulator.workspace);
    arena_free(&session->image_arena);
    arena_free(&session->arena);
    free(session);
}

const Runner gcn_runner = {
    .name = "gcn",
    .assumption_names = assumption_names,
    .open = gcn_open,
    .load = gcn_load,
    .run = gcn_run,
    .describe = gcn_describe,
    .listing = gcn_listing,
    .close = gcn_close,
};
