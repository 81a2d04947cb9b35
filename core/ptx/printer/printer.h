/* printer.h: a module as PTX text, in time linear in its size.
 * Registers, labels and a function's own variables are printed only if something uses them.
 * Names that clash once scopes are flattened get a number. */
#ifndef LANESMITH_PTX_PRINTER_PRINTER_H
#define LANESMITH_PTX_PRINTER_PRINTER_H
#include "core/program/language.h"

void ptx_print(const Module *module, const PrintOptions *options, Text *out);
void ptx_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                     Text *out);
/* One statement on one line, with no indent or newline. */
void ptx_print_instr(const Module *module, const Function *function, const Instr *instr, Text *out);

#endif
