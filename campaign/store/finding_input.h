/* finding_input.h: let a finding's folder stand wherever a kernel file is expected. */
#ifndef LANESMITH_CAMPAIGN_STORE_FINDING_INPUT_H
#define LANESMITH_CAMPAIGN_STORE_FINDING_INPUT_H
#include "oracle/input/input.h"

/* If `name` is a folder, it must be a finding's, whose record is read. A file is not opened. */
bool input_path_resolve(Arena *arena, const char *name, InputPath *path, Error *err);

#endif
