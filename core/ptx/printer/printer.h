/* printer.h: the printer's state, and its parts. Private to the printer. */
#ifndef LANESMITH_CORE_PTX_PRINTER_PRINTER_H
#define LANESMITH_CORE_PTX_PRINTER_PRINTER_H
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"

typedef struct PtxPrinter {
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
    StringList unused_labels; /* the names of its ptx_label_op instructions, in order */
    uint32_t side_labels;     /* jump tables and prototypes so far */
} PtxPrinter;

/* names.c */
void ptx_name_module_parts(PtxPrinter *printer);
void ptx_name_function_parts(PtxPrinter *printer);
const char *ptx_variable_name(const PtxPrinter *printer, uint32_t index);
const char *ptx_block_name(const PtxPrinter *printer, uint32_t index);
const char *ptx_symbol_name(const PtxPrinter *printer, uint32_t index);
const char *ptx_function_name(const PtxPrinter *printer, uint32_t index);

/* instruction.c */
void ptx_print_type(const PtxPrinter *printer, const Type *type);
/* As in ".param .align 8 .b8 name[24]". `pointer` is a kernel's parameter, or NULL. */
void ptx_print_symbol(const PtxPrinter *printer, const Symbol *symbol, const Param *pointer,
                      const char *name);
/* A constant's bits are taken as `type`, unless that is NULL. */
void ptx_print_operand(const PtxPrinter *printer, const Operand *operand, const Type *type);
void ptx_print_instr(PtxPrinter *printer, const Instr *instr);

#endif
