/* storage.h: which bytes a thread may touch, and the statements that touch them.
 * Every byte is read-only, or belongs to one thread, or is a cell of atomics.h. A thread reads
 * another's shared bytes only between two barriers, where nothing writes them. Local and shared
 * arrays are written in full before anything else happens. */
#ifndef LANESMITH_GENERATOR_STORAGE_H
#define LANESMITH_GENERATOR_STORAGE_H
#include "generator/arguments.h"

/* The entry block's part: reads the arguments, sets up the arrays, and seeds the pool. */
void storage_begin_kernel(Generator *gen, const Arguments *arguments);
/* `row` is the caller's storage_row, or OPERAND_NONE. */
void storage_begin_helper(Generator *gen, Operand row);
/* Folds the arrays that the caller cannot see into the checksums. */
void storage_read_back(Generator *gen);
void storage_store_checksums(Generator *gen);

/* A pointer to the thread's row of the output. */
Operand storage_row(const Generator *gen);
/* 32-bit values: the thread's index in its block and in the grid, and a scalar argument. */
Operand storage_block_index(const Generator *gen);
Operand storage_grid_index(const Generator *gen);
Operand storage_scalar(const Generator *gen);

/* Stores an integer to output bytes that nothing else uses; false if there are none left. */
bool storage_store_result(Generator *gen, Operand value);
/* Reserves such bytes, for the caller to store to. */
bool storage_result_ref(Generator *gen, uint32_t size, AccessSite *ref);
/* Bytes that are the thread's own and suit an atomic; false if the space has none. */
bool storage_private_ref(Generator *gen, Space space, uint32_t size, AccessSite *ref);

/* Statements. `feature` names a kind of memory. An exchange needs uniform flow. */
void storage_load_input(Generator *gen);
void storage_access(Generator *gen, Feature feature);
void storage_exchange(Generator *gen);

#endif
