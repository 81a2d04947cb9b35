/* writer.h: the printer's state, and its parts. Private to the printer. */
#ifndef LANESMITH_PTX_PRINTER_WRITER_H
#define LANESMITH_PTX_PRINTER_WRITER_H
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"

typedef struct Writer {
    Text *out;
    Arena *scratch;
    const Module *module;
    const Function *function;
    const char *prefix; /* of the names that the module defines */
    /* The names to print, by index; NULL for what is not in use. When one instruction is
     * printed alone there are no arrays, and each thing goes by its own name. */
    const char **variable_names, **block_names, **symbol_names, **function_names;
    /* What the function has to declare, in order of first use. */
    IndexList variables, symbols;
    uint32_t side_labels; /* jump tables and prototypes so far */
} Writer;

/* names.c */
void ptx_name_module_parts(Writer *writer);
void ptx_name_function_parts(Writer *writer);
const char *ptx_variable_name(const Writer *writer, uint32_t index);
const char *ptx_block_name(const Writer *writer, uint32_t index);
const char *ptx_symbol_name(const Writer *writer, uint32_t index);
const char *ptx_function_name(const Writer *writer, uint32_t index);

/* instruction.c */
void ptx_write_type(const Writer *writer, const Type *type);
/* As in ".param .align 8 .b8 name[24]". `pointer` is a kernel's parameter, or NULL. */
void ptx_write_symbol(const Writer *writer, const Symbol *symbol, const Param *pointer,
                      const char *name);
/* A constant's bits are taken as `type`, unless that is NULL. */
void ptx_write_operand(const Writer *writer, const Operand *operand, const Type *type);
void ptx_write_instr(Writer *writer, const Instr *instr);

#endif
