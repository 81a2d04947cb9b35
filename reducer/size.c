#include "reducer/size.h"

#include <string.h>

#include "core/program/edit.h"

enum { VARIABLE_DETAIL = 140 };

/* Always below VARIABLE_DETAIL. */
static uint64_t number_detail(Uint128 bits) {
    return bits <= 1 ? (uint64_t)bits
                     : 2 + count_ones((uint64_t)bits) + count_ones((uint64_t)(bits >> 64));
}

static uint64_t operand_detail(const Operand *operand) {
    uint64_t detail = 1U + operand->negated + (operand->selector != 0);
    if (operand->kind == OPERAND_CONSTANT)
        return detail + number_detail(operand->bits);
    if (operand->kind != OPERAND_LIST && operand->kind != OPERAND_ADDRESS)
        return operand->kind == OPERAND_NONE ? 0 : detail + VARIABLE_DETAIL;
    for (uint32_t i = 0; i < operand->count; i++)
        detail += operand_detail(&operand->items[i]);
    return detail + number_detail((uint64_t)operand->offset);
}

static uint64_t instr_detail(const Instr *instr) {
    /* Plain instructions have the short names. */
    uint64_t detail =
        strlen(instr->opcode->name) + count_ones(instr->flags) + operand_detail(&instr->guard);
    for (uint32_t i = 0; i < INSTR_CHOICES; i++)
        detail += instr->choices[i] != 0;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        detail += operand_detail(&instr->operands[i]);
    return detail;
}

static uint64_t arg_detail(const Arg *arg) {
    uint64_t detail = 1 + number_detail(arg->bits);
    for (uint32_t i = 0; arg->kind == ARG_STRUCT && i < arg->count; i++)
        detail += arg_detail(&arg->fields[i]);
    for (size_t i = 0, size = arg_buffer_bytes(arg); i < size; i++)
        detail += 1 + number_detail(arg->bytes[i]);
    return detail;
}

static void add_function(const Module *module, const Function *function, Size *size) {
    size->detail += count_ones(function->flags) + function->attributes.count +
                    (function->max_threads != 0) + (function->max_registers != 0);
    LIST_EACH(param, &function->params) {
        size->detail += 1 + count_ones(param->flags) + operand_detail(&param->range);
    }
    LIST_EACH(variable, &function->variables) {
        size->detail += variable->type->bits;
    }
    LIST_EACH(block, &function->blocks) {
        size->instructions += block->instrs.count;
        LIST_EACH(instr, &block->instrs) {
            size->work += !instr->is_io && !module_editor(module)->is_copy(instr);
            size->detail += instr_detail(instr);
        }
    }
}

Size size_of_kernel(const Kernel *kernel) {
    const Module *module = kernel->module;
    const Launch *launch = kernel->launches.items;
    Size size = {.threads = launch_threads(launch),
                 .detail = module->directives.count + module->symbols.count,
                 .data = launch->shared_bytes};
    LIST_EACH(function, &module->functions) {
        add_function(module, function, &size);
    }
    LIST_EACH(arg, &launch->args) {
        size.data += arg_detail(arg);
    }
    return size;
}

int size_compare(const Size *a, const Size *b) {
    const uint64_t keys[][2] = {{a->work, b->work},
                                {a->instructions, b->instructions},
                                {a->threads, b->threads},
                                {a->detail, b->detail},
                                {a->data, b->data}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}
