/* tool_call.h: runs a compiler or a linker on one input, through files in a temporary folder. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_TOOL_CALL_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_TOOL_CALL_H
#include "core/base/error.h"
#include "core/base/text.h"

typedef struct ToolCall {
    const char *tool;
    const char *folder;         /* as for tool_find */
    const char *const *options; /* NULL-terminated; `INPUT -o OUTPUT` follow */
    const char *purpose;        /* for errors: "link the code object" */
    const char *path;           /* of the tool, or NULL to look for it */
} ToolCall;

bool tool_call_run(Arena *arena, const ToolCall *call, Bytes input, Bytes *output, Error *err);

#endif
