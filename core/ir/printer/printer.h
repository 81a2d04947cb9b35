/* printer.h: the printer's state, and its parts. Private to the printer. */
#ifndef LANESMITH_CORE_IR_PRINTER_PRINTER_H
#define LANESMITH_CORE_IR_PRINTER_PRINTER_H
#include "core/base/map.h"
#include "core/ir/layout.h"
#include "core/ir/spelling.h"
#include "core/ir/table.h"

typedef struct IrPrinter {
    Text *out;
    Arena scratch;
    ArchFamily family;
    uint32_t llvm; /* the major version that will read the text */
    bool for_nvvm;
    const Module *module;
    const char *prefix; /* for the names that the module defines */
    const Function *function;
    Map local_names; /* those that are not unique map to NO_INDEX */
    Map declared;
    Text declarations;
} IrPrinter;

void ir_print_number(IrPrinter *printer, Uint128 number);
/* Each word is followed by a space. */
void ir_print_words(IrPrinter *printer, const IrWord *words, IrFlags flags);
void ir_print_type(IrPrinter *printer, const Type *type);
void ir_print_value(IrPrinter *printer, const Operand *value);
void ir_print_typed(IrPrinter *printer, const Operand *value);
void ir_print_block_name(IrPrinter *printer, uint32_t block);
void ir_print_global_name(IrPrinter *printer, const char *name, bool is_defined);
/* Each attribute is followed by a space. */
void ir_print_attributes(IrPrinter *printer, const Param *param);
void ir_print_instr(IrPrinter *printer, const Instr *instr);
/* True only the first time that it is asked about a name. */
bool ir_needs_declaration(IrPrinter *printer, const char *name, size_t length);

/* An LLVM before 22 gets the syntax of 19, which later ones upgrade. */
static inline bool ir_prints_old_syntax(const IrPrinter *printer) {
    enum { NEW_SYNTAX = 22 };
    return printer->llvm < NEW_SYNTAX;
}

static inline void ir_put(IrPrinter *printer, const char *text) {
    text_append(printer->out, text);
}

#endif
