/* known_bugs.h: what the generator keeps rare, or leaves out, because of a known compiler bug.
 * A construct that fails nearly every time would hide the compiler's other bugs, and each crash
 * costs the splitting of a batch. A workaround is a row of the one table of such constructs. It
 * applies to some targets, up to the version that has the fix; any other compiler gets the
 * construct at the full rate, which is the policy's. */
#ifndef LANESMITH_GENERATOR_KNOWN_BUGS_H
#define LANESMITH_GENERATOR_KNOWN_BUGS_H
#include "generator/generator.h"

/* A rate is the percentage of its chances that a construct takes, unless noted. */
typedef enum Construct {
    CONSTRUCT_TWO_ENTRY_LOOP,         /* of kernels */
    CONSTRUCT_WIDENED_BF16_CONVERT,   /* a cvt with bf16 whose integer is in a wider register */
    CONSTRUCT_ORDERING_OR_SCOPE,      /* a fence, or an atomic that is ordered or narrowly scoped */
    CONSTRUCT_ORDERED_RMW,            /* an atomicrmw stronger than monotonic */
    CONSTRUCT_ATOMIC_LOAD_OF_INPUT,   /* of memory that nothing writes */
    CONSTRUCT_128_BIT_ATOMIC,         /* where the chip has them */
    CONSTRUCT_NONTEMPORAL_ACCESS,     /* of accesses that have a hint */
    CONSTRUCT_FREM,                   /* its weight among the float rows */
    CONSTRUCT_BITS_OF_NEGATED_NAN,    /* a use of the bits that fneg or fabs gives for a NaN */
    CONSTRUCT_WIDE_FLOAT_CONVERSION,  /* to or from an integer above 64 bits */
    CONSTRUCT_64_BIT_WAVE_REDUCTION,  /* llvm.amdgcn.wave.reduce */
    CONSTRUCT_BF16_EXTREME_WITH_NNAN, /* a minimum or maximum in a formula */
    CONSTRUCT_ROW_AT_TYPE,            /* Workaround.rows at Workaround.types; the rate is 0 */
    CONSTRUCT_COUNT
} Construct;

typedef enum WorkaroundTargets {
    ON_PTXAS = 1 << 0,
    ON_NVPTX = 1 << 1,
    ON_AMDGPU = 1 << 2,
    ON_X86 = 1 << 3,
    ON_NVVM = 1 << 4,
    ON_NVVM_AT_O0 = 1 << 5,
    ON_LLVM = ON_NVPTX | ON_AMDGPU | ON_X86,
} WorkaroundTargets;

enum { WORKAROUND_ROWS = 6, FULL_PERCENT = 100 };

typedef struct Workaround {
    Construct construct;
    WorkaroundTargets targets;
    uint32_t rate; /* in place of the full one; 0 leaves the construct out */
    /* Every earlier version has the bug. NULL while no version is known to be free of it. */
    const char *fixed_in;
    const char *entry;                 /* its file in crashes/, or NULL */
    const char *rows[WORKAROUND_ROWS]; /* of the IR table */
    uint32_t types;                    /* an IrTypeSet, which the rows' T or U may not be */
} Workaround;

extern const Workaround workarounds[];
extern const uint32_t workaround_count;

/* A bit for each index in the table. */
typedef uint64_t WorkaroundSet;

/* A compiler whose version is not known counts as the one that the tests pin. */
bool workaround_applies(const Workaround *workaround, const GeneratorOptions *options);
WorkaroundSet workarounds_for(const GeneratorOptions *options);

uint32_t workarounds_rate(WorkaroundSet set, Construct construct, uint32_t full_rate);
/* `t` and `u` are the row's overloaded types, each NULL if it has none. */
bool workarounds_exclude_row(WorkaroundSet set, const Opcode *row, const Type *t, const Type *u);

#endif
