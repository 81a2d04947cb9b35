/* compiler_watch.h: notice that a compiler has been replaced since its judge was opened.
 * The judge goes on reporting the version that it found then. So whatever it has done since the
 * last check that passed may be another compiler's work, and must be dropped. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_COMPILER_WATCH_H
#define LANESMITH_CAMPAIGN_CONTEXT_COMPILER_WATCH_H
#include "oracle/judge/judge.h"

typedef struct CompilerWatch {
    Pipeline pipeline;
    uint64_t stamps[PIPELINE_MAX_STAGES];   /* of each program's file: its identity and times */
    bool may_redirect[PIPELINE_MAX_STAGES]; /* it is a script, or cannot be read */
    uint64_t hash;                          /* of all their contents and versions */
} CompilerWatch;

/* Reads and runs each program once. */
bool compiler_watch_start(Arena *arena, Judge *judge, CompilerWatch *watch, Error *err);
/* False if a program's file has changed. It costs a few system calls. */
bool compiler_watch_check_files(const CompilerWatch *watch, Error *err);
/* The same, and asks each script for its version: an unchanged wrapper can lead to a new
 * compiler. */
bool compiler_watch_check(const CompilerWatch *watch, Error *err);
/* A linker or an installer takes a while: waits, up to a minute, for the files to be in place. */
void compiler_watch_await_files(const CompilerWatch *watch);

#endif
