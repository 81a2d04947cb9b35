/* Loads and stores. Each completes at once, so fences and cache controls have nothing to do. */
#include <string.h>

#include "runners/emulators/sass/ops/eval.h"

enum { QUAD_BYTES = 16 };

static void finish_load(SassMachine *machine, const SassLane *lane, SassData *data) {
    const SassType *type = result_type(machine);
    if (type->bits < 32)
        data->words[0] = (uint32_t)integer_of(type, data->words[0], 0);
    registers_write(machine, operand_at(machine, 0), lane->number, data->words,
                    access_size(machine));
}

static bool fetch(SassMachine *machine, const SassLane *lane, SassAccess access, SassData *data) {
    const uint8_t *memory = sass_access(machine, lane->number, &access);
    if (!memory)
        return false;
    memcpy(data->bytes, memory, access.size - access.skipped_bytes);
    if (has(machine, MOD_STRONG) || access.space == SASS_SHARED)
        sass_note_poll(machine, &access, memory);
    return true;
}

static void put(SassMachine *machine, const SassLane *lane, SassAccess access,
                const SassData *data) {
    uint8_t *memory = sass_access(machine, lane->number, &access);
    if (memory)
        sass_write_memory(machine, &access, memory, data->bytes);
}

static void load(SassMachine *machine, SassLane *lane, SassSpace space) {
    SassData data = {0};
    if (fetch(machine, lane, (SassAccess){space, ACCESS_LOAD, lane->a, access_size(machine)},
              &data))
        finish_load(machine, lane, &data);
}

static void store(SassMachine *machine, SassLane *lane, SassSpace space) {
    SassData data;
    registers_read(machine, operand_at(machine, 1), lane->number, data.words, access_size(machine));
    put(machine, lane, (SassAccess){space, ACCESS_STORE, lane->a, access_size(machine)}, &data);
}

static void load_generic(SassMachine *machine, SassLane *lane) {
    load(machine, lane, SASS_GENERIC);
}
static void load_global(SassMachine *machine, SassLane *lane) {
    load(machine, lane, SASS_GLOBAL);
}
static void load_shared(SassMachine *machine, SassLane *lane) {
    load(machine, lane, SASS_SHARED);
}
static void load_local(SassMachine *machine, SassLane *lane) {
    load(machine, lane, SASS_LOCAL);
}
static void store_generic(SassMachine *machine, SassLane *lane) {
    store(machine, lane, SASS_GENERIC);
}
static void store_global(SassMachine *machine, SassLane *lane) {
    store(machine, lane, SASS_GLOBAL);
}
static void store_shared(SassMachine *machine, SassLane *lane) {
    store(machine, lane, SASS_SHARED);
}
static void store_local(SassMachine *machine, SassLane *lane) {
    store(machine, lane, SASS_LOCAL);
}

static void load_constant(SassMachine *machine, SassLane *lane) {
    SassData data = {0};
    sass_read_constant(machine, operand_at(machine, 1), lane->number, data.bytes,
                       access_size(machine));
    finish_load(machine, lane, &data);
}

static void load_uniform_constant(SassMachine *machine) {
    load_constant(machine, first_lane(machine));
}

/* high quad, low quad, address, and perhaps a mask of the words that are wanted. A quad is four
 * words, and its wanted ones go to consecutive registers. */
static void load_two_quads(SassMachine *machine, SassLane *lane) {
    SassData data;
    if (!fetch(machine, lane, (SassAccess){SASS_GLOBAL, ACCESS_LOAD, lane->a, sizeof data}, &data))
        return;
    uint64_t wanted = source_operand(machine, 1)->is_absent ? UINT8_MAX : lane->b;
    unsigned filled[2] = {0};
    for (unsigned i = 0; i < COUNT_OF(data.words); i++)
        if (wanted >> i & 1)
            sass_write_register(machine, operand_at(machine, i < 4)->index,
                                filled[i < 4]++)[lane->number] = data.words[i];
}

/* address, low quad, high quad */
static void store_two_quads(SassMachine *machine, SassLane *lane) {
    SassData data;
    registers_read(machine, operand_at(machine, 1), lane->number, data.words, QUAD_BYTES);
    registers_read(machine, operand_at(machine, 2), lane->number, data.words + 4, QUAD_BYTES);
    put(machine, lane, (SassAccess){SASS_GLOBAL, ACCESS_STORE, lane->a, sizeof data}, &data);
}

