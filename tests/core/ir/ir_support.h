/* ir_support.h: reading, printing and compiling IR in tests. Each fails the test on an error. */
#ifndef LANESMITH_TESTS_CORE_IR_IR_SUPPORT_H
#define LANESMITH_TESTS_CORE_IR_IR_SUPPORT_H
#include "core/ir/builder.h"
#include "tests/support/test.h"

RETURNS_NONNULL Module *test_read_ir(Bytes text);
Bytes test_print_ir(const Module *module, uint32_t llvm_major);
Arch test_ir_arch(const char *name);
/* A function with an empty entry block. `result` may be type_void(). */
IrBuilder test_add_function(Module *module, const char *name, const Type *result);
/* Runs a program of that LLVM, such as "opt -O3 -S", and returns its output. */
Bytes test_run_llvm(uint32_t llvm_major, const char *command, Bytes input);

#endif
