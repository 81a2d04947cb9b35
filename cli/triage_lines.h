/* triage_lines.h: what `triage` prints for each file, once its findings are filed. */
#ifndef LANESMITH_CLI_TRIAGE_LINES_H
#define LANESMITH_CLI_TRIAGE_LINES_H
#include "campaign/run/triage_shard.h"

typedef struct TriageResult {
    const char *name;   /* of the file, and of the module if it has several */
    const char *module; /* this and `line` are as in InputKernel */
    uint32_t line;
    const char *target, *compiler, *symbol, *detail;
    Verdict verdict;
    Evidence evidence;
    const char *id; /* from triage_shard_add */
} TriageResult;

typedef struct TriageLine {
    const char *path;
    LIST(TriageResult) results;
    const char *problem; /* the first reason why some or all of it is not judged; else NULL */
} TriageLine;

typedef LIST(TriageLine) TriageLineList;

void triage_line_add_result(Arena *arena, TriageLine *line, const InputKernel *input,
                            const UserKernel *kernel, const char *id);
/* On standard output. */
void triage_lines_print(const TriageLineList *lines, const TriageShard *shard, bool json);

#endif
