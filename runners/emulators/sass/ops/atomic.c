/* Atomics and reductions. The lanes of an instruction go one at a time, lowest first. */
#include <string.h>

#include "runners/emulators/sass/ops/eval.h"

static uint64_t update_integer(const SassMachine *machine, uint64_t old, uint64_t operand) {
    const SassType *type = result_type(machine);
    if (has(machine, MOD_POPC))
        return old + 1;
    if (has(machine, MOD_ADD))
        return old + operand;
    if (has(machine, MOD_MIN) || has(machine, MOD_MAX)) {
        bool is_less = integer_of(type, operand, 0) < integer_of(type, old, 0);
        return is_less == has(machine, MOD_MIN) ? operand : old;
    }
    if (has(machine, MOD_INC))
        return old >= operand ? 0 : old + 1;
    if (has(machine, MOD_DEC))
        return old == 0 || old > operand ? operand : old - 1;
    if (has(machine, MOD_AND) || has(machine, MOD_OR))
        return has(machine, MOD_AND) ? old & operand : old | operand;
    return has(machine, MOD_XOR) ? old ^ operand : operand;
}

static uint64_t update_float(SassMachine *machine, uint64_t old, uint64_t operand) {
    FloatFormat format = result_type(machine)->format;
    uint64_t value = has(machine, MOD_ADD)
                         ? float_add(format, sass_float_mode(machine), old, operand)
                         : sass_float_min_max(machine, has(machine, MOD_MIN), old, operand);
    return sass_float_result(machine, format, value);
}

/* Turns `data` from the operand into the new contents. */
static void update_elements(SassMachine *machine, const SassData *old, SassData *data) {
    const SassType *type = result_type(machine);
    size_t size = type->bits / 8;
    for (size_t at = 0; at < size * type->count; at += size) {
        uint64_t before = 0, operand = 0;
        memcpy(&before, old->bytes + at, size);
        memcpy(&operand, data->bytes + at, size);
        uint64_t after = type->kind == SASS_FLOAT ? update_float(machine, before, operand)
                                                  : update_integer(machine, before, operand);
        memcpy(data->bytes + at, &after, size);
    }
}

/* Operands end in: address, operand, and for a compare-and-swap the new value.
 * Returns whether memory was written. */
static bool apply(SassMachine *machine, const SassLane *lane, SassSpace space, SassData *old) {
    bool compares = has(machine, MOD_CAS) || has(machine, MOD_CAST);
    SassAccess access = {space, compares ? ACCESS_COMPARE_SWAP : ACCESS_UPDATE, lane->a,
                         access_size(machine)};
    uint8_t *memory = sass_access(machine, lane->number, &access);
    if (!memory)
        return false;
    const SassOperand *address = source_operand(machine, 0);
    SassData data = {0};
    registers_read(machine, address + 1, lane->number, data.words, access.size);
    memcpy(old->bytes, memory, access.size);
    if (address != operand_at(machine, 0)) /* not RED, which reads nothing back */
        sass_note_poll(machine, &access, memory);
    if (!compares)
        update_elements(machine, old, &data);
    else if (memcmp(old->bytes, data.bytes, access.size) == 0)
        registers_read(machine, address + 2, lane->number, data.words, access.size);
    else
        return false;
    sass_write_memory(machine, &access, memory, data.bytes);
    return true;
}

/* flag, result, and the rest. .CAST returns whether it stored, not what was there. */
static void fetch_and_apply(SassMachine *machine, SassLane *lane, SassSpace space) {
    SassData old = {0};
    bool has_stored = apply(machine, lane, space, &old);
    const SassOperand *result = operand_at(machine, 1);
    if (has(machine, MOD_CAST))
        old = (SassData){.words = {has_stored}};
    lane->flags[0] = result->is_absent ? has_stored : true;
    registers_write(machine, result, lane->number, old.words, access_size(machine));
}

static void atomic_global(SassMachine *machine, SassLane *lane) {
    fetch_and_apply(machine, lane, SASS_GLOBAL);
}

static void atomic_shared(SassMachine *machine, SassLane *lane) {
    fetch_and_apply(machine, lane, SASS_SHARED);
}

static bool is_native_in_shared_memory(const SassMachine *machine) {
    const SassType *type = result_type(machine);
    return has(machine, MOD_CAS) || has(machine, MOD_CAST) || has(machine, MOD_EXCH) ||
           (type->kind != SASS_FLOAT && type->bits == 32);
}

/* Where the space lacks the operation, this only clears the flag, and ptxas's fallback code runs.
 */
static void atomic_generic(SassMachine *machine, SassLane *lane) {
    SassSpace space = sass_space_of(lane->a);
    bool has_fallback = operand_at(machine, 0)->index != SASS_TRUE_PREDICATE;
    if (has_fallback &&
        (space == SASS_LOCAL || (space == SASS_SHARED && !is_native_in_shared_memory(machine))))
        lane->flags[0] = false;
    else
        fetch_and_apply(machine, lane, space);
}

static void reduce(SassMachine *machine, SassLane *lane) {
    SassData old;
    apply(machine, lane, SASS_GENERIC, &old);
}

#define INTEGER_UPDATES "ADD MIN MAX INC DEC AND OR XOR EXCH 32 S32 64 S64 128"
#define SCOPES " (STRONG) (CTA) (SM) (GPU) (SYS) (EF) (EN) (EL) (NA) (PRIVATE)"
#define UPDATES                                                                                    \
    INTEGER_UPDATES SCOPES " RN FTZ F64 F32 F32x2 F32x4 F16x2 F16x4 F16x8 BF16x2 BF16x4 BF16x8"
#define UPDATE "flag? data.out address data"
#define SWAP UPDATE " data"
/* Where the fallback is to run, a generic atomic leaves its result alone. */
#define TRY_UPDATE "flag? data.some address data"
#define TRY_SWAP TRY_UPDATE " data"

/* clang-format off */
#define GENERIC {DATA_32}, atomic_generic, .memory = UPDATES_GENERIC
#define GLOBAL {DATA_32}, atomic_global, .memory = UPDATES_GLOBAL
#define SHARED {DATA_32}, atomic_shared, .memory = UPDATES_PRIVATE

const SassOpcode sass_atomic_opcodes[] = {
    {"ATOM.E",           TRY_UPDATE, UPDATES,         GENERIC},
    {"ATOM.E.CAS",       TRY_SWAP,   "64 128" SCOPES, GENERIC},
    {"ATOM.E.CAST.SPIN", TRY_SWAP,   "64" SCOPES,     GENERIC},
    {"ATOMG.E",          UPDATE,     UPDATES,         GLOBAL},
    {"ATOMG.E.CAS",      SWAP,       "64 128" SCOPES, GLOBAL},
    {"ATOMS",            UPDATE,     INTEGER_UPDATES, SHARED},
    {"ATOMS.CAS",        SWAP,       "64 128",        SHARED},
    {"ATOMS.CAST",       "flag? data.out? address data data", "64 (SPIN)", SHARED},
    {"ATOMS.POPC.INC",   "flag? data.out address data?",      "32",        SHARED},
    {"RED.E",            "address data", UPDATES, {DATA_32}, reduce, .memory = UPDATES_GENERIC},
    {"REDG.E",           "address data", UPDATES, {DATA_32}, reduce, .memory = UPDATES_GLOBAL},
    {0},
};
/* clang-format on */
