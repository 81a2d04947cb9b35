/* nvvm.h: NVIDIA's libNVVM, from LLVM IR to PTX. It is the optimiser and the back end of nvcc. */
#ifndef LANESMITH_RUNNERS_COMPILERS_NVVM_H
#define LANESMITH_RUNNERS_COMPILERS_NVVM_H
#include "runners/compilers/compiler.h"

/* Its version is that of the CUDA toolkit which it came with. */
extern const CompilerKind nvvm_kind;

/* Fails too if libNVVM would want the dialect of LLVM 7 for the target's chip. */
bool nvvm_find(Arena *arena, const Target *target, Compiler *nvvm, Error *err);
/* The folder of that toolkit, which holds its bin/. */
const char *nvvm_toolkit(Arena *arena, const Compiler *nvvm);
/* The arguments are options of nvvmCompileProgram. */
Stage nvvm_stage(Arena *arena, const Compiler *nvvm, const Target *target);

#endif
