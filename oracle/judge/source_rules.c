#include "oracle/judge/source_rules.h"

#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/table.h"
#include "core/kernel_file/comments.h"
#include "core/kernel_file/kind.h"
#include "oracle/judge/source_accesses.h"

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

static uint64_t bytes_in_members(ArchFamily family, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->count * bytes_in_members(family, type->element);
    uint64_t bytes = type->kind == TYPE_STRUCT ? 0 : ir_store_size(family, type);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        bytes += bytes_in_members(family, type->fields[i]);
    return bytes;
}

static bool has_padded_type(ArchFamily family, const ParamList *params) {
    LIST_EACH(param, params) {
        const Type *type = param->value.type;
        if (bytes_in_members(family, type) < ir_allocation_size(family, type))
            return true;
    }
    return false;
}

/* As in `%union.Cell = type { %struct.Tagged }`. */
static bool has_union_of_struct(const char *text) {
    for (const char *line = text; *line; line = line_after(line)) {
        const char *body = memmem(line, strcspn(line, "\n"), " = type ", strlen(" = type "));
        if (body && string_starts_with(line + strspn(line, "%\""), "union.") &&
            memchr(body, '%', strcspn(body, "\n")))
            return true;
    }
    return false;
}

bool source_may_lose_bytes(const Kernel *kernel, const Outcome *outcome) {
    ArchFamily family = kernel->module->arch.family;
    if (!meets_uninitialised(outcome) || !has_union_of_struct(kernel->original.data))
        return false;
    LIST_EACH(function, &kernel->module->functions) {
        if (has_padded_type(family, &function->params) ||
            has_padded_type(family, &function->results))
            return true;
    }
    return false;
}

/* A parameter stands in parentheses, and has no initialiser. */
bool source_has_unchecked_restrict(Arena *arena, Bytes text) {
    const char *code = source_without_comments(arena, text.data);
    int depth = 0;
    for (const char *at = code; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (string_starts_with(at, "__restrict") && (depth <= 0 || at[strcspn(at, ",)=")] == '='))
            return true;
    }
    return strstr(code, "include \"");
}

SourceFault source_find_fault(const SourceCase *source, const SourceBuild *build, uint32_t launch,
                              const Outcome *outcome) {
    Arena *arena = source->arena;
    const Kernel *kernel = &build->kernel;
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
    const char *detail = is_undefined
                             ? outcome->detail
                             : source_find_uninitialised_result(source, build, launch, outcome);
    /* Each front end orders memory in its own way for CUDA's atomics and fences. */
    bool is_race = detail && strstr(detail, " races with ");
    return (SourceFault){detail, detail && !is_race && !source_may_lose_bytes(kernel, outcome),
                         is_race};
}

bool source_calls_math_library(const Module *module) {
    LIST_EACH(function, &module->functions) {
        if (reference_is_libdevice_math(function->name))
            return true;
    }
    return false;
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
