/* PTX's side of core/program/editor.h. */
#include "core/ptx/editor.h"

#include <string.h>

#include "core/program/edit.h"
#include "core/ptx/builder.h"
#include "core/ptx/ptx.h"
#include "core/ptx/selector.h"

#define OPAQUE_ZERO_NAME "opaque_zero"
#define EMIT(at, spelling, ...)                                                                    \
    cursor_insert((at), PTX_BUILD((at)->module->arena, (spelling), __VA_ARGS__))

static bool is_modelled(const Instr *instr) {
    const PtxOp *op = ptx_op_of(instr);
    return op != &ptx_unknown_op && op != &ptx_pragma_op && op != &ptx_label_op;
}

static const Type *number_type(const Type *type) {
    return type->bits && type->bits <= 128 ? type_bits(ptx_register_bits(type)) : NULL;
}

static bool depends_on_thread(const Instr *instr) {
    const Operand *source = instr->operand_count == 2 ? &instr->operands[1] : NULL;
    return source && source->kind == OPERAND_SPECIAL &&
           (source->index <= PTX_TID_Z || source->index >= PTX_LANEID);
}

static bool is_copy(const Instr *instr) {
    return string_equal(instr->opcode->name, "mov") && instr->operand_count == 2 &&
           instr->operands[0].kind == OPERAND_VARIABLE && !instr->operands[1].negated &&
           (instr->operands[1].kind == OPERAND_VARIABLE ||
            instr->operands[1].kind == OPERAND_CONSTANT);
}

static PtxRole role_of(const Instr *instr, uint32_t operand) {
    return is_modelled(instr) && operand < ptx_operand_count(instr)
               ? ptx_operand(instr, operand).role
               : PTX_IMMEDIATE;
}

static bool takes_variable(const Instr *instr, uint32_t operand) {
    return role_of(instr, operand) == PTX_SOURCE || role_of(instr, operand) == PTX_REGISTER;
}

/* ptxas refuses a constant outside an operand's range, which a register merely leaves unspecified.
 */
static bool takes_constant(const Instr *instr, uint32_t operand) {
    return role_of(instr, operand) == PTX_SOURCE && ptx_operand(instr, operand).bits > 1 &&
           ptx_operand(instr, operand).domain != PTX_IN_RANGE;
}

static bool suits(const PtxOperand *wanted, const Operand *operand) {
    if (operand->kind == OPERAND_LIST && wanted->role < PTX_ADDRESS) {
        for (uint32_t i = 0; i < operand->count; i++)
            if (!suits(wanted, &operand->items[i]))
                return false;
    }
    if (!ptx_selector_fits(wanted->select, operand->selector) ||
        (operand->negated && !wanted->may_be_negated && wanted->bits != 1))
        return false;
    if (operand->kind == OPERAND_CONSTANT)
        return wanted->role != PTX_REGISTER;
    if (operand->kind != OPERAND_VARIABLE || !operand->type || wanted->role >= PTX_ADDRESS)
        return true;
    uint32_t bits = ptx_register_bits(operand->type);
    return bits == wanted->bits || (wanted->may_be_wider && bits > wanted->bits);
}

/* Gives the instruction those suffixes, if the table has such a form for its operands. */
static bool respell(Instr *instr, const uint8_t *suffixes, const Arch *arch) {
    Text spelling = {0};
    text_append(&spelling, instr->opcode->name);
    for (const uint8_t *suffix = suffixes; *suffix; suffix++)
        text_printf(&spelling, ".%s", ptx_suffix_spelling((PtxSuffix)*suffix));
    PtxForms forms = ptx_forms_spelled(spelling.data, spelling.size);
    text_free(&spelling);
    LIST_EACH(form, &forms) {
        bool fits = ptx_form_takes(form, instr->operands, instr->operand_count) &&
                    (!arch || ptx_form_available(form, arch));
        for (uint32_t i = 0; fits && i < instr->operand_count; i++) {
            PtxOperand wanted = ptx_operand(form, i);
            fits = suits(&wanted, &instr->operands[i]);
        }
        if (!fits)
            continue;
        instr->opcode = form->opcode;
        memcpy(instr->choices, form->choices, sizeof form->choices);
        memcpy((void *)instr->types, (const void *)form->types, sizeof form->types);
        for (uint32_t i = 0; i < instr->operand_count; i++)
            if (instr->operands[i].kind == OPERAND_CONSTANT)
                instr->operands[i] =
                    operand_constant(ptx_operand(form, i).type, instr->operands[i].bits);
        return true;
    }
    return false;
}

static bool is_space(uint8_t suffix) {
    return ptx_suffix_space((PtxSuffix)suffix) != SPACE_GENERIC;
}

static bool drop_modifier(Instr *instr, uint32_t nth) {
    uint8_t suffixes[INSTR_CHOICES + 1] = {0};
    memcpy(suffixes, instr->choices, INSTR_CHOICES);
    for (uint32_t i = 0; is_modelled(instr) && suffixes[i]; i++) {
        if (ptx_suffix_type((PtxSuffix)suffixes[i]) || is_space(suffixes[i]) || nth--)
            continue;
        list_close_gap(suffixes, sizeof suffixes, i, 1);
        return respell(instr, suffixes, NULL);
    }
    return false;
}

