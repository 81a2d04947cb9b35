/* nvcc.h: NVIDIA's front end and optimiser, from CUDA to PTX. */
#ifndef LANESMITH_RUNNERS_COMPILERS_NVCC_H
#define LANESMITH_RUNNERS_COMPILERS_NVCC_H
#include "runners/compilers/compiler.h"

extern const CompilerKind nvcc_kind;

/* The one in `folder`, which may be NULL, or else the first installed. One that lacks cicc, its
 * compiler proper, is passed over. */
bool nvcc_find(Arena *arena, const char *folder, Compiler *nvcc, Error *err);
/* The installation that the program at `path` belongs to. */
const char *nvcc_toolkit(Arena *arena, const char *path);
Stage nvcc_stage(Arena *arena, const Compiler *nvcc, const Target *target);

#endif
