/* triage_lines.h: what `triage` prints for each file, once its findings are filed. */
#ifndef LANESMITH_CLI_TRIAGE_LINES_H
#define LANESMITH_CLI_TRIAGE_LINES_H
#include "campaign/run/triage_shard.h"

typedef struct TriageResult {
    const char *target, *compiler, *symbol, *detail;
    Verdict verdict;
    Evidence evidence;
    const char *id; /* from triage_shard_add */
} TriageResult;

/* A file, or one module of a file that has several. */
typedef struct TriageLine {
    const char *path, *name; /* the name says which module it is */
    const char *module;      /* this and `line` are as in InputKernel */
    uint32_t line;
    LIST(TriageResult) results;
    const char *problem; /* why it has no results; else NULL */
} TriageLine;

typedef LIST(TriageLine) TriageLineList;

TriageLine triage_line_create(Arena *arena, const InputKernel *input);
void triage_line_add_result(Arena *arena, TriageLine *line, const UserKernel *kernel,
                            const char *id);
/* On standard output. */
void triage_lines_print(const TriageLineList *lines, const TriageShard *shard, bool json);

#endif
