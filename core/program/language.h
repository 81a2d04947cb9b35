/* language.h: what shared code needs from PTX or IR. Each language defines one. */
#ifndef LANESMITH_PROGRAM_LANGUAGE_H
#define LANESMITH_PROGRAM_LANGUAGE_H
#include "core/base/text.h"
#include "core/program/program.h"

typedef struct Source {
    const char *path; /* for messages */
    Bytes text;       /* followed by a NUL */
    const Arch *arch; /* for text that names none; may be NULL */
} Source;

typedef struct PrintOptions {
    const Arch *arch;        /* NULL for the module's own */
    uint32_t compiler_major; /* the LLVM that will read IR; 0 for the newest */
    uint32_t newest_ptx;     /* the latest .version that ptxas reads, as 90; 0 for any */
    bool for_nvvm;           /* IR as libNVVM needs it */
} PrintOptions;

typedef struct Editor Editor;

struct Language {
    const char *name;      /* "PTX" */
    const char *extension; /* ".ptx" */
    const char *comment;   /* "//" */
    /* NULL on bad input, with file, line and cause in `err`. */
    Module *(*read)(Arena *arena, const Source *source, Error *err);
    void (*print)(const Module *module, const PrintOptions *options, Text *out);
    /* One text that holds them all. Each name that module N defines gets the
     * prefix BATCH_PREFIX, so that the kernels do not clash. */
    void (*print_batch)(const Module *const *modules, uint32_t count, const PrintOptions *options,
                        Text *out);
    void (*print_instr)(const Module *module, const Function *function, const Instr *instr,
                        Text *out);
    Effects (*effects)(const Instr *instr);
    const Editor *editor;
};

/* Whether any instruction has one of these effects. */
bool function_has_effect(const Module *module, const Function *function, Effects effects);
bool module_has_effect(const Module *module, Effects effects);

#define BATCH_PREFIX "k%u_"

#endif
