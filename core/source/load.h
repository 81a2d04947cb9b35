/* load.h: a kernel file in either language, with its `lanesmith:` comment. */
#ifndef LANESMITH_SOURCE_LOAD_H
#define LANESMITH_SOURCE_LOAD_H
#include "core/program/kernel.h"
#include "core/program/launch_flags.h"

enum { SOURCE_MAX_BYTES = 64 << 20 };

typedef struct KernelFile {
    const char *path;
    Kernel kernel;     /* with the comment's launch, if that gives a whole one */
    LaunchFlags flags; /* what the comment says */
} KernelFile;

/* "-" is standard input. The contents decide the language, not the name. */
bool kernel_file_load(Arena *arena, const char *path, KernelFile *file, Error *err);
/* The same for bytes already read, which are followed by a NUL. */
bool kernel_file_parse(Arena *arena, const char *path, Bytes raw, KernelFile *file, Error *err);
/* Only reads the bytes. */
bool kernel_file_read(Arena *arena, const char *path, Bytes *raw, Error *err);
/* Whether they are CUDA or HIP, which needs a front end first. If so, `text` is them decoded. */
bool kernel_file_is_cpp(Arena *arena, const char *path, Bytes raw, Bytes *text);
/* Reads only the `lanesmith:` comment; it is an error if there is none. */
bool kernel_file_load_flags(Arena *arena, const char *path, LaunchFlags *flags, Error *err);

#endif
