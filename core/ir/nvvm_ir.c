#include "core/ir/nvvm_ir.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/ir/layout.h"

#define SHAPES (IR_SCALAR | IR_VECTOR)
#define FROM_16_BITS (IR_I16 | IR_I32 | IR_I64)
#define FROM_8_BITS (IR_I8 | FROM_16_BITS)
#define WORDS (IR_I32 | IR_I64 | IR_SCALAR)
#define BLANKS " \t\r\n"

enum { MOST_NAMES = 12 };

/* The intrinsics and atomics that the specification lists. A name that ends in a dot stands for all
 * that start with it. */
static const struct {
    IrTypeSet types; /* that T may be */
    const char *names[MOST_NAMES];
} listed[] = {
    {WORDS | IR_I128, {"cmpxchg", "atomicrmw xchg"}},
    {WORDS,
     {"atomicrmw add", "atomicrmw sub", "atomicrmw and", "atomicrmw or", "atomicrmw xor",
      "atomicrmw max", "atomicrmw min", "atomicrmw umax", "atomicrmw umin"}},
    {IR_FLOATS, {"llvm.copysign", "llvm.sqrt", "llvm.fma", "llvm.fmuladd"}},
    {FROM_8_BITS | IR_SCALAR, {"llvm.bitreverse", "llvm.fshl", "llvm.fshr"}},
    {FROM_8_BITS | SHAPES, {"llvm.ctpop", "llvm.ctlz", "llvm.cttz"}},
    {FROM_16_BITS | IR_SCALAR,
     {"llvm.bswap", "llvm.sadd.with.overflow", "llvm.uadd.with.overflow", "llvm.ssub.with.overflow",
      "llvm.usub.with.overflow", "llvm.smul.with.overflow", "llvm.umul.with.overflow"}},
    {IR_ANY_TYPE,
     {"llvm.memcpy", "llvm.memmove", "llvm.memset", "llvm.lifetime.", "llvm.trap", "llvm.expect",
      "llvm.assume"}},
    {IR_ANY_TYPE,
     {"llvm.nvvm.read.ptx.sreg.tid.", "llvm.nvvm.read.ptx.sreg.ntid.",
      "llvm.nvvm.read.ptx.sreg.ctaid.", "llvm.nvvm.read.ptx.sreg.nctaid.",
      "llvm.nvvm.read.ptx.sreg.warpsize"}},
    /* LLVM reads llvm.nvvm.barrier0 and its reducing forms as the first four. */
    {IR_ANY_TYPE,
     {"llvm.nvvm.barrier.cta.sync.aligned.all", "llvm.nvvm.barrier.cta.red.popc.aligned.all",
      "llvm.nvvm.barrier.cta.red.and.aligned.all", "llvm.nvvm.barrier.cta.red.or.aligned.all",
      "llvm.nvvm.membar."}},
    {IR_ANY_TYPE,
     {"llvm.nvvm.bar.warp.sync", "llvm.nvvm.shfl.sync.idx.i32p", "llvm.nvvm.shfl.sync.up.i32p",
      "llvm.nvvm.shfl.sync.down.i32p", "llvm.nvvm.shfl.sync.bfly.i32p",
      "llvm.nvvm.match.any.sync."}},
};

/* 0 if the row is not listed. */
static IrTypeSet listed_types(const char *row) {
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        for (const char *const *name = listed[i].names; *name; name++)
            if (string_starts_with(row, *name) &&
                (!row[strlen(*name)] || string_ends_with(*name, ".")))
                return listed[i].types;
    return 0;
}

/* The specification's calling convention and arithmetic intrinsics have no such type. */
static bool holds_narrow_float(const Type *type) {
    if (!type)
        return false;
    for (uint32_t i = 0; type->fields && i < type->count; i++)
        if (holds_narrow_float(type->fields[i]))
            return true;
    return holds_narrow_float(type->element) || (type->kind == TYPE_FLOAT && type->bits < 32);
}

bool nvvm_supports_row(const IrOp *op, const Type *t, const Type *u) {
    if (holds_narrow_float(t) || holds_narrow_float(u))
        return false;
    if (!ir_op_is_intrinsic(op) && op->family != IR_FAMILY_ATOMIC)
        return !string_equal(op->opcode.name, "freeze");
    IrTypeSet types = listed_types(op->opcode.name);
    return types && (!t || ir_type_in(t, types));
}

