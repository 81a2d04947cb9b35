/* focus.h: narrow the generator to some features and instructions, by name.
 * An instruction's name is its opcode, or the start of that up to a dot or a space: "prmt", "icmp",
 * "llvm.amdgcn.cvt". The code that indexes buffers and folds values is not affected. */
#ifndef LANESMITH_GENERATOR_FOCUS_H
#define LANESMITH_GENERATOR_FOCUS_H
#include "generator/generator.h"

typedef struct Focus {
    StringList disable, only;
} Focus;

bool opcode_has_name(const Opcode *opcode, const char *name);
/* Whether it names a feature, or an instruction that can be chosen for that language and chip. */
bool focus_knows(const GeneratorOptions *options, const char *name);
/* Sets the options' features and instructions. Names that mean nothing there are passed over; false
 * if that leaves nothing of `only`. */
bool focus_apply(Arena *arena, const Focus *focus, GeneratorOptions *options);

#endif
