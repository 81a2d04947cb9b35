/* nvcc.h: NVIDIA's front end and optimiser, from CUDA to PTX. */
#ifndef LANESMITH_RUNNERS_COMPILERS_NVCC_H
#define LANESMITH_RUNNERS_COMPILERS_NVCC_H
#include "runners/compilers/compiler.h"

extern const CompilerKind nvcc_kind;

Stage nvcc_stage(Arena *arena, const Compiler *nvcc, const Target *target);

#endif
