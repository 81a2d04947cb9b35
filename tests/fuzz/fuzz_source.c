/* Any file is refused with a message, or splits into parts whose comments and RUN lines can be
 * read. */
#include "core/kernel_file/load.h"
#include "core/kernel_file/parts.h"
#include "core/kernel_file/run_lines.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const paths[] = {"input.md", "input.ll", "input.cu", "-"};
    Arena arena = {0};
    Bytes raw = fuzz_text(&arena, data, size);
    const char *path = paths[size % COUNT_OF(paths)];
    SourcePartList parts = {0};
    Error err = {""};
    source_holds_kernel(path, raw);
    if (source_split(&arena, path, raw, &parts, &err))
        fuzz_require(parts.count, "a file that is accepted has a part", raw.data);
    else
        fuzz_require(*err.message, "a refusal has a message", raw.data);
    LIST_EACH(part, &parts) {
        RunLines lines = run_lines_read(&arena, source_part_comments(part).data);
        LIST_EACH(line, &lines.lines) {
            fuzz_require(line->level <= 3, "a RUN line gives a level from 0 to 3", raw.data);
        }
    }
    arena_free(&arena);
    return 0;
}
