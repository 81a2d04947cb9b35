/* frontend.h: CUDA C++ to PTX through nvcc, and HIP to LLVM IR through clang.
 * Only device code is compiled, and nothing of the host's is run. No text from the file, and not
 * even its path, reaches a command line: nvcc hands those to a shell. */
#ifndef LANESMITH_RUNNERS_COMPILERS_FRONTEND_FRONTEND_H
#define LANESMITH_RUNNERS_COMPILERS_FRONTEND_FRONTEND_H
#include "runners/target.h"

typedef struct FrontendRequest {
    const char *path; /* for messages, and for the headers beside it */
    Bytes text;
    const Target *target; /* picks the front end, the architecture and where to look first */
    StringList options;   /* from the user's command line */
} FrontendRequest;

typedef struct FrontendOutput {
    Bytes text;
    const char *command;  /* as a user would type it */
    const char *name;     /* of the source, in the output's line table */
    const char *outside;  /* an included file that is not allowed (includes.h); or NULL */
    uint64_t source_hash; /* of the source and its own headers; `text` may vary from run to run */
} FrontendOutput;

/* The family that the source seems to be written for. */
ArchFamily frontend_family(const char *path, Bytes text);
/* The error has the compiler's messages, unless they could quote a file from outside. */
bool frontend_compile(Arena *arena, const FrontendRequest *request, FrontendOutput *output,
                      Error *err);
/* Fails, saying how to allow it, if the output may hold a file from outside the source's folder. */
bool frontend_check_includes(const FrontendOutput *output, Error *err);
/* Turns each "line N" of the output in `message` into the source's "NAME:LINE", where known. */
const char *frontend_translate_lines(Arena *arena, const FrontendOutput *output,
                                     const char *message);

#endif
