/* importer.h: what the parts of the importer share. They copy a module that
 * LLVM has parsed and verified into our own structures. */
#ifndef LANESMITH_CORE_IR_READER_IMPORTER_H
#define LANESMITH_CORE_IR_READER_IMPORTER_H
#include <llvm-c/Core.h>

#include "core/base/map.h"
#include "core/ir/builder.h"
#include "core/ir/reader/lines.h"
#include "core/ir/spelling.h"

typedef struct ImportedType {
    const Type *type;
    uint32_t depth, parts;
} ImportedType;

typedef struct Importer {
    Arena scratch;
    LLVMContextRef context;
    Module *module;
    Map indices; /* of each LLVM type, global, value and block, by its address */
    LIST(ImportedType) types;
    IrBuilder builder;   /* function is NO_INDEX outside one */
    LIST(Instr) hoisted; /* the function's constant expressions */
    LineCursor lines;
    size_t source_size;
    uint64_t spelled_elements; /* of all constants so far */
    const char *problem;       /* why the module cannot be read, or NULL */
} Importer;

/* import_llvm.c */
/* NULL on bad input. The module belongs to the context. */
LLVMModuleRef import_parse(LLVMContextRef context, const Source *source, Error *err);

/* target_llvm.c */
/* `given` is as in Source. */
bool import_arch(Arena *arena, LLVMModuleRef source, const Arch *given, Arch *arch, Error *err);

/* limits_llvm.c */
/* For text, before LLVM sees it: its parser spells out a splat. */
bool import_check_vector_lengths(const Source *source, Error *err);
/* Counts a constant's elements against what a file of this size could spell out. */
bool import_spell_out(Importer *importer, uint32_t elements);
/* A compiler writes out every byte of a variable that is not all zeros. */
void import_limit_variable(Importer *importer, const Symbol *symbol);
/* For a type that is held as a value, and not only in memory. False once there is a problem. */
bool import_limit_value(Importer *importer, const Type *type);

/* import_value_llvm.c */
void import_remember(Importer *importer, const void *key, uint32_t index);
/* NO_INDEX if it was never remembered. */
uint32_t import_recall(const Importer *importer, const void *key);
/* A copy of a value's name, or NULL if it has none. */
const char *import_name(Importer *importer, LLVMValueRef value);
/* Moves a string that LLVM made into the module's arena. */
const char *import_message(Importer *importer, char *message);
const Type *import_type(Importer *importer, LLVMTypeRef type);
Operand import_value(Importer *importer, LLVMValueRef value);
/* Reads a decimal number, signed or not, and moves `at` past it. */
Uint128 import_number(const char **at);

/* import_function_llvm.c */
/* The function's index; it is declared on first use. */
uint32_t import_declare(Importer *importer, LLVMValueRef source);
void import_body(Importer *importer, LLVMValueRef source);
/* The attributes of a parameter or result, of a function or of a call. */
Param import_attributes(Importer *importer, LLVMValueRef holder, LLVMAttributeIndex position);
IrFlags import_function_flags(Importer *importer, LLVMValueRef holder);
bool import_is_internal(LLVMValueRef global);

/* import_instr_llvm.c */
/* An instruction or a constant expression. False if it is dropped. */
bool import_instr(Importer *importer, LLVMValueRef value, Instr *instr);

#endif
