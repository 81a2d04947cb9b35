/* ptxas.h: NVIDIA's assembler, from PTX to a cubin. */
#ifndef LANESMITH_RUNNERS_COMPILERS_PTXAS_H
#define LANESMITH_RUNNERS_COMPILERS_PTXAS_H
#include "runners/compilers/compiler.h"

extern const CompilerKind ptxas_kind;

/* The latest .version that it reads, as 90 for 9.0; 0 if that is not known. */
uint32_t ptxas_newest_version(const Compiler *ptxas);
/* The .version to give the PTX of `writer`, if that is an nvcc newer than this ptxas; else NULL. */
const char *ptxas_lowered_version(Arena *arena, const Compiler *ptxas, const Compiler *writer);
Stage ptxas_stage(Arena *arena, const Compiler *ptxas, const Target *target);

#endif
