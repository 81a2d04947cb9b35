/* code_features.h: what stands in for coverage when the compiler is not instrumented.
 * A feature is a form of machine instruction (an opcode with its modifiers, or with the kind of one
 * operand), or a pair of opcodes of which one reads what the other wrote. Each is hashed to a
 * number. */
#ifndef LANESMITH_CAMPAIGN_STEER_CODE_FEATURES_H
#define LANESMITH_CAMPAIGN_STEER_CODE_FEATURES_H
#include "runners/machine/listing/assembly.h"

enum { CODE_FEATURES = 1 << 18 };

/* Each once, in ascending order. A read is paired with the last write above it in the listing. */
IndexList code_features(Arena *arena, const AssemblyLines *lines);

#endif