static const char *describe_instr(Arena *arena, const Module *module, const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    const char *name = op->opcode.name;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (holds_narrow_float(instr->operands[i].type))
            return "a 16-bit float type";
    if (op->action == IR_DO_OPAQUE)
        return "an instruction that is not modelled";
    if (op->action == IR_DO_CALL && ir_sources(instr)->kind == OPERAND_FUNCTION) {
        const char *callee = module->functions.items[ir_sources(instr)->index].name;
        return string_starts_with(callee, "llvm.") ? "an intrinsic that is not modelled" : NULL;
    }
    if ((op->action == IR_DO_LOAD || op->action == IR_DO_STORE) &&
        instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        return arena_printf(arena, "%s atomic", name);
    if (!nvvm_supports_row(op, NULL, NULL))
        return name;
    const Type *overloads[IR_OVERLOADS] = {0};
    if (op->signature)
        ir_op_overloads(op, ir_result_type(instr), ir_sources(instr), overloads);
    return nvvm_supports_row(op, overloads[0], NULL) ? NULL
                                                     : arena_printf(arena, "%s at this type", name);
}

static const char *describe_function(Arena *arena, const Module *module, const Function *function) {
    /* libNVVM takes the treatment of subnormals from its option -ftz. */
    LIST_EACH(attribute, &function->attributes) {
        if (strstr(*attribute, "denormal"))
            return "a function attribute for subnormals";
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            const char *what = describe_instr(arena, module, instr);
            if (what)
                return instr->line ? arena_printf(arena, "%s (line %u)", what, instr->line) : what;
        }
    }
    return NULL;
}

const char *nvvm_find_unsupported(Arena *arena, const Module *module) {
    LIST_EACH(symbol, &module->symbols) {
        OperandKind start = symbol->initialiser.kind;
        if (symbol->space == SPACE_LOCAL)
            return "a global variable in local memory";
        if (symbol->space == SPACE_SHARED && start != OPERAND_NONE && start != OPERAND_UNDEF &&
            start != OPERAND_POISON)
            return "an initialised variable in shared memory";
    }
    LIST_EACH(function, &module->functions) {
        const char *what = describe_function(arena, module, function);
        if (what)
            return what;
    }
    return NULL;
}

bool nvvm_relies_on_ordering(const Module *module) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (instr->choices[IR_CHOICE_ORDERING] > ORDER_RELAXED)
                    return true;
            }
        }
    }
    return false;
}

/* The start of the string in `target KEY = "VALUE"`, outside comments and strings; or NULL. */
static const char *find_target(const char *text, const char *key) {
    for (const char *at = text; *at; at += *at != '\0') {
        if (*at == ';' || *at == '"') {
            at += 1 + strcspn(at + 1, *at == ';' ? "\n" : "\"");
        } else if (string_starts_with(at, "target")) {
            const char *word = at + strlen("target") + strspn(at + strlen("target"), BLANKS);
            const char *after = string_starts_with(word, key) ? word + strlen(key) : "";
            after += strspn(after, BLANKS "=");
            if (*after == '"')
                return after + 1;
        }
    }
    return NULL;
}

static const char *skip_leading_comments(const char *text) {
    while (text[strspn(text, BLANKS)] == ';') {
        text += strspn(text, BLANKS);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return text;
}

/* One that is missing goes before the first line of code. */
static Bytes set_target(Arena *arena, Bytes text, const char *key, const char *value) {
    const char *start = find_target(text.data, key), *end;
    if (start) {
        end = start + strcspn(start, "\"");
    } else {
        start = end = skip_leading_comments(text.data);
        value = arena_printf(arena, "target %s = \"%s\"\n", key, value);
    }
    return bytes_of_string(
        arena_printf(arena, "%.*s%s%s", (int)(start - text.data), text.data, value, end));
}

static unsigned long unused_node_number(const char *text) {
    unsigned long unused = 0;
    for (const char *at = text; (at = strchr(at, '!')); at++)
        if (isdigit((unsigned char)at[1]) && strtoul(at + 1, NULL, 10) < INT32_MAX)
            unused = MAX_OF(unused, strtoul(at + 1, NULL, 10) + 1);
    return unused;
}

Bytes nvvm_adapt_text(Arena *arena, Bytes text) {
    text = set_target(arena, text, "triple", ir_triple(ARCH_NVIDIA));
    text = set_target(arena, text, "datalayout", NVVM_DATA_LAYOUT);
    if (strstr(text.data, "\n!nvvmir.version"))
        return text;
    unsigned long node = unused_node_number(text.data);
    return bytes_of_string(
        arena_printf(arena, "%s\n!nvvmir.version = !{!%lu}\n!%lu = " NVVM_VERSION_NODE "\n",
                     text.data, node, node));
}
