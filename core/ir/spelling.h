/* spelling.h: the words that the printer writes and the reader reads. */
#ifndef LANESMITH_IR_SPELLING_H
#define LANESMITH_IR_SPELLING_H
#include "core/ir/ir.h"

/* Each table is in LLVM's order, and ends with a NULL word. */
typedef struct IrWord {
    const char *word;
    IrFlags flag;
} IrWord;

extern const IrWord ir_instr_words[];    /* after an opcode */
extern const IrWord ir_metadata_words[]; /* attachments without contents */
extern const IrWord ir_value_words[];    /* attributes of parameters and results */
extern const IrWord ir_pointee_words[];  /* those that take a type */
extern const IrWord ir_function_words[]; /* attributes of functions */

/* As denormal_fpenv names it since LLVM 23, and as "denormal-fp-math" did before. */
typedef struct IrDenormalMode {
    const char *keyword, *string;
} IrDenormalMode;

extern const IrDenormalMode ir_denormal_modes[]; /* ends with a NULL keyword */

/* What syncscope() holds, without AMDGPU's "-one-as". Empty for the system. */
const char *ir_scope_word(ArchFamily family, Scope scope);
const char *ir_ordering_word(Ordering ordering);

/* The string attributes that stand for Function.max_threads and max_registers. */
#define IR_AMDGPU_THREADS "amdgpu-flat-work-group-size"
#define IR_AMDGPU_REGISTERS "amdgpu-num-vgpr"
#define IR_NVPTX_THREADS "nvvm.maxntid"
#define IR_NVPTX_REGISTERS "nvvm.maxnreg"

/* Appends `text` in quotes, with LLVM's escapes. */
void ir_append_quoted(Text *out, const char *text, size_t length);

#endif
