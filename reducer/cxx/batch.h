/* batch.h: many candidates as one translation unit, each in a namespace of its own.
 * A front end spends far longer on its own headers than on a kernel, so this saves most of its
 * time. */
#ifndef LANESMITH_REDUCER_CXX_BATCH_H
#define LANESMITH_REDUCER_CXX_BATCH_H
#include "core/program/program.h"
#include "reducer/cxx/edit.h"

/* Those that are `wanted`, after the headers that the first includes. */
Bytes batch_print(Arena *arena, const CxxProgram *programs, const bool *wanted, uint32_t count);
/* Clears `wanted` for each candidate in which a compiler's messages have an error. False if there
 * is none. */
bool batch_drop_rejected(const char *messages, bool *wanted, uint32_t count);
/* The program's kernel in a module, where it is the `index`th of a batch, or for NO_INDEX alone.
 * NULL unless there is just one that it could be. */
const Function *batch_find_kernel(const Module *module, const CxxProgram *program, uint32_t index);

#endif
