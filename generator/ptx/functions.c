#include "generator/ptx/functions.h"

#include "generator/ptx/emit.h"

static uint32_t bits_of(const Type *type) {
    return type->kind == TYPE_POINTER ? 64 : type->bits;
}

/* Fields are naturally aligned. With `field` past the last one, where that one ends. */
static uint32_t field_offset(const Type *type, uint32_t field) {
    uint32_t offset = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t size = bits_of(type->fields[i]) / 8;
        offset = (uint32_t)align_up(offset, size);
        if (i == field)
            break;
        offset += size;
    }
    return offset;
}

/* The ABI passes nothing narrower than 32 bits to a helper. */
static const Type *promoted(const Type *type) {
    return type->kind == TYPE_BITS && type->bits < 32 ? type_bits(32) : type;
}

static Operand param_symbol(Generator *gen, const Type *type) {
    Symbol symbol = {.space = SPACE_PARAM};
    if (type->kind == TYPE_STRUCT) {
        symbol.align = 1;
        for (uint32_t i = 0; i < type->count; i++)
            symbol.align = MAX_OF(symbol.align, bits_of(type->fields[i]) / 8);
        uint64_t size = align_up(field_offset(type, type->count), symbol.align);
        symbol.type = type_array(type_bits(8), (uint32_t)size);
    } else {
        symbol.type = type_unsigned(bits_of(type));
    }
    return symbol_operand(add_symbol(gen, "param", symbol));
}

void ptx_begin_function(Generator *gen, const FunctionSignature *signature) {
    bool in_registers = signature->result && chance(gen, 50); /* else in .param variables */
    Function *function = current_function(gen);
    function->flags = function->is_kernel ? PTX_VISIBLE : 0;
    for (uint32_t i = 0; i < signature->param_count + (signature->result != NULL); i++) {
        bool is_result = i == signature->param_count;
        const Type *type = is_result ? signature->result : signature->params[i];
        type = function->is_kernel ? type : promoted(type);
        Param param = {in_registers ? new_register(gen, bits_of(type)) : param_symbol(gen, type)};
        LIST_PUSH(gen->arena, is_result ? &function->results : &function->params, param);
    }
    ptx_state(gen)->endings.count = 0;
    ptx_state(gen)->signature = signature;
}

static Operand read_param(Generator *gen, Operand param, uint32_t offset, uint32_t bits) {
    if (param.kind == OPERAND_VARIABLE)
        return param;
    return EMIT_VALUE(gen, "ld.param.u#", bits, operand_address(gen->arena, param, offset));
}

static void write_param(Generator *gen, Operand param, Operand value) {
    if (param.kind == OPERAND_VARIABLE) {
        emit_move(gen, param, value);
        return;
    }
    value = in_register(gen, value);
    EMIT(gen, "st.param.u#", value.type->bits, operand_address(gen->arena, param, 0), value);
}

Operand ptx_parameter(Generator *gen, uint32_t index, uint32_t field, const Type *type) {
    const Function *function = current_function(gen);
    uint32_t offset =
        field == NO_INDEX ? 0 : field_offset(ptx_state(gen)->signature->params[index], field);
    uint32_t bits = bits_of(function->is_kernel ? type : promoted(type));
    Operand value = read_param(gen, function->params.items[index].value, offset, bits);
    if (type->kind == TYPE_POINTER && function->is_kernel && chance(gen, 25))
        value = EMIT_VALUE(gen, "cvta.to.global.u64", 64, value);
    return emit_resize(gen, value, bits_of(type), false);
}

Operand ptx_call(Generator *gen, uint32_t function, const FunctionSignature *signature,
                 const Operand *arguments) {
    bool in_registers =
        gen->module->functions.items[function].results.items[0].value.kind == OPERAND_VARIABLE;
    Operand passed[SIGNATURE_MAX_PARAMS];
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Type *type = promoted(signature->params[i]);
        passed[i] = in_register(gen, emit_resize(gen, arguments[i], bits_of(type), false));
        if (in_registers)
            continue;
        Operand param = param_symbol(gen, type);
        write_param(gen, param, passed[i]);
        passed[i] = param;
    }
    uint32_t bits = signature->result->bits;
    Operand result = in_registers ? new_register(gen, bits) : param_symbol(gen, signature->result);
    EMIT(gen, "call", 0, operand_list(gen->arena, NULL, &result, 1),
         {.kind = OPERAND_FUNCTION, .index = function},
         operand_list(gen->arena, NULL, passed, signature->param_count));
    return read_param(gen, result, 0, bits);
}

static void end_block(Generator *gen, Ending ending) {
    ending.block = gen->block;
    LIST_PUSH(gen->scratch, &ptx_state(gen)->endings, ending);
}

void ptx_jump(Generator *gen, uint32_t target) {
    end_block(gen, (Ending){.next = target});
}

