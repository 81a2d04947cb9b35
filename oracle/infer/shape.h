/* shape.h: what a kernel's text suggests about its arguments. */
#ifndef LANESMITH_ORACLE_INFER_SHAPE_H
#define LANESMITH_ORACLE_INFER_SHAPE_H
#include "core/program/launch.h"
#include "core/program/program.h"

/* A parameter, or a part of one that is a struct. */
typedef struct Field {
    uint32_t parameter;
    bool in_struct, is_pointer;
    bool is_doubtful;    /* 64 bits that may as well be the other of a pointer and a number */
    const Type *type;    /* a launch's: of the number, or of the buffer's elements */
    uint32_t value_bits; /* of a number; fewer than its type's for an i1 */
    uint64_t least_bytes;
} Field;

typedef struct Shape {
    LIST(Field) fields;
} Shape;

/* Fails if a parameter is one that no launch can give. */
bool shape_find(Arena *arena, Module *module, uint32_t kernel, Shape *shape, Error *err);

#endif
