/* pipeline.h: a pipeline is the stages that compile a language for a target, such as opt and then
 * llc. A build is one run of it, and keeps what each stage wrote. */
#ifndef LANESMITH_RUNNERS_COMPILERS_PIPELINE_H
#define LANESMITH_RUNNERS_COMPILERS_PIPELINE_H
#include "runners/compilers/compiler.h"

enum { PIPELINE_MAX_STAGES = 3 };

/* The programs that a target needs. One that it does not need has no path. */
typedef struct Toolchain {
    Compiler frontend, opt, llc, nvvm, ptxas;
} Toolchain;

typedef struct Pipeline {
    Stage stages[PIPELINE_MAX_STAGES];
    uint32_t count;
} Pipeline;

typedef struct Build {
    BuildStatus status; /* BUILD_OK, BUILD_REJECTED, BUILD_CRASHED or BUILD_HUNG */
    const char *detail;
    uint32_t stage; /* the one to blame, unless BUILD_OK */
    Bytes messages; /* of the last stage that ran */
    Bytes outputs[PIPELINE_MAX_STAGES];
    StringList declined; /* functions that were not compiled the way the target asks */
} Build;

/* Adds what is still missing to compile `language` for the target.
 * IR for a ptxas target goes through the default LLVM first, and C++ through nvcc or clang. */
bool toolchain_complete(Arena *arena, const Target *target, const Language *language,
                        Toolchain *tools, Error *err);
/* The compiler that the target is named after: ptxas, llc or libNVVM. */
const CompilerKind *target_compiler_kind(const Target *target);
const Compiler *toolchain_main(const Toolchain *tools, const Target *target);
/* How to print a kernel so that these compilers read it. It points into `target`. */
PrintOptions toolchain_print_options(const Toolchain *tools, const Target *target);

/* `tools` must be complete for the target and the language. */
Pipeline pipeline_create(Arena *arena, const Toolchain *tools, const Target *target,
                         const Language *language);
/* Adds the flags that this module's text needs. A batch must need those of its first module. */
void pipeline_fit(Arena *arena, Pipeline *pipeline, const Module *module);
/* `cpu_seconds` limits each stage. */
bool pipeline_build(Arena *arena, const Pipeline *pipeline, Bytes source, double cpu_seconds,
                    Build *build, Error *err);

#endif
