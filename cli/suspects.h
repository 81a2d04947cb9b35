/* suspects.h: the result of `localize --source`, as a table and as JSON. */
#ifndef LANESMITH_CLI_SUSPECTS_H
#define LANESMITH_CLI_SUSPECTS_H
#include "reducer/localize/source/ranking.h"

typedef struct SourceReport {
    SuspectList suspects;
    Formula formula;
    TestCounts tests;
    uint32_t mutants; /* a region's counts as one */
    uint32_t resumed, unbuilt, hung, repairs;
    double seconds; /* of CPU time, in builds and tests */
    bool is_complete;
} SourceReport;

void source_report_count(SourceReport *report, const Trial *trial, bool is_resumed);
void source_report_print(Arena *arena, const SourceReport *report, uint32_t top);
void source_report_print_json(Arena *arena, const SourceReport *report);

#endif
