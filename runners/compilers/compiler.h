/* compiler.h: a compiler is a program that turns standard input into standard output, so any
 * build can be tested and no temporary file is left behind. A stage is one such program with its
 * arguments. A CompilerKind, as in llvm.c and ptxas.c, says how to find one and read its errors. */
#ifndef LANESMITH_RUNNERS_COMPILERS_COMPILER_H
#define LANESMITH_RUNNERS_COMPILERS_COMPILER_H
#include "runners/compilers/library.h"
#include "runners/target.h"

typedef enum BuildStatus {
    BUILD_OK,
    BUILD_REJECTED, /* in an orderly way */
    BUILD_CRASHED,
    BUILD_HUNG,
    BUILD_OUT_OF_MEMORY,
    BUILD_BAD_INPUT, /* a rejection, unless the stage before wrote that input */
    BUILD_BAD_SETUP, /* the target or the machine is wrong, whatever the kernel */
} BuildStatus;

/* What to quote of the messages, so that the detail tells one crash from another. */
typedef enum Quote {
    QUOTE_LINE,
    QUOTE_WITH_FIRST_LINE, /* where a verifier's complaint comes before the fatal error */
    QUOTE_INNERMOST_FRAME, /* of a stack dump, without the function's name */
} Quote;

/* What a line of a compiler's messages means. */
typedef struct DiagnosticRule {
    const char *text;
    BuildStatus status;
    Quote quote;
    bool shows_input; /* the messages then hold the input's words, which say nothing of the machine
                       */
} DiagnosticRule;

typedef struct CompilerKind {
    const char *name;
    const char *version_marker;             /* what precedes the number in --version */
    uint32_t least_major;                   /* older copies are used only when named with @DIR */
    const DiagnosticRule *diagnostic_rules; /* the first that matches wins; a NULL text ends them */
    /* Precedes the name of a function that it gave up on while compiling the rest. */
    const char *decline_marker;
    /* Refuses what would only exhaust its memory, which would be no bug of its own. May be NULL. */
    bool (*check_input)(Bytes input, Error *err);
    bool writes_temporary_files;  /* which it leaves behind when it is killed */
    const LibraryDriver *library; /* if a shared library can stand for the program */
} CompilerKind;

typedef struct Compiler {
    const CompilerKind *kind;
    const char *path;    /* of a program, or of a shared library */
    const char *version; /* "13.0.88", or "unknown" */
    uint32_t major;      /* 0 if unknown */
} Compiler;

static inline bool compiler_is_library(const Compiler *compiler) {
    return library_has_name(compiler->kind->library, compiler->path);
}

/* As process_run, for a program or a library at argv[0]. */
bool compiler_run(Arena *arena, const CompilerKind *kind, const ProcessSpec *spec,
                  ProcessResult *result, Error *err);
/* The path of every installed copy: the programs as tool_candidates has them, then the libraries
 * of the installations that lack the program. */
StringList compiler_candidates(Arena *arena, const CompilerKind *kind);
/* `location` is a folder, a program, a library or NULL. */
bool compiler_find(Arena *arena, const CompilerKind *kind, const char *location, Compiler *compiler,
                   Error *err);
/* Asks the program or library at `path` for its version. */
bool compiler_identify(Arena *arena, const CompilerKind *kind, const char *path, Compiler *compiler,
                       Error *err);

/* One step of a build. */
typedef struct Stage {
    Compiler compiler;
    StringList arguments;            /* what decides the output: as a report would show them */
    const char *const *io_arguments; /* the rest, which names the input and output */
    const Language *output;          /* NULL for machine code */
    const char *prelude;             /* text that goes before the input, or NULL */
} Stage;

/* A copy with one more argument. */
Stage stage_with(Arena *arena, const Stage *stage, const char *argument);

typedef struct StageResult {
    BuildStatus status;
    const char *detail; /* one line, unless BUILD_OK */
    Bytes output, messages;
    const char *end; /* as process_describe_end has it */
} StageResult;

/* A compiler that is killed from outside is tried again; if that keeps happening, it is an Error.
 * So is a bad setup, so the status is never BUILD_BAD_SETUP or BUILD_OUT_OF_MEMORY. */
bool stage_run(Arena *arena, const Stage *stage, Bytes input, double cpu_seconds,
               StageResult *result, Error *err);

#endif
