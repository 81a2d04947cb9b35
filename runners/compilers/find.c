/* compiler_find and compiler_identify: where a compiler is, and which version. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/install_hint.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "runners/compilers/compiler.h"

enum { VERSION_SECONDS = 60, VERSION_LENGTH = 40 };

bool compiler_run(Arena *arena, const CompilerKind *kind, const ProcessSpec *spec,
                  ProcessResult *result, Error *err) {
    return library_has_name(kind->library, spec->argv[0])
               ? library_run(arena, kind->library, spec, result, err)
               : process_run(arena, spec, result, err);
}

static const char *describe_load_failure(Arena *arena, const ProcessResult *result) {
    if (result->errors.size)
        return result->errors.data;
    const char *end = process_describe_end(arena, result);
    /* The loader has then read a mapped page that lies past the file's end. */
    return result->end == PROCESS_SIGNALLED && result->code == SIGBUS
               ? arena_printf(arena, "the file seems to be cut short; loading it gave %s", end)
               : end;
}

bool compiler_identify(Arena *arena, const CompilerKind *kind, const char *path, Compiler *compiler,
                       Error *err) {
    ProcessSpec spec = {.argv = (const char *const[]){path, "--version", NULL},
                        .wall_seconds = VERSION_SECONDS};
    ProcessResult result;
    if (!compiler_run(arena, kind, &spec, &result, err))
        return false;
    *compiler = (Compiler){kind, path, "unknown", 0};
    if (compiler_is_library(compiler) && !process_succeeded(&result))
        return FAIL(err, "cannot use %s: %s", path, describe_load_failure(arena, &result));
    const char *marker = strstr(result.output.data, kind->version_marker);
    const char *number = marker ? marker + strlen(kind->version_marker) : "";
    size_t length = strspn(number, "0123456789.abcdefghijklmnopqrstuvwxyz-");
    if (length) {
        compiler->version = arena_substring(arena, number, MIN_OF(length, VERSION_LENGTH));
        compiler->major = (uint32_t)strtoul(number, NULL, 10);
    }
    return true;
}

static const char *program_at(Arena *arena, const CompilerKind *kind, const char *location) {
    if (file_is_program(location) && !library_has_name(kind->library, location))
        return strchr(location, '/') ? location : path_join(arena, ".", location);
    const char *folders[] = {location, path_join(arena, location, "bin")};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = path_join(arena, folders[i], kind->name);
        if (file_is_program(path))
            return path;
    }
    return NULL;
}

StringList compiler_candidates(Arena *arena, const CompilerKind *kind) {
    StringList paths = tool_candidates(arena, kind->name);
    StringList prefixes = kind->library ? tool_prefixes(arena) : (StringList){0};
    LIST_EACH(prefix, &prefixes) {
        const char *library = library_find(arena, kind->library, *prefix);
        if (library && !program_at(arena, kind, *prefix))
            LIST_PUSH(arena, &paths, library);
    }
    return paths;
}

/* It may be executable, but would crash if it were run, and that would pass for a compiler's bug.
 */
static bool is_other_library(const CompilerKind *kind, const char *path) {
    const char *name = path_name(path);
    return (string_ends_with(name, ".so") || strstr(name, ".so.")) &&
           !library_has_name(kind->library, path) && !folder_exists(path);
}

static bool find_at(Arena *arena, const CompilerKind *kind, const char *location,
                    Compiler *compiler, Error *err) {
    if (is_other_library(kind, location))
        return kind->library
                   ? FAIL(err, "%s is not %s's library, whose name must match %s", location,
                          kind->name, kind->library->pattern)
                   : FAIL(err, "%s is a shared library, and %s is a program", location, kind->name);
    const char *path = program_at(arena, kind, location);
    if (!path && kind->library)
        path = library_find(arena, kind->library, location);
    if (path)
        return compiler_identify(arena, kind, path, compiler, err);
    return FAIL(err,
                "%s was not found in %s; without the @ it is looked for in the usual places (to "
                "get it, %s)",
                kind->name, location, install_hint(arena, kind->name));
}

bool compiler_find(Arena *arena, const CompilerKind *kind, const char *location, Compiler *compiler,
                   Error *err) {
    if (location)
        return find_at(arena, kind, location, compiler, err);
    StringList candidates = compiler_candidates(arena, kind);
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
