/* clang.h: LLVM's front end, from CUDA or HIP to IR. It runs no pass, so that the whole of the
 * optimiser is left to opt. */
#ifndef LANESMITH_RUNNERS_COMPILERS_CLANG_H
#define LANESMITH_RUNNERS_COMPILERS_CLANG_H
#include "runners/compilers/compiler.h"

extern const CompilerKind clang_kind;

/* What goes before a HIP source: see device_library.hip. */
const char *clang_hip_prelude(Arena *arena, const Arch *arch, bool has_device_library);
Stage clang_stage(Arena *arena, const Compiler *clang, const Target *target);

#endif
