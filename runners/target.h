/* target.h: a target is what gets tested: a compiler, a chip, a level and options.
 * Users write it as NAME:ARCH:LEVEL[:OPTION]...[@DIR], where NAME picks a row of the table in
 * target.c. docs/kernels.md has the grammar.
 * Parsing starts no process, except that the ARCH `native` asks a runner for its GPUs. */
#ifndef LANESMITH_RUNNERS_TARGET_H
#define LANESMITH_RUNNERS_TARGET_H
#include "core/program/language.h"
#include "runners/runner.h"

/* The compiler under test: ptxas, opt and llc, or libNVVM. */
typedef enum TargetCompiler { TESTS_PTXAS, TESTS_LLVM, TESTS_NVVM } TargetCompiler;

/* A row of the target table. */
typedef struct TargetKind {
    const char *name; /* "ptxas", "amdgpu", "x86", "nvptx" or "nvvm" */
    TargetCompiler compiler;
    const Language *language;
    ArchFamily family;
    const char *default_arch;
    unsigned default_level;
    const char *levels;     /* the digits of those that its compiler has */
    const char *triple;     /* NULL unless LLVM compiles it */
    const Runner *hardware; /* both are NULL where the PTX reference runs the output */
    const Runner *emulator;
    bool has_frontend;    /* nvcc or clang compiles C++ for it */
    uint32_t oldest_arch; /* the least Arch.number that it takes over from a file */
} TargetKind;

typedef struct Target {
    const TargetKind *kind;
    Arch arch;
    bool arch_given; /* otherwise a file or a GPU may choose it */
    unsigned level;
    bool noopt, gisel;
    bool as_cxx;          /* kernels are IR, which is printed as CUDA or HIP for a front end */
    bool shipped;         /* nothing is compiled: the machine code comes with the kernel */
    bool level_given;     /* or noopt, gisel or shipped; otherwise a file may choose them all */
    StringList options;   /* those that start with a dash, for the compiler */
    const char *location; /* the folder or program after the @, or NULL */
    /* Without an @, the installed compiler that lanesmith chose; NULL for the first that is found.
     * It is no part of the target's name. */
    const char *installed;
} Target;

typedef LIST(Target) TargetList;

extern const TargetKind target_kinds[];
extern const size_t target_kind_count;

static inline bool target_uses_llvm(const Target *target) {
    return target->kind->compiler == TESTS_LLVM;
}

static inline bool target_uses_nvvm(const Target *target) {
    return target->kind->compiler == TESTS_NVVM;
}

bool target_has_level(const TargetKind *kind, unsigned level);

/* Where its compiler is; NULL for the usual places. */
static inline const char *target_location(const Target *target) {
    return target->location ? target->location : target->installed;
}

/* The language in which its kernels are generated and stored. */
const Language *target_language(const Target *target);
/* The language in which its first compiler gets a kernel that is in `language`. */
const Language *target_input_language(const Target *target, const Language *language);
/* Sets `as_cxx`, or says why the target has no front end. */
bool target_use_cxx(Target *target, Error *err);

bool target_parse(Arena *arena, const char *text, Target *target, Error *err);
/* The target's defaults, for that architecture if it is not NULL. */
Target target_default(const TargetKind *kind, const Arch *arch);
/* The kind that a file of this language and family is for. There must be one. */
const TargetKind *target_kind_for(const Language *language, ArchFamily family);
/* Unless an architecture was given, takes that of the first GPU, if there is one. */
void target_prefer_gpu(Target *target);
/* With every field spelled out, so that target_parse gives it back. */
const char *target_name(Arena *arena, const Target *target);
/* The same without the @DIR. */
const char *target_portable_name(Arena *arena, const Target *target);
/* The same without compiler options too: what a kernel's comment may hold. */
const char *target_comment_name(Arena *arena, const Target *target);

#endif
