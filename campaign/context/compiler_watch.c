#include "campaign/context/compiler_watch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <xxhash.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/stop.h"

enum { MOST_WAIT_SECONDS = 60, QUIET_MICROSECONDS = 200000 };

static uint64_t hash_identity(const struct stat *info, uint64_t seed) {
    const uint64_t fields[] = {info->st_ino, (uint64_t)info->st_size,
                               (uint64_t)info->st_ctim.tv_sec, (uint64_t)info->st_ctim.tv_nsec};
    return XXH3_64bits_withSeed(fields, sizeof fields, seed);
}

/* The link's own times show one that was switched and switched back. */
static uint64_t stamp(const char *path) {
    struct stat link, file;
    return lstat(path, &link) == 0 && stat(path, &file) == 0
               ? hash_identity(&file, hash_identity(&link, 0))
               : 0;
}

/* A program that may be run but not read is told apart by its version alone. */
static uint64_t hash_program(const Compiler *compiler, uint64_t hash) {
    char chunk[1 << 16];
    FILE *file = fopen(compiler->path, "rbe");
    while (file && !feof(file) && !ferror(file))
        hash = XXH3_64bits_withSeed(chunk, fread(chunk, 1, sizeof chunk, file), hash);
    if (file)
        fclose(file);
    return XXH3_64bits_withSeed(compiler->version, strlen(compiler->version), hash);
}

static bool is_script(const char *path) {
    char start[2] = "";
    FILE *file = fopen(path, "rbe");
    bool is_known = file && fread(start, 1, sizeof start, file) == sizeof start;
    if (file)
        fclose(file);
    return !is_known || memcmp(start, "#!", sizeof start) == 0;
}

static bool fail_as_replaced(const Compiler *compiler, Error *err) {
    return FAIL(err, "%s (%s) was replaced during the run", compiler->path, compiler->version);
}

bool compiler_watch_check_files(const CompilerWatch *watch, Error *err) {
    for (uint32_t i = 0; i < watch->pipeline.count; i++) {
        const Compiler *compiler = &watch->pipeline.stages[i].compiler;
        if (stamp(compiler->path) != watch->stamps[i])
            return fail_as_replaced(compiler, err);
    }
    return true;
}

static bool check_versions(const CompilerWatch *watch, bool only_scripts, Error *err) {
    Arena scratch = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < watch->pipeline.count; i++) {
        const Compiler *compiler = &watch->pipeline.stages[i].compiler;
        Compiler present;
        if (watch->may_redirect[i] || !only_scripts)
            ok = compiler_identify(&scratch, compiler->kind, compiler->path, &present, err) &&
                 (string_equal(present.version, compiler->version) ||
                  fail_as_replaced(compiler, err));
    }
    arena_free(&scratch);
    return ok;
}

bool compiler_watch_start(Arena *arena, Judge *judge, CompilerWatch *watch, Error *err) {
    Pipeline pipeline;
    if (!judge_pipeline(judge, arena, target_language(judge_target(judge)), &pipeline, err))
        return false;
    *watch = (CompilerWatch){pipeline};
    for (uint32_t i = 0; i < pipeline.count; i++) {
        const Compiler *compiler = &pipeline.stages[i].compiler;
        watch->stamps[i] = stamp(compiler->path);
        watch->may_redirect[i] = is_script(compiler->path);
        watch->hash = hash_program(compiler, watch->hash);
    }
    /* The versions that the judge found must be those of the files just read. */
    return check_versions(watch, false, err) && compiler_watch_check_files(watch, err);
}

bool compiler_watch_check(const CompilerWatch *watch, Error *err) {
    return compiler_watch_check_files(watch, err) && check_versions(watch, true, err);
}

void compiler_watch_await_files(const CompilerWatch *watch) {
    double deadline = clock_now() + MOST_WAIT_SECONDS;
    for (uint32_t i = 0; i < watch->pipeline.count; i++) {
        const char *path = watch->pipeline.stages[i].compiler.path;
        for (uint64_t seen = watch->stamps[i]; !stop_requested() && clock_now() < deadline &&
                                               (stamp(path) != seen || !file_is_program(path));) {
            seen = stamp(path);
            usleep(QUIET_MICROSECONDS);
        }
    }
}
