/* cxx.h: prints IR as plain CUDA, or for an AMD chip as HIP.
 * Where the IR has no undefined behaviour the source has none, and gives the same results. So the
 * IR reference is the oracle for a compiler of that source. */
#ifndef LANESMITH_IR_CXX_CXX_H
#define LANESMITH_IR_CXX_CXX_H
#include "core/ir/table.h"

/* It has a name, a comment and the two printers. Only a front end reads C++. */
extern const Language cxx_language;

static inline const char *cxx_extension(ArchFamily family) {
    return family == ARCH_AMD ? ".hip" : ".cu";
}

/* Whether the row has a spelling for that first source and result. NULL stands for any type. */
bool cxx_has_row(const Arch *arch, const IrOp *op, const Type *source, const Type *result);
/* It costs as much as printing. */
bool cxx_can_print(const Module *module, Error *why_not);
/* These are as in Language, for modules that cxx_can_print accepts. */
void cxx_print(const Module *module, const PrintOptions *options, Text *out);
void cxx_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                     Text *out);

#endif
