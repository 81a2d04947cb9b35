/* frontend.h: a user's CUDA or HIP through a front end: nvcc to PTX, or clang to LLVM IR.
 * Only device code is compiled, and nothing of the host's is run. No text from the file, and not
 * even its path, reaches nvcc's command line, which it hands to a shell. A front end takes up to
 * seconds, so a source keeps each output, and no command runs twice. */
#ifndef LANESMITH_RUNNERS_COMPILERS_FRONTEND_FRONTEND_H
#define LANESMITH_RUNNERS_COMPILERS_FRONTEND_FRONTEND_H
#include "core/program/kernel.h"
#include "runners/compilers/compiler.h"

typedef struct FrontendOutput {
    Stage stage; /* with the request's options */
    Arch arch;
    BuildStatus status; /* BUILD_OK, BUILD_REJECTED, BUILD_CRASHED or BUILD_HUNG */
    /* Why there is no module. For a rejection it has the compiler's messages, unless they could
     * quote a file from outside. */
    const char *problem;
    Bytes text;
    Module *module;         /* read from `text`; or NULL */
    const char *command;    /* as a user would type it */
    const char *request;    /* the same as it was asked for, by which the source knows it again */
    const char *name;       /* of the source, in the output's line table */
    const char *outside;    /* an included file that is not allowed (includes.h); or NULL */
    StringList own_headers; /* as in Includes */
    uint64_t source_hash;   /* of the source and its own headers; `text` may vary from run to run */
} FrontendOutput;

struct CxxSource {
    Arena *arena;     /* for the outputs */
    const char *path; /* for messages, and for the headers beside it */
    Bytes text;
    StringList options;             /* from the user's command line */
    LIST(FrontendOutput *) outputs; /* in the order of their making */
};

typedef struct FrontendRequest {
    const Compiler *compiler;
    const Target *target; /* gives the architecture, and for nvcc `noopt` */
    StringList options;   /* the source's, or what stands for them with this compiler */
    double cpu_seconds;   /* 0 for the default */
} FrontendRequest;

/* The family that the source seems to be written for. */
ArchFamily frontend_family(const char *path, Bytes text);
/* The target's own. */
bool frontend_find(Arena *arena, const Target *target, Compiler *compiler, Error *err);
CxxSource *cxx_source_create(Arena *arena, const char *path, Bytes text, StringList options);
/* NULL only if the machine or its setup is at fault. */
const FrontendOutput *frontend_compile(CxxSource *source, const FrontendRequest *request,
                                       Error *err);
/* Whether the front end crashed or hung, which is its own fault and not the source's. */
static inline bool frontend_broke(const FrontendOutput *output) {
    return output->status == BUILD_CRASHED || output->status == BUILD_HUNG;
}
/* Fails, saying how to allow it, if the output may hold a file from outside the source's folder. */
bool frontend_check_includes(const FrontendOutput *output, Error *err);
/* Turns each "line N" of the output in `message` into the source's "NAME:LINE", where known. */
const char *frontend_translate_lines(Arena *arena, const FrontendOutput *output,
                                     const char *message);
/* For each line of clang's output, by its number: the scalar type that it accesses, or NULL. */
StringList frontend_access_types(Arena *arena, const FrontendOutput *output);

#endif
