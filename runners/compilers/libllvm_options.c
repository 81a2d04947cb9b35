#include "runners/compilers/libllvm_options.h"

#include <string.h>

static bool take_option(Arena *arena, LlvmOptions *options, const char *argument) {
    const struct {
        const char *prefix;
        const char **value;
    } known[] = {
        {"mtriple=", &options->triple},
        {"mcpu=", &options->cpu},
        {"mattr=", &options->features},
        {"O", &options->level},
        {"filetype=", &options->file_type},
        {"relocation-model=", &options->relocation_model},
        {"code-model=", &options->code_model},
        {"frame-pointer=", &options->frame_pointer},
        {"passes=", &options->passes},
        {"verify-each", &options->verify_each},
        {"disable-verify", &options->disable_verify},
        {"asm-verbose=0", &options->no_comments},
        {"S", &options->text_output},
    };
    const char *name = argument + strspn(argument, "-");
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        bool has_value =
            string_ends_with(known[i].prefix, "=") || known[i].value == &options->level;
        if (!(has_value ? string_starts_with : string_equal)(name, known[i].prefix))
            continue;
        const char *value = name + strlen(known[i].prefix);
        if (known[i].value == &options->features && *options->features)
            value = arena_printf(arena, "%s,%s", options->features, value);
        *known[i].value = value;
        return true;
    }
    return false;
}

LlvmOptions libllvm_read_options(const LibraryCall *call, const char *program) {
    LlvmOptions options = {.triple = "", .cpu = "", .features = ""};
    LIST_PUSH(call->arena, &options.rest, program);
    for (const char *const *argument = call->arguments; *argument; argument++) {
        if (string_equal(*argument, "-o") && argument[1])
            argument++;
        else if (!take_option(call->arena, &options, *argument))
            LIST_PUSH(call->arena, &options.rest, *argument);
    }
    return options;
}

/* LLVMParseCommandLineOptions ignores an option that it does not know, and then other code would be
 * judged than was asked for. cl::ParseCommandLineOptions says so and exits, as in the programs.
 * LLVM 22 gave it another parameter; all after the first two are zero here. */
void libllvm_apply_options(const LibraryCall *call, const LlvmOptions *options) {
    static const char *const names[] = {
        "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_"
        "3vfs10FileSystemES2_b",
        "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamES2_b",
    };
    bool (*parse)(int, const char *const *, const char *, size_t, void *, void *, void *, bool) =
        NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !parse; i++)
        library_bind(call, &(LibrarySymbol){names[i], (void *)&parse}, 1);
    if (!parse)
        library_refuse("it does not export cl::ParseCommandLineOptions");
    parse((int)options->rest.count, options->rest.items, NULL, 0, NULL, NULL, NULL, false);
}
