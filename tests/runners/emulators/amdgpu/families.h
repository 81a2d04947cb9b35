/* families.h: snippets for the opcodes that the table makes in loops.
 * Each model reads what an opcode does from its mnemonic, by the rules of AMD's CDNA manuals, and
 * takes nothing else from the table. It returns false for a mnemonic of another family. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_FAMILIES_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_FAMILIES_H
#include "tests/runners/emulators/amdgpu/snippets.h"

/* A snippet in the making. Both files start with the same random bits. */
typedef struct FamilyCase {
    const char *processor, *mnemonic;
    VectorFile before, after;
    Text instructions;
    const char *expected; /* of scalar registers; starts empty */
} FamilyCase;

typedef bool FamilyModel(FamilyCase *c);

FamilyModel model_compare, model_small_float, model_matrix, model_load_store, model_atomic;

#endif
