/* Any `lanesmith:` comment is refused with a message, or gives a launch that can be packed and
 * that survives printing and reading. */
#include <string.h>

#include "core/program/launch_flags.h"
#include "runners/target.h"
#include "tests/fuzz/target.h"

/* Larger buffers are read, but printing them would only slow the search. */
enum { MOST_PRINTED_BYTES = 4096 };

static const char *print(Arena *arena, const Launch *launch) {
    Text text = {0};
    launch_print(launch, &text);
    return text_finish(&text, arena).data;
}

static void use_launch(Arena *arena, const Launch *launch) {
    static const uint64_t addresses[LAUNCH_MAX_ARGS];
    size_t bytes = 0;
    for (uint32_t i = 0; i < launch->args.count; i++) {
        const Arg *arg = &launch->args.items[i];
        launch_pack_arg(launch, i, addresses, arena_alloc(arena, 1, arg_size(arg)));
        bytes += arg_buffer_bytes(arg);
    }
    if (bytes > MOST_PRINTED_BYTES)
        return;
    Launch again;
    Error err = {""};
    const char *line = print(arena, launch);
    fuzz_require(launch_parse(arena, line, &again, &err), "what is printed can be read",
                 err.message);
    fuzz_require(string_equal(print(arena, &again), line), "it then prints the same", line);
    for (uint32_t i = 0; i < launch->args.count; i++) {
        size_t size = arg_buffer_bytes(&launch->args.items[i]);
        fuzz_require(!size || !memcmp(launch->args.items[i].bytes, again.args.items[i].bytes, size),
                     "its buffers hold the same", line);
    }
}

static void use_target(Arena *arena, const char *name) {
    Target target;
    Error err;
    /* That word would start a GPU's driver. */
    if (!strstr(name, "native") && target_parse(arena, name, &target, &err))
        fuzz_require(!target.location && !target.options.count,
                     "a comment names no folder and no compiler option", name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    LaunchFlags flags = {0};
    Launch launch;
    Error err = {""};
    Bytes text = bytes_of_string(fuzz_text(&arena, data, size).data);
    if (launch_flags_from_comment(&arena, "input", text, &flags, &err) &&
        launch_from_flags(&flags, &launch, &err)) {
        use_launch(&arena, &launch);
        if (flags.target)
            use_target(&arena, flags.target);
    } else {
        fuzz_require(*err.message, "a refusal has a message", text.data);
    }
    arena_free(&arena);
    return 0;
}
