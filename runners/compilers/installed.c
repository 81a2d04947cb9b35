#include "runners/compilers/installed.h"

#include <ctype.h>
#include <string.h>

#include "runners/compilers/pipeline.h"

enum { PROBE_SECONDS = 20 };

bool version_is_numbered(const char *version) {
    return isdigit((unsigned char)*version);
}

int version_compare(const char *a, const char *b) {
    int order = version_is_numbered(b) - version_is_numbered(a);
    return order ? order : strverscmp(a, b);
}

static void insert_by_version(Arena *arena, CompilerList *list, const Compiler *compiler) {
    uint32_t at = 0;
    while (at < list->count && version_compare(list->items[at].version, compiler->version) > 0)
        at++;
    if (at == list->count || !string_equal(list->items[at].version, compiler->version))
        LIST_INSERT(arena, list, at, *compiler);
}

static CompilerList find_installed(Arena *arena, const CompilerKind *kind) {
    CompilerList installed = {0};
    StringList paths = compiler_candidates(arena, kind);
    LIST_EACH(path, &paths) {
        Compiler found;
        if (compiler_identify(arena, kind, *path, &found, &(Error){""}) &&
            (!found.major || found.major >= kind->least_major))
            insert_by_version(arena, &installed, &found);
    }
    return installed;
}

const CompilerList *compilers_installed(const CompilerKind *kind) {
    typedef struct Listed {
        const CompilerKind *kind;
        CompilerList compilers;
    } Listed;
    static Arena arena;
    static LIST(Listed *) kinds;
    LIST_EACH(listed, &kinds) {
        if ((*listed)->kind == kind)
            return &(*listed)->compilers;
    }
    Listed *listed = ARENA_NEW(&arena, Listed);
    *listed = (Listed){kind, find_installed(&arena, kind)};
    LIST_PUSH(&arena, &kinds, listed);
    return &listed->compilers;
}

Target target_with_compiler(const Target *target, const Compiler *compiler) {
    Target with = *target;
    with.location = NULL;
    with.installed = compiler->path;
    return with;
}

bool compiler_supports(const Compiler *compiler, const Target *target, Error *why_not) {
    Arena scratch = {0};
    Target with = target_with_compiler(target, compiler);
    Toolchain tools = {0};
    bool supports = toolchain_complete(&scratch, &with, target_language(target), &tools, why_not);
    if (supports) {
        Pipeline pipeline = pipeline_create(&scratch, &tools, &with, target_language(target));
        StageResult ignored;
        supports = stage_run(&scratch, &pipeline.stages[pipeline.count - 1], bytes_of_string(""),
                             PROBE_SECONDS, &ignored, why_not);
    }
    arena_free(&scratch);
    return supports;
}

const Compiler *compiler_with_version(const CompilerList *installed, const char *version) {
    size_t length = strcspn(version, "+");
    LIST_EACH(compiler, installed) {
        if (strncmp(compiler->version, version, length) == 0 && !compiler->version[length])
            return compiler;
    }
    return NULL;
}

bool compiler_has_own_frontend(const Compiler *compiler, const Target *target) {
    Arena scratch = {0};
    Target with = target_with_compiler(target, compiler);
    with.as_cxx = true;
    Toolchain tools = {0};
    bool has = toolchain_complete(&scratch, &with, target_language(&with), &tools, &(Error){""}) &&
               string_equal(tools.frontend.version, compiler->version);
    arena_free(&scratch);
    return has;
}

const Compiler *compiler_newest_for(const CompilerList *installed, const Target *target) {
    LIST_EACH(compiler, installed) {
        if ((!target->as_cxx || compiler_has_own_frontend(compiler, target)) &&
            compiler_supports(compiler, target, &(Error){""}))
            return compiler;
    }
    return NULL;
}
