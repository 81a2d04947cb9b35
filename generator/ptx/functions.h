/* functions.h: the PTX dialect's parameters, calls and jumps. dialect.h says what each does. */
#ifndef LANESMITH_GENERATOR_PTX_FUNCTIONS_H
#define LANESMITH_GENERATOR_PTX_FUNCTIONS_H
#include "generator/context.h"

void ptx_begin_function(Generator *gen, const FunctionSignature *signature);
void ptx_end_function(Generator *gen);
Operand ptx_parameter(Generator *gen, uint32_t index, uint32_t field, const Type *type);
Operand ptx_call(Generator *gen, uint32_t function, const FunctionSignature *signature,
                 const Operand *arguments);
void ptx_jump(Generator *gen, uint32_t target);
void ptx_branch(Generator *gen, Operand condition, bool uniform, uint32_t if_true,
                uint32_t if_false);
void ptx_jump_table(Generator *gen, Operand index, const uint32_t *targets, uint32_t count);
void ptx_leave(Generator *gen, Operand result);

#endif
