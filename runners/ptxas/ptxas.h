/* ptxas.h: NVIDIA's assembler, from PTX to a cubin. */
#ifndef LANESMITH_RUNNERS_PTXAS_PTXAS_H
#define LANESMITH_RUNNERS_PTXAS_PTXAS_H
#include "runners/compiler/compiler.h"

extern const CompilerKind ptxas_kind;

Stage ptxas_stage(Arena *arena, const Compiler *ptxas, const Target *target);

#endif
