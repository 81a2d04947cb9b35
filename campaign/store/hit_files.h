/* hit_files.h: the names of the user's files that hit a finding, as `triage` was given them.
 * Each is a small file in the finding's folder, so that writers need no lock and `merge` unites
 * them. */
#ifndef LANESMITH_CAMPAIGN_STORE_HIT_FILES_H
#define LANESMITH_CAMPAIGN_STORE_HIT_FILES_H
#include "core/base/error.h"
#include "core/base/list.h"

#define HIT_FILES_FOLDER "files"

/* Adding a name twice changes nothing. */
bool hit_files_add(const char *finding_folder, const char *name, Error *err);
/* Adds those of one finding to another's. */
bool hit_files_copy(const char *from_folder, const char *to_folder, Error *err);
/* Sorted. One that cannot be read is left out. */
StringList hit_files_read(Arena *arena, const char *finding_folder);

#endif
