/* mutate.h: new kernels from old, by edits of the parsed program, in either language.
 * The reference checks each edit, so a mutant has one right answer on each of its own launches,
 * though unlike a generated kernel it may have UB on others. What the reference cannot check is
 * kept as in the parent: atomics, barriers and warp operations get the same operands along the same
 * paths. A round costs about one run of the reference on each launch. */
#ifndef LANESMITH_GENERATOR_MUTATION_MUTATE_H
#define LANESMITH_GENERATOR_MUTATION_MUTATE_H
#include "generator/generator.h"

typedef struct MutationOptions {
    /* Its seed fixes the mutant. Without a mate, new instructions come from the kernel that it
     * generates, so its language and architecture are the parent's. */
    GeneratorOptions generator;
    const Module *mate; /* for a crossover; else NULL */
    uint32_t rounds;    /* of a few edits, each round kept or dropped whole; 0 for the default */
} MutationOptions;

/* The mutant lives in `arena`. False if the parent has no single right answer, or no edit held. */
bool kernel_mutate(Arena *arena, const Kernel *parent, const MutationOptions *options,
                   Kernel *mutant);
/* Adds launches up to `count`, with the first one's buffers shuffled, where the reference finds one
 * right answer. A kernel whose threads cooperate gets none. */
void kernel_add_launches(Arena *arena, Kernel *kernel, uint32_t count, uint64_t seed);

#endif