/* Registers only ever go from 64 bits to 32. */
static bool retype(Instr *instr, const Arch *arch) {
    uint8_t suffixes[INSTR_CHOICES + 1] = {0};
    memcpy(suffixes, instr->choices, INSTR_CHOICES);
    if (!is_modelled(instr) || respell(instr, suffixes, NULL))
        return is_modelled(instr);
    for (uint8_t *suffix = suffixes; *suffix; suffix++)
        if (*suffix == PTX_B64 || *suffix == PTX_U64 || *suffix == PTX_S64 || *suffix == PTX_F64)
            (*suffix)--;
    return respell(instr, suffixes, arch);
}

static Instr jump(Arena *arena, uint32_t target) {
    return PTX_BUILD(arena, "bra", operand_block(target));
}

static Instr leave(Arena *arena) {
    return ptx_build(arena, "ret", &(Operand){0}, 0);
}

static const char *with_type(const Cursor *at, const char *name, const Type *type) {
    return type->bits == 1 ? arena_printf(at->module->arena, "%s.pred", name)
                           : arena_printf(at->module->arena, "%s.b%u", name, type->bits);
}

static void copy(Cursor *at, Operand result, Operand value) {
    const Type *type = number_type(cursor_function(at)->variables.items[result.index].type);
    result = operand_variable(result.index, type);
    /* Only cvt and loads write a byte. */
    if (type->bits == 8)
        EMIT(at, "cvt.u8.u8", result, value);
    else
        EMIT(at, with_type(at, "mov", type), result, value);
}

static Operand symbol_operand(uint32_t index) {
    return (Operand){.kind = OPERAND_SYMBOL, .index = index};
}

static Operand load_from(Cursor *at, const char *load, Operand base, const Type *type) {
    Operand value = cursor_new_variable(at, type);
    EMIT(at, with_type(at, load, type), value, operand_address(at->module->arena, base, 0));
    return value;
}

static Operand add_param(Cursor *at, const char *name, const Type *type) {
    if (type->kind == TYPE_POINTER)
        type = type_bits(64);
    Symbol symbol = {.name = name, .type = type, .space = SPACE_PARAM, .function = at->function};
    Operand param = symbol_operand(module_add_symbol(at->module, symbol));
    LIST_PUSH(at->module->arena, &cursor_function(at)->params, (Param){.value = param});
    return load_from(at, "ld.param", param, type);
}

static Operand read_axis(Cursor *at, Axis axis) {
    Operand value = cursor_new_variable(at, type_bits(32));
    uint32_t special = axis < AXIS_BLOCK_X ? PTX_TID_X + (uint32_t)axis
                                           : PTX_CTAID_X + (uint32_t)(axis - AXIS_BLOCK_X);
    EMIT(at, "mov.u32", value, ptx_special((PtxSpecial)special));
    return value;
}

static Operand word(uint32_t value) {
    return operand_constant(type_bits(32), value);
}

static Operand multiply_add(Cursor *at, Operand a, uint32_t factor, Operand c) {
    Operand sum = cursor_new_variable(at, type_bits(32));
    EMIT(at, "mad.lo.u32", sum, a, word(factor), c);
    return sum;
}

static Operand advance(Cursor *at, Operand pointer, Operand index, UNUSED const Type *type,
                       uint32_t stride) {
    Operand address = cursor_new_variable(at, type_bits(64));
    EMIT(at, "mad.wide.u32", address, index, word(stride), pointer);
    return address;
}

static Operand load(Cursor *at, Operand pointer, const Type *type, UNUSED uint32_t align) {
    return load_from(at, "ld.global", pointer, type);
}

static void store(Cursor *at, Operand pointer, Operand value, UNUSED uint32_t align) {
    EMIT(at, with_type(at, "st.global", value.type), operand_address(at->module->arena, pointer, 0),
         value);
}

/* Memory holds every register as it is, but for predicates. */
static Operand resize(Cursor *at, Operand value, const Type *type) {
    Operand result = cursor_new_variable(at, type);
    if (type->bits == 1)
        EMIT(at, "setp.ne.b32", result, value, word(0));
    else
        EMIT(at, "selp.b32", result, word(1), word(0), value);
    return result;
}

/* The host may write a module's variable, so the compiler cannot take it for zero. */
static Operand opaque_zero(Module *module) {
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (string_equal(module->symbols.items[i].name, OPAQUE_ZERO_NAME))
            return symbol_operand(i);
    return symbol_operand(
        module_add_symbol(module, (Symbol){.name = OPAQUE_ZERO_NAME,
                                           .type = type_bits(64),
                                           .space = SPACE_GLOBAL,
                                           .function = NO_INDEX,
                                           .flags = PTX_VISIBLE,
                                           .initialiser = operand_constant(type_bits(64), 0)}));
}

