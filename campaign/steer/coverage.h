/* coverage.h: what stands in for coverage when the compiler is not instrumented: the variety of
 * the machine code that it emits. There is a counter for each opcode with its modifiers, for each
 * opcode with the kind of one operand, and for each pair of opcodes of which one reads what the
 * other wrote. Counters are numbered by a hash. */
#ifndef LANESMITH_CAMPAIGN_STEER_COVERAGE_H
#define LANESMITH_CAMPAIGN_STEER_COVERAGE_H
#include "runners/machine/listing/assembly.h"

enum { COVERAGE_COUNTERS = 1 << 18 };

/* The counters that the code sets, each once, in ascending order.
 * A read is paired with the last write above it in the listing. */
IndexList coverage_of_code(Arena *arena, const AssemblyLines *lines);

#endif
