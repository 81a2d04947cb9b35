/* save.h: a report and its reproducer, as files side by side. */
#ifndef LANESMITH_CAMPAIGN_REPORT_SAVE_H
#define LANESMITH_CAMPAIGN_REPORT_SAVE_H
#include "reducer/localize/localize.h"

/* Writes the Markdown to `path`, and lists all that it wrote in `written`. It writes nothing if
 * one of `inputs` would be replaced, now or when the reproducer is run. */
bool report_save(const Fault *fault, Arena *arena, const Localization *localization,
                 const char *path, const StringList *inputs, StringList *written, Error *err);
/* A file's name without its folder and extension. */
const char *report_stem(Arena *arena, const char *path);

#endif