/* to, from, whether to read at all. With .ZFILL, the low bits of `from` say how many bytes at the
 * end are not read but set to zero. */
static void copy_to_shared(SassMachine *machine, SassLane *lane) {
    uint32_t size = access_size(machine);
    uint32_t zeros = has(machine, MOD_ZFILL) ? (uint32_t)(lane->b % size) : 0;
    SassAccess source = {SASS_GLOBAL, ACCESS_LOAD, lane->b - zeros, size, zeros};
    SassData data = {0};
    if (!lane->p || fetch(machine, lane, source, &data))
        put(machine, lane, (SassAccess){SASS_SHARED, ACCESS_STORE, lane->a, size}, &data);
}

/* .S asks for the block's shared memory and .D for the cluster's, which here are the same. */
static void query_space(SassMachine *machine, SassLane *lane) {
    SassSpace asked = has(machine, MOD_L) ? SASS_LOCAL : SASS_SHARED;
    lane->flags[0] = sass_space_of(lane->a) == (has(machine, MOD_G) ? SASS_GLOBAL : asked);
    if (operand_at(machine, 1)->index != SASS_NO_REGISTER)
        sass_stop(machine, RUN_UNSUPPORTED, "unknown SASS operand form");
}

#define SIZES "U8 S8 U16 S16 32 64 128"
#define UNIFORM " (U)" /* sm_75's hint that neighbouring lanes have one address */
#define EVICTION " (EF) (EN) (EL) (LU) (EU) (NA)"
#define CACHING                                                                                    \
    EVICTION " STRONG (CTA) (SM) (GPU) (SYS) (MMIO) (CONSTANT) (PRIVATE)"                          \
             " (LTC64B) (LTC128B) (LTC256B) (ENL2) (EFL2) (ELL2)"

/* clang-format off */
const SassOpcode sass_memory_opcodes[] = {
    {"LD.E",  "data.out address",  SIZES CACHING,  {DATA_32}, load_generic, .memory = READS_GENERIC},
    {"LDG.E", "data.out address",  SIZES CACHING UNIFORM, {DATA_32}, load_global, .memory = READS_GLOBAL},
    {"LDS",   "data.out address",  SIZES UNIFORM,  {DATA_32}, load_shared, .memory = READS_PRIVATE},
    {"LDL",   "data.out address",  SIZES EVICTION, {DATA_32}, load_local, .memory = READS_PRIVATE},
    {"LDC",   "data.out constant", SIZES,          {DATA_32}, load_constant},
    {"LDCU",  "data.out constant", SIZES,          {DATA_32}, .eval_warp = load_uniform_constant},
    {"ST.E",  "address data",      SIZES CACHING,  {DATA_32}, store_generic, .memory = WRITES_GENERIC},
    {"STG.E", "address data",      SIZES CACHING,  {DATA_32}, store_global, .memory = WRITES_GLOBAL},
    {"STS",   "address data",      SIZES,          {DATA_32}, store_shared, .memory = WRITES_PRIVATE},
    {"STL",   "address data",      SIZES EVICTION, {DATA_32}, store_local, .memory = WRITES_PRIVATE},

    {"LDG.E.256", "quad.some quad.some address i32?", "32" CACHING, {DATA_32}, load_two_quads, .memory = READS_GLOBAL},
    {"STG.E.256", "address quad quad",                "32" CACHING, {DATA_32}, store_two_quads, .memory = WRITES_GLOBAL},
    {"LDGSTS.E",  "address32 address pred?", "64 128 ZFILL (BYPASS)" CACHING, {DATA_32}, copy_to_shared, .memory = READS_GLOBAL | WRITES_PRIVATE},
    {"QSPC.E",    "flag data.out address",   "G L (S) (D)", {DATA_32}, query_space},

    {"MEMBAR",    "",            "(SC) (ALL) (CTA) (SM) (GPU) (SYS) (VC) (MMIO)"},
    {"FENCE",     "",            "(VIEW) (ASYNC) (S) (G)"},
    {"ERRBAR",    "",            ""},
    {"CGAERRBAR", "",            ""},
    {"CCTL",      "address?",    "(E) (IVALL) (PF1) (PF2) (PML2) (DML2)"},
    {"CCTLL",     "address?",    "(IVALL) (PF1) (PF2)"},
    {"LDGDEPBAR", "",            ""},
    {"DEPBAR.LE", "barrier i32 barrier?", ""},
    {0},
};
/* clang-format on */
