/* generator.h: random kernels whose every result is exact, or has bounds.
 * A kernel is free of UB and of unspecified outputs by construction, for any
 * contents of its input buffers. The same options give the same kernel. */
#ifndef LANESMITH_GENERATOR_GENERATOR_H
#define LANESMITH_GENERATOR_GENERATOR_H
#include "core/program/kernel.h"

/* A bit for each feature; features.h names them. */
typedef uint64_t FeatureSet;

/* Which instructions a kernel's steps may have. A step is one instruction or idiom, with what
 * prepares its operands. Zeroed, the filter lets all through. */
typedef struct StepFilter {
    StringList refused, wanted; /* names, as in focus.h */
    FeatureSet restricted;      /* a step of these needs a wanted instruction */
    StringList barred;          /* operations, as in a pattern's nodes */
} StepFilter;

typedef struct GeneratorOptions {
    const Language *language;
    Arch arch;
    uint64_t seed;
    uint32_t instructions;         /* roughly; 0 to vary it, around 200 */
    uint32_t launches;             /* how many inputs to try it on; 0 for the default */
    uint32_t compiler_major;       /* the LLVM that will read IR; 0 for the newest */
    uint32_t newest_ptx;           /* the latest .version that ptxas reads, as 90; 0 for any */
    const char *compiler_version;  /* of ptxas or llc, for known_bugs.h; NULL to go by the major */
    FeatureSet disabled, required; /* in no kernel's mix; in every one */
    StepFilter filter;
    bool for_source;     /* only IR that cxx.h can print */
    bool for_nvvm;       /* only IR that nvvm_ir.h supports */
    bool is_unoptimised; /* the level is O0; for known_bugs.h */
} GeneratorOptions;

typedef struct Judge Judge;
typedef struct Target Target;

/* The defaults for a target whose compiler is not known. */
GeneratorOptions generator_options_for_target(const Target *target);
/* The defaults for that judge's target, and for the version of its compiler. */
GeneratorOptions generator_options_for(const Judge *judge);

/* Those that the language, the chip and the compiler have. */
FeatureSet generator_features(const GeneratorOptions *options);

/* The kernel lives in `arena`. `used` may be NULL. */
Kernel generate_kernel(Arena *arena, const GeneratorOptions *options, FeatureSet *used);

#endif
