/* geometry.h: a launch's geometry is its grid and its block. This finds those that suit a kernel.
 */
#ifndef LANESMITH_ORACLE_INFER_GEOMETRY_H
#define LANESMITH_ORACLE_INFER_GEOMETRY_H
#include "core/program/launch.h"
#include "core/program/program.h"

typedef struct Geometry {
    LIST(Dim3) blocks; /* those that the kernel permits, the likeliest first; never none */
    Dim3 grid;
    bool has_dynamic_shared;
} Geometry;

/* The smallest block that the kernel permits. */
Dim3 geometry_least_block(const Function *kernel);
/* `probe` is run to see which axes the kernel reads, since a library's code may name them all.
 * It may be NULL, and need not end well. */
Geometry geometry_find(Arena *arena, const Module *module, const Function *kernel,
                       const Launch *probe);

#endif
