#include "runners/hardware/executor/tool_call.h"

#include <string.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/tool.h"

enum { CPU_SECONDS = 60, MAX_OUTPUT_BYTES = 1 << 29 };

static bool run_in(Arena *arena, const char *scratch, const ToolCall *call, Bytes input,
                   Bytes *output, Error *err) {
    const char *tool = call->path ? call->path : tool_find(arena, call->tool, call->folder, err);
    if (!tool)
        return false;
    const char *input_path = path_join(arena, scratch, "input");
    const char *output_path = path_join(arena, scratch, "output");
    StringList argv = {0};
    LIST_PUSH(arena, &argv, tool);
    for (const char *const *option = call->options; *option; option++)
        LIST_PUSH(arena, &argv, *option);
    LIST_PUSH(arena, &argv, input_path);
    LIST_PUSH(arena, &argv, "-o");
    LIST_PUSH(arena, &argv, output_path);
    LIST_PUSH(arena, &argv, NULL);
    ProcessResult result;
    if (!file_write(input_path, input, err) ||
        !process_run(arena, &(ProcessSpec){argv.items, .cpu_seconds = CPU_SECONDS}, &result, err))
        return false;
    if (!process_succeeded(&result))
        return FAIL(err, "%s could not %s (%s): %.*s", tool, call->purpose,
                    process_describe_end(arena, &result), (int)strcspn(result.errors.data, "\n"),
                    result.errors.data);
    return file_read(arena, output_path, MAX_OUTPUT_BYTES, output, err);
}

bool tool_call_run(Arena *arena, const ToolCall *call, Bytes input, Bytes *output, Error *err) {
    const char *scratch = folder_create_temporary(arena, err);
    if (!scratch)
        return false;
    bool ok = run_in(arena, scratch, call, input, output, err);
    Error ignored;
    folder_remove(scratch, &ignored);
    return ok;
}
