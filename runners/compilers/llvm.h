/* llvm.h: opt and llc, from any build of LLVM. */
#ifndef LANESMITH_RUNNERS_COMPILERS_LLVM_H
#define LANESMITH_RUNNERS_COMPILERS_LLVM_H
#include "runners/compilers/compiler.h"

extern const CompilerKind opt_kind, llc_kind;

static inline bool stage_is_llvm(const Stage *stage) {
    return stage->compiler.kind == &opt_kind || stage->compiler.kind == &llc_kind;
}

/* Both from one build. `location` is a folder, either program, a libLLVM or NULL. */
bool llvm_find(Arena *arena, const char *location, bool needs_opt, Compiler *opt, Compiler *llc,
               Error *err);

Stage opt_stage(Arena *arena, const Compiler *opt, const Target *target);
/* Adds what opt and llc must be told of a module. Other stages stay as they are. */
void llvm_stage_fit(Arena *arena, Stage *stage, const Module *module);
Stage llc_stage(Arena *arena, const Compiler *llc, const Target *target);

#endif
