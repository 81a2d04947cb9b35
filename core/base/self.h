/* self.h: where lanesmith's own program and data are. Each gives NULL on failure. */
#ifndef LANESMITH_CORE_BASE_SELF_H
#define LANESMITH_CORE_BASE_SELF_H
#include "core/base/arena.h"
#include "core/base/error.h"

/* This program's own path. */
const char *self_path(Arena *arena, Error *err);
/* A folder that ships with lanesmith, such as "crashes", in the source tree or installed. */
const char *self_data_folder(Arena *arena, const char *name, Error *err);

#endif
