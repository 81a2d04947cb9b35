/* clang.h: LLVM's front end, from CUDA or HIP to IR. It runs no pass, so that the whole of the
 * optimiser is left to opt. */
#ifndef LANESMITH_RUNNERS_COMPILERS_CLANG_H
#define LANESMITH_RUNNERS_COMPILERS_CLANG_H
#include "runners/compilers/compiler.h"

extern const CompilerKind clang_kind;

/* The clang for `llc`: its own, or else one that is no newer, or else any. */
bool clang_find(Arena *arena, const Compiler *llc, Compiler *clang, Error *err);
/* The first installed whose major version is at most `most`, and is not `except`. */
bool clang_find_installed(Arena *arena, uint32_t most, uint32_t except, Compiler *clang);
/* Appends what makes clang read the headers and libdevice of that CUDA installation. */
void clang_use_toolkit(Arena *arena, const char *toolkit, StringList *arguments);

/* For HIP, its prelude (device_library.hip) stands in for ROCm's device library. */
Stage clang_stage(Arena *arena, const Compiler *clang, const Target *target);
/* The same stage for HIP, but with that library. */
Stage clang_stage_with_device_library(Arena *arena, const Stage *stage, const Arch *arch);
bool clang_lacks_device_library(const StageResult *result);
bool clang_lacks_hip_headers(const StageResult *result);

#endif
