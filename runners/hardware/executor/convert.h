/* convert.h: runs a tool that turns one file into another. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_CONVERT_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_CONVERT_H
#include "core/base/error.h"
#include "core/base/text.h"

typedef struct Conversion {
    const char *tool;
    const char *folder;         /* as for tool_find */
    const char *const *options; /* NULL-terminated; `INPUT -o OUTPUT` follow */
    const char *purpose;        /* for errors: "link the code object" */
    const char *path;           /* of the tool, or NULL to look for it */
} Conversion;

bool convert(Arena *arena, const Conversion *conversion, Bytes input, Bytes *output, Error *err);

#endif
