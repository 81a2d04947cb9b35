/* ptx.h: PTX as a Language, and how PTX lies in the shared skeleton.
 *
 * Registers are variables; one of type_bits(N) suits any operand of N bits, and
 * type_bits(1) is a predicate. { } scopes are flattened. Any name may be NULL,
 * except those of functions and symbols.
 *
 * A kernel's parameter is an OPERAND_SYMBOL of SPACE_PARAM that the kernel declares,
 * and is read by ld.param. A .func's parameters and results are such symbols, or
 * variables. A caller's .param arguments are symbols that the caller declares.
 *
 * A symbol's type is a number or an array of numbers; an extern shared array of no
 * elements is the dynamic shared memory. An initialiser is a constant, an address, or
 * a list of them that may be shorter than the array.
 *
 * Function.max_threads is .maxntid and max_registers is .maxnreg.
 *
 *     ld.global.u32 d, [a+4]     d, ADDRESS(variable or symbol, 4)
 *     mov.u64 d, name            d, SYMBOL
 *     mov.b64 {a, b}, c          LIST(a, b), c
 *     setp.lt.s32 p|q, a, b      p, q, a, b; two results
 *     bra L                      BLOCK
 *     brx.idx i, table           i, LIST(BLOCK, ...)
 *     call (r), f, (a, b)        LIST(r), FUNCTION, LIST(a, b); the lists may be empty
 *     call (r), p, (a), proto    LIST(r), variable, LIST(a); the printer makes a prototype
 *
 * Debugging information (.loc, .file and .section) is read and left out.
 * An instruction that no row of table.h models has EFFECT_UNKNOWN. Its `text` is the
 * statement with PTX_HOLE in place of each name, and those names are its operands. */
#ifndef LANESMITH_PTX_PTX_H
#define LANESMITH_PTX_PTX_H
#include "core/program/language.h"

extern const Language ptx_language;

/* The members of ptx_language that reader/ and printer/ define. Both take linear time.
 * The reader checks syntax, names and the shapes of operands; whether the target has an
 * instruction is for ptxas to say. The printer leaves out the registers and local variables
 * that nothing uses, and numbers the names that clash once scopes are flattened. A label that
 * nothing names can change what ptxas does, so it is read as an instruction that does nothing. */
Module *ptx_read(Arena *arena, const Source *source, Error *err);
void ptx_print_module(const Module *module, const PrintOptions *options, Text *out);
void ptx_print_batch(const Module *const *modules, uint32_t count, const PrintOptions *options,
                     Text *out);
/* One statement on one line, with no indent or newline. */
void ptx_print_one_instr(const Module *module, const Function *function, const Instr *instr,
                         Text *out);

#define PTX_HOLE '#'

/* Function.flags and Symbol.flags. */
typedef enum PtxLinkage {
    PTX_VISIBLE = 1 << 0,
    PTX_EXTERN = 1 << 1,
    PTX_WEAK_LINKAGE = 1 << 2,
    PTX_COMMON = 1 << 3,
    PTX_MANAGED = 1 << 4,
} PtxLinkage;

/* Module.flags. */
enum { PTX_INDEPENDENT_TEXTURES = 1 << 0, PTX_DEBUG_TARGET = 1 << 1 };

/* Param.flags of a kernel's .ptr parameter, plus the Space that it points to. */
enum { PTX_POINTER_PARAM = 1 << 8 };

/* Operand.selector of an address in an initialiser: generic(a), and 0xff00(a) as
 * PTX_ONE_BYTE + 1. */
enum { PTX_BYTE_INDEX = 7, PTX_ONE_BYTE = 1 << 3, PTX_AS_GENERIC = 1 << 4 };

/* The index of an OPERAND_SPECIAL; only mov and cvt read one. Special registers whose
 * values vary from run to run, such as %clock, are OPERAND_TEXT. */
typedef enum PtxSpecial {
    PTX_TID_X,
    PTX_TID_Y,
    PTX_TID_Z,
    PTX_NTID_X,
    PTX_NTID_Y,
    PTX_NTID_Z,
    PTX_CTAID_X,
    PTX_CTAID_Y,
    PTX_CTAID_Z,
    PTX_NCTAID_X,
    PTX_NCTAID_Y,
    PTX_NCTAID_Z,
    PTX_LANEID,
    PTX_LANEMASK_EQ,
    PTX_LANEMASK_LT,
    PTX_LANEMASK_LE,
    PTX_LANEMASK_GT,
    PTX_LANEMASK_GE,
    PTX_SPECIAL_COUNT
} PtxSpecial;

static inline Operand ptx_special(PtxSpecial special) {
    return (Operand){.kind = OPERAND_SPECIAL, .index = special, .type = type_unsigned(32)};
}

/* As in "%tid.x". */
const char *ptx_special_name(PtxSpecial special);
/* The type of a symbol, or of its elements. */
const Type *ptx_symbol_element(const Symbol *symbol);
/* The bytes that a symbol takes. */
uint64_t ptx_symbol_size(const Symbol *symbol);

#endif
