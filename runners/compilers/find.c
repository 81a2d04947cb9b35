/* compiler_find and compiler_identify: where a compiler is, and which version. */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/install_hint.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "runners/compilers/compiler.h"

enum { VERSION_SECONDS = 60, VERSION_LENGTH = 40 };

bool compiler_identify(Arena *arena, const CompilerKind *kind, const char *path, Compiler *compiler,
                       Error *err) {
    ProcessSpec spec = {.argv = (const char *const[]){path, "--version", NULL},
                        .wall_seconds = VERSION_SECONDS};
    ProcessResult result;
    if (!process_run(arena, &spec, &result, err))
        return false;
    *compiler = (Compiler){kind, path, "unknown", 0};
    const char *marker = strstr(result.output.data, kind->version_marker);
    const char *number = marker ? marker + strlen(kind->version_marker) : "";
    size_t length = strspn(number, "0123456789.abcdefghijklmnopqrstuvwxyz-");
    if (length) {
        compiler->version = arena_substring(arena, number, MIN_OF(length, VERSION_LENGTH));
        compiler->major = (uint32_t)strtoul(number, NULL, 10);
    }
    return true;
}

static bool find_at(Arena *arena, const CompilerKind *kind, const char *location,
                    Compiler *compiler, Error *err) {
    if (file_is_program(location))
        return compiler_identify(arena, kind,
                                 strchr(location, '/') ? location : path_join(arena, ".", location),
                                 compiler, err);
    const char *folders[] = {location, path_join(arena, location, "bin")};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = path_join(arena, folders[i], kind->name);
        if (file_is_program(path))
            return compiler_identify(arena, kind, path, compiler, err);
    }
    return FAIL(err,
                "%s was not found in %s; without the @ it is looked for in the usual places (to "
                "get it, %s)",
                kind->name, location, install_hint(arena, kind->name));
}

bool compiler_find(Arena *arena, const CompilerKind *kind, const char *location, Compiler *compiler,
                   Error *err) {
    if (location)
        return find_at(arena, kind, location, compiler, err);
    StringList candidates = tool_candidates(arena, kind->name);
    LIST_EACH(path, &candidates) {
        if (!compiler_identify(arena, kind, *path, compiler, err))
            return false;
        if (!compiler->major || compiler->major >= kind->least_major)
            return true;
    }
    if (candidates.count)
        return FAIL(err, "%s is older than version %u: %s", candidates.items[0], kind->least_major,
                    install_hint(arena, kind->name));
    return FAIL(err, "%s was not found: %s", kind->name, install_hint(arena, kind->name));
}
