/* libllvm_options.h: the command line of opt or llc. Most options belong to libLLVM, which parses
 * them itself. These are the ones that the programs define, and that LLVM-C can carry out. */
#ifndef LANESMITH_RUNNERS_COMPILERS_LIBLLVM_OPTIONS_H
#define LANESMITH_RUNNERS_COMPILERS_LIBLLVM_OPTIONS_H
#include "runners/compilers/library.h"

typedef struct LlvmOptions {
    const char *triple, *cpu, *features; /* empty if not given; the others are then NULL */
    const char *level, *file_type, *relocation_model, *code_model, *frame_pointer, *passes;
    const char *verify_each, *disable_verify, *text_output;
    const char *no_comments; /* LLVM-C never writes any into assembly */
    StringList rest;         /* the program's name, and the library's own options */
} LlvmOptions;

LlvmOptions libllvm_read_options(const LibraryCall *call, const char *program);
/* Hands the rest to the library, which ends the run if it does not know one. */
void libllvm_apply_options(const LibraryCall *call, const LlvmOptions *options);

#endif