void ptx_branch(Generator *gen, Operand condition, bool uniform, uint32_t if_true,
                uint32_t if_false) {
    uniform = uniform && has_feature(gen, FEATURE_PROMISES) && chance(gen, 50);
    if (uniform)
        note_feature(gen, FEATURE_PROMISES);
    gen->emitted++;
    end_block(gen, (Ending){0, if_false, condition, if_true, uniform});
}

void ptx_jump_table(Generator *gen, Operand index, const uint32_t *targets, uint32_t count) {
    Operand *labels = ARENA_ARRAY(gen->scratch, Operand, count);
    for (uint32_t i = 0; i < count; i++)
        labels[i] = operand_block(targets[i]);
    EMIT(gen, "brx.idx", 0, index, operand_list(gen->arena, NULL, labels, count));
    end_block(gen, (Ending){.next = NO_INDEX});
}

void ptx_leave(Generator *gen, Operand result) {
    bool is_kernel = result.kind == OPERAND_NONE;
    if (!is_kernel)
        write_param(gen, current_function(gen)->results.items[0].value, result);
    emit_spelled(gen, is_kernel && chance(gen, 20) ? "exit" : "ret", 0, NULL, 0);
    end_block(gen, (Ending){.next = NO_INDEX});
}

/* Writes the jumps that falling through cannot replace; returns the blocks in their order. */
static IndexList write_jumps(Generator *gen) {
    const PtxState *state = ptx_state(gen);
    IndexList order = {0};
    for (uint32_t i = 0; i < state->endings.count; i++) {
        Ending ending = state->endings.items[i];
        uint32_t follower =
            i + 1 < state->endings.count ? state->endings.items[i + 1].block : NO_INDEX;
        bool branches = ending.condition.kind != OPERAND_NONE;
        gen->block = ending.block;
        LIST_PUSH(gen->scratch, &order, gen->block);
        if (branches && ending.if_true == follower) {
            ending.if_true = ending.next;
            ending.next = follower;
            ending.condition.negated = !ending.condition.negated;
        }
        if (branches) {
            Instr branch = PTX_BUILD(gen->arena, ending.uniform ? "bra.uni" : "bra",
                                     operand_block(ending.if_true));
            branch.guard = ending.condition;
            instr_append(gen, branch);
            gen->emitted--; /* ptx_branch counted it */
        }
        if (ending.next == NO_INDEX || ending.next == follower)
            continue;
        if (branches) {
            gen->block = block_add(gen);
            LIST_PUSH(gen->scratch, &order, gen->block);
        }
        EMIT(gen, "bra", 0, operand_block(ending.next));
    }
    return order;
}

/* Renumbers the blocks that an operand names, and counts the variables. */
static void renumber_and_count(Operand *operand, const uint32_t *new_indices, uint32_t *mentions) {
    if (operand->kind == OPERAND_BLOCK)
        operand->index = new_indices[operand->index];
    else if (operand->kind == OPERAND_VARIABLE)
        mentions[operand->index]++;
    else if (operand->kind == OPERAND_LIST || operand->kind == OPERAND_ADDRESS)
        for (uint32_t i = 0; i < operand->count; i++)
            renumber_and_count(&operand->items[i], new_indices, mentions);
}

/* Turns `add t, s, 1; mov s, t` into `add s, s, 1`, so that slots cost no instructions. */
static void absorb_moves(Block *block, const uint32_t *mentions) {
    const Opcode *move = form_spelled("mov.b32")->opcode;
    uint32_t kept = 0;
    LIST_EACH(instr, &block->instrs) {
        Instr *previous = &block->instrs.items[kept ? kept - 1 : 0];
        bool absorbs = kept > 0 && instr->opcode == move && instr->guard.kind == OPERAND_NONE &&
                       instr->operands[1].kind == OPERAND_VARIABLE &&
                       mentions[instr->operands[1].index] == 2 && previous->result_count == 1 &&
                       previous->operands[0].kind == OPERAND_VARIABLE &&
                       previous->operands[0].index == instr->operands[1].index;
        if (absorbs)
            previous->operands[0].index = instr->operands[0].index;
        else
            block->instrs.items[kept++] = *instr;
    }
    block->instrs.count = kept;
}

void ptx_end_function(Generator *gen) {
    IndexList order = write_jumps(gen);
    Function *function = current_function(gen);
    Block *blocks = function->blocks.items;
    const Block *old_blocks = arena_copy(gen->scratch, blocks, order.count * sizeof *blocks);
    uint32_t *new_indices = ARENA_ARRAY(gen->scratch, uint32_t, order.count);
    uint32_t *mentions = ARENA_ARRAY(gen->scratch, uint32_t, function->variables.count);
    for (uint32_t i = 0; i < order.count; i++) {
        new_indices[order.items[i]] = i;
        blocks[i] = old_blocks[order.items[i]];
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            renumber_and_count(&instr->guard, new_indices, mentions);
            for (uint32_t i = 0; i < instr->operand_count; i++)
                renumber_and_count(&instr->operands[i], new_indices, mentions);
        }
    }
    LIST_EACH(block, &function->blocks)
        absorb_moves(block, mentions);
}
