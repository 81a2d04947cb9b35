/* reproducer.h: files and commands that show a bug without lanesmith. */
#ifndef LANESMITH_CAMPAIGN_REPORT_REPRODUCER_H
#define LANESMITH_CAMPAIGN_REPORT_REPRODUCER_H
#include "core/base/output_file.h"
#include "reducer/localize/bisect/localize.h"

typedef struct ReportFile {
    const char *name;
    const char *purpose; /* for the report's list */
    Bytes contents;
} ReportFile;

typedef struct Reproducer {
    LIST(ReportFile) files; /* the kernel comes first */
    StringList products;    /* the names of what the commands write */
    const char *commands;   /* lines for the shell, run in the files' folder */
} Reproducer;

/* Every name starts with `stem`, less whatever in it a shell or a compiler could misread.
 * Fails if load_time_check does. */
bool reproducer_create(const Bug *bug, Arena *arena, const char *stem, Reproducer *reproducer,
                       Error *err);
/* Fills in the lit test, which until then is an empty file. */
bool reproducer_write_test(const Bug *bug, Arena *arena, const Localization *localization,
                           Reproducer *reproducer, Error *err);
/* The function that the bug's launch starts. */
const char *reproducer_kernel_name(const Bug *bug);
/* Makes the reproducer's files, and those that its commands write, the report's companions. */
void report_add_reproducer(Arena *arena, const Reproducer *reproducer, OutputFile *report);
/* A file's name without its folder and extension. */
const char *report_stem(Arena *arena, const char *path);

#endif
