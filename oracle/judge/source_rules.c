#include "oracle/judge/source_rules.h"

#include <string.h>

#include "core/ir/table.h"

enum { VECTOR_ALIGNMENT_LOG = 4 };

typedef struct PoisonRule {
    const char *opcode;
    const char *cause;
    bool is_certain;
} PoisonRule;

#define OVERFLOW "signed arithmetic overflows"
#define BAD_SHIFT "a shift count is negative, or not less than the width"
#define BAD_CONVERSION "a float is converted to an integer that cannot hold it"

/* CUDA's manual clamps a conversion. */
static const PoisonRule poison_rules[] = {
    {"add", OVERFLOW, true},      {"sub", OVERFLOW, true},    {"mul", OVERFLOW, true},
    {"llvm.abs", OVERFLOW, true}, {"shl", BAD_SHIFT, true},   {"lshr", BAD_SHIFT, true},
    {"ashr", BAD_SHIFT, true},    {"fptosi", BAD_CONVERSION}, {"fptoui", BAD_CONVERSION},
};

static const Instr *instr_on_line(const Module *module, uint32_t line) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (instr->line == line)
                    return instr;
            }
        }
    }
    return NULL;
}

static const PoisonRule *rule_on_line(const Module *module, uint32_t line) {
    const Instr *instr = instr_on_line(module, line);
    for (size_t i = 0; instr && i < COUNT_OF(poison_rules); i++)
        if (string_equal(instr->opcode->name, poison_rules[i].opcode))
            return &poison_rules[i];
    return NULL;
}

static bool meets_uninitialised(const Outcome *outcome) {
    return outcome->detail && strstr(outcome->detail, "uninitialised");
}

bool source_may_lose_bytes(const Kernel *kernel, const Outcome *outcome) {
    const char *text = kernel->original.data;
    if (!meets_uninitialised(outcome) || !strstr(text, "%union."))
        return false;
    LIST_EACH(function, &kernel->module->functions) {
        const ParamList *lists[] = {&function->params, &function->results};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            LIST_EACH(param, lists[i]) {
                if (param->value.type->kind == TYPE_STRUCT || param->flags & IR_BYVAL)
                    return true;
            }
        }
    }
    return false;
}

SourceFault source_find_fault(Arena *arena, const Kernel *kernel, const Outcome *outcome) {
    bool is_undefined = outcome->status == RUN_UNDEFINED;
    if (!is_undefined && outcome->status != RUN_OK)
        return (SourceFault){0};
    LIST_EACH(line, &outcome->origins) {
        const PoisonRule *rule = rule_on_line(kernel->module, *line);
        if (rule && (is_undefined || outcome->output_poison))
            return (SourceFault){
                arena_printf(arena, "line %u: %s, and the result is used", *line, rule->cause),
                rule->is_certain};
    }
    if (!is_undefined && !outcome->output_uninitialised)
        return (SourceFault){0};
    return (SourceFault){outcome->detail, !source_may_lose_bytes(kernel, outcome)};
}

Module *source_relax_rules(Arena *arena, const Module *module) {
    Module *relaxed = module_copy(arena, module);
    LIST_EACH(symbol, &relaxed->symbols) {
        symbol->align = MAX_OF(symbol->align, 1U << VECTOR_ALIGNMENT_LOG);
    }
    LIST_EACH(function, &relaxed->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                IrAction action = ir_op_of(instr)->action;
                uint8_t *align = &instr->choices[IR_CHOICE_ALIGN];
                if (action == IR_DO_ADDRESS)
                    instr->flags &= ~(IR_INBOUNDS | IR_NUSW | IR_NUW);
                if (action == IR_DO_ALLOCA)
                    *align = MAX_OF(*align, VECTOR_ALIGNMENT_LOG);
            }
        }
    }
    return relaxed;
}
