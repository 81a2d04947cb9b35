/* install_hint.h: what a user should do to get a program that is missing. */
#ifndef LANESMITH_CORE_BASE_INSTALL_HINT_H
#define LANESMITH_CORE_BASE_INSTALL_HINT_H
#include "core/base/arena.h"

/* Completes "NAME was not found: ". */
const char *install_hint(Arena *arena, const char *name);

#endif