/* A selection keeps a value's bits even where they are only known to be some NaN. */
static Operand hide(Cursor *at, Operand value) {
    const Type *type = value.type;
    if (type->bits == 8 || type->bits == 128)
        return (Operand){0};
    const Type *loaded = type->bits == 1 ? type_bits(32) : type;
    Operand zero = load_from(at, "ld.global", opaque_zero(at->module), loaded);
    Operand never = cursor_new_variable(at, type_bits(1)), hidden = cursor_new_variable(at, type);
    EMIT(at, with_type(at, "setp.eq", loaded), never, zero, operand_constant(loaded, 1));
    if (type->bits == 1) {
        EMIT(at, "xor.pred", hidden, value, never);
        return hidden;
    }
    EMIT(at, with_type(at, "selp", type), hidden, zero, value, never);
    return hidden;
}

void ptx_copy_as_access(Cursor *at, const Instr *access, Operand value, Operand holder) {
    bool is_load = access->result_count;
    Operand to = is_load ? value : holder, from = is_load ? holder : value;
    uint32_t held = access->types[0]->bits;
    uint32_t bits = value.kind == OPERAND_VARIABLE
                        ? cursor_function(at)->variables.items[value.index].type->bits
                        : held;
    if (bits == held) {
        copy(at, to, from);
        return;
    }
    char sign = access->types[0]->kind == TYPE_SIGNED ? 's' : 'u';
    EMIT(at,
         arena_printf(at->module->arena, "cvt.%c%u.%c%u", sign, is_load ? bits : held, sign,
                      is_load ? held : bits),
         to, from);
}

typedef struct ParamRegister {
    uint32_t symbol;
    int64_t offset;
    Operand holder;
} ParamRegister;
typedef LIST(ParamRegister) ParamRegisters;

static Operand register_for(Arena *scratch, const Cursor *at, ParamRegisters *registers,
                            ParamRegister wanted, const Type *type) {
    LIST_EACH(known, registers) {
        if (known->symbol == wanted.symbol && known->offset == wanted.offset &&
            known->holder.type == type)
            return known->holder;
    }
    wanted.holder = cursor_new_variable(at, type);
    LIST_PUSH(scratch, registers, wanted);
    return wanted.holder;
}

static void turn_into_copies(Arena *scratch, Cursor *at, ParamRegisters *registers) {
    Instr access = *cursor_instr(at);
    const Operand *address = &access.operands[access.result_count];
    const Type *type = number_type(access.types[0]);
    OperandRefs values = {0};
    operand_add_leaves(scratch, &access.operands[!access.result_count], &values);
    ParamRegister place = {address->items[0].index, address->offset};
    cursor_remove(at);
    LIST_EACH(value, &values) {
        Operand holder = register_for(scratch, at, registers, place, type);
        place.offset += type->bits / 8;
        ptx_copy_as_access(at, &access, **value, holder);
    }
}

static bool *find_passed_symbols(Arena *scratch, Module *module, Function *function) {
    bool *passed = ARENA_ARRAY(scratch, bool, module->symbols.count);
    OperandRefs leaves = {0};
    LIST_EACH(param, &function->params) {
        operand_add_leaves(scratch, &param->value, &leaves);
    }
    LIST_EACH(result, &function->results) {
        operand_add_leaves(scratch, &result->value, &leaves);
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            bool may_call = ptx_effects(instr) & (EFFECT_CALLS | EFFECT_UNKNOWN);
            for (uint32_t i = 0; may_call && i < instr->operand_count; i++)
                operand_add_leaves(scratch, &instr->operands[i], &leaves);
        }
    }
    LIST_EACH(leaf, &leaves) {
        if ((*leaf)->kind == OPERAND_SYMBOL)
            passed[(*leaf)->index] = true;
    }
    return passed;
}

/* A .param that no call passes any more becomes registers. */
static void repair_calls(Module *module, uint32_t function) {
    Arena scratch = {0};
    ParamRegisters registers = {0};
    Cursor at = {module, function};
    const bool *passed = find_passed_symbols(&scratch, module, cursor_function(&at));
    for (; at.block < cursor_function(&at)->blocks.count; at.block++) {
        for (at.index = 0; at.index < cursor_block(&at)->instrs.count;) {
            const Instr *instr = cursor_instr(&at);
            const Operand *address = &instr->operands[instr->result_count];
            if (is_modelled(instr) && ptx_space(instr) == SPACE_PARAM &&
                address->kind == OPERAND_ADDRESS && address->items[0].kind == OPERAND_SYMBOL &&
                !passed[address->items[0].index])
                turn_into_copies(&scratch, &at, &registers);
            else
                at.index++;
        }
    }
    arena_free(&scratch);
}

const Editor ptx_editor = {
    .number_type = number_type,
    .depends_on_thread = depends_on_thread,
    .is_copy = is_copy,
    .takes_variable = takes_variable,
    .takes_constant = takes_constant,
    .drop_modifier = drop_modifier,
    .retype = retype,
    .name_operation = ptx_name_operation,
    .name_kind = ptx_name_kind,
    .jump = jump,
    .leave = leave,
    .copy = copy,
    .repair_calls = repair_calls,
    .add_param = add_param,
    .read_axis = read_axis,
    .multiply_add = multiply_add,
    .advance = advance,
    .load = load,
    .store = store,
    .resize = resize,
    .hide = hide,
};
