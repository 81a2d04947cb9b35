/* signature.h: what is the same in all the messages of one compiler crash. */
#ifndef LANESMITH_REDUCER_SIGNATURE_H
#define LANESMITH_REDUCER_SIGNATURE_H
#include "core/base/arena.h"

/* The message without addresses, line numbers, the kernel's names and a node's operands. */
RETURNS_NONNULL const char *crash_signature(Arena *arena, const char *detail);

#endif
