#include "oracle/judge/source_rules.h"

#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/table.h"
#include "core/kernel_file/comments.h"
#include "core/kernel_file/kind.h"
#include "oracle/judge/source_accesses.h"

enum { VECTOR_ALIGNMENT_LOG = 4, NARROWEST_CLAMPED = 32 };

typedef struct PoisonRule {
    const char *opcode;
    const char *cause;
    bool is_clamped; /* by CUDA's manual, which nvcc follows for 32 bits and more */
} PoisonRule;

#define OVERFLOW "signed arithmetic overflows"
#define BAD_SHIFT "a shift count is negative, or not less than the width"
#define BAD_CONVERSION "a float is converted to an integer that cannot hold it"
#define NOUNDEF "noundef is promised of"

static const PoisonRule poison_rules[] = {
    {"add", OVERFLOW},
    {"sub", OVERFLOW},
    {"mul", OVERFLOW},
    {"llvm.abs", OVERFLOW},
    {"shl", BAD_SHIFT},
    {"lshr", BAD_SHIFT},
    {"ashr", BAD_SHIFT},
    {"fptosi", BAD_CONVERSION, true},
    {"fptoui", BAD_CONVERSION, true},
};

typedef struct Place {
    const Function *function;
    const Instr *instr;
} Place;

/* Zeroed if the line has no instruction. */
static Place place_of_line(const Module *module, uint32_t line) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (instr->line == line)
                    return (Place){function, instr};
            }
        }
    }
    return (Place){0};
}

static const PoisonRule *rule_of(const Instr *instr) {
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

static const char *find_in_line(const char *line, const char *word) {
    return memmem(line, strcspn(line, "\n"), word, strlen(word));
}

static bool names_any(const char *line, const StringList *names) {
    LIST_EACH(name, names) {
        if (find_in_line(line, *name))
            return true;
    }
    return false;
}

/* Unions such as `%union.Cell = type { %struct.Tagged }`, and the types that hold one. */
static StringList types_with_union_of_struct(Arena *arena, const char *text) {
    StringList names = {0};
    for (uint32_t before = UINT32_MAX; before != names.count;) {
        before = names.count;
        for (const char *line = text; *line; line = line_after(line)) {
            const char *body = *line == '%' ? find_in_line(line, " = type ") : NULL;
            const char *name = body ? arena_substring(arena, line, (size_t)(body - line)) : NULL;
            if (!name || names_any(name, &names))
                continue;
            bool is_union = string_starts_with(name + strspn(name, "%\""), "union.");
            if (is_union ? find_in_line(body, "%") != NULL : names_any(body, &names))
                LIST_PUSH(arena, &names, name);
        }
    }
    return names;
}

/* A function has a variable for each parameter, and for its result. */
bool source_may_lose_bytes(Arena *arena, const Kernel *kernel, const Outcome *outcome) {
    if (!meets_uninitialised(outcome))
        return false;
    ArchFamily family = kernel->module->arch.family;
    StringList types = types_with_union_of_struct(arena, kernel->original.data);
    uint32_t number = 1;
    for (const char *line = kernel->original.data; *line; line = line_after(line), number++) {
        if (!names_any(line, &types) || !find_in_line(line, " = alloca "))
            continue;
        const Function *function = place_of_line(kernel->module, number).function;
        if (function && (has_padded_type(family, &function->params) ||
                         has_padded_type(family, &function->results)))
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

/* An intrinsic or inline PTX turns poison into a value that is merely unspecified. */
static SourceFault find_broken_rule(Arena *arena, const Module *module, const Outcome *outcome) {
    bool has_poison = outcome->status == RUN_UNDEFINED || outcome->output_poison;
    SourceFault found = {0};
    LIST_EACH(line, &outcome->origins) {
        const Instr *instr = place_of_line(module, *line).instr;
        const PoisonRule *rule = rule_of(instr);
        if (!rule || (rule->is_clamped && !has_poison))
            continue;
        const char *detail =
            arena_printf(arena, "line %u: %s, and the result is used", *line, rule->cause);
        if (!has_poison)
            return (SourceFault){.suspicion = detail};
        if (!rule->is_clamped || instr->operands[0].type->bits < NARROWEST_CLAMPED)
            return (SourceFault){detail, true};
        found.detail = found.detail ? found.detail : detail;
    }
    return found;
}

static const char *in_terms_of_source(Arena *arena, const char *detail) {
    const char *at = strstr(detail, NOUNDEF);
    return at ? arena_printf(arena, "%.*sa call, a return or a bool is given%s", (int)(at - detail),
                             detail, at + strlen(NOUNDEF))
              : detail;
}

SourceFault source_find_fault(const SourceCase *source, const SourceBuild *build, uint32_t launch,
                              const Outcome *outcome) {
    Arena *arena = source->arena;
    const Kernel *kernel = &build->kernel;
    bool is_undefined = outcome->status == RUN_UNDEFINED;
    if (!is_undefined && outcome->status != RUN_OK)
        return (SourceFault){0};
    SourceFault fault = find_broken_rule(arena, kernel->module, outcome);
    if (fault.detail)
        return fault;
    fault.detail = is_undefined ? in_terms_of_source(arena, outcome->detail)
                                : source_find_uninitialised_result(source, build, launch, outcome);
    /* Each front end orders memory in its own way for CUDA's atomics and fences. */
    fault.is_race = fault.detail && strstr(fault.detail, " races with ");
    bool may_lose_bytes = source_may_lose_bytes(arena, kernel, outcome);
    fault.is_certain = fault.detail && !fault.is_race && !may_lose_bytes;
    if (outcome->output_poison || (outcome->output_uninitialised && !may_lose_bytes))
        fault.suspicion = outcome->detail;
    return fault;
}

bool source_calls_math_library(const Module *module) {
    LIST_EACH(function, &module->functions) {
        if (reference_is_libdevice_math(function->name))
            return true;
    }
    return false;
}

Module *source_align_variables(Arena *arena, const Module *module) {
    Module *aligned = module_copy(arena, module);
    LIST_EACH(symbol, &aligned->symbols) {
        if (symbol->space != SPACE_PARAM)
            symbol->align = MAX_OF(symbol->align, 1U << VECTOR_ALIGNMENT_LOG);
    }
    return aligned;
}

Module *source_relax_rules(Arena *arena, const Module *module) {
    Module *relaxed = source_align_variables(arena, module);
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
