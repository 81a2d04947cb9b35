/* Replaces a fused or exotic instruction by a plain one that it contains, so that two kernels with
 * one bug come to look alike. */
#include "core/ir/ir.h"
#include "core/ir/table.h"
#include "core/ptx/builder.h"
#include "core/ptx/ptx.h"
#include "reducer/params.h"
#include "reducer/pass.h"

typedef struct PlainForm {
    const char *opcode, *plain;
    uint8_t sources[2]; /* in a reduction, each lane counts as one */
} PlainForm;

#define REDUCTION(name, plain)                                                                     \
    {                                                                                              \
        "llvm.vector.reduce." name, plain, {                                                       \
            0, 1                                                                                   \
        }                                                                                          \
    }

static const PlainForm ir_forms[] = {
    {"llvm.fma", "fmul", {0, 1}},
    {"llvm.fma", "fadd", {0, 2}},
    {"llvm.fma", "fadd", {1, 2}},
    {"llvm.fmuladd", "fmul", {0, 1}},
    {"llvm.fmuladd", "fadd", {0, 2}},
    {"llvm.fmuladd", "fadd", {1, 2}},
    {"llvm.uadd.sat", "add", {0, 1}},
    {"llvm.sadd.sat", "add", {0, 1}},
    {"llvm.usub.sat", "sub", {0, 1}},
    {"llvm.ssub.sat", "sub", {0, 1}},
    {"llvm.ushl.sat", "shl", {0, 1}},
    {"llvm.sshl.sat", "shl", {0, 1}},
    {"llvm.fshl", "shl", {0, 2}},
    {"llvm.fshr", "lshr", {1, 2}},
    {"llvm.amdgcn.mul.u24", "mul", {0, 1}},
    {"llvm.amdgcn.mul.i24", "mul", {0, 1}},
    REDUCTION("add", "add"),
    REDUCTION("mul", "mul"),
    REDUCTION("and", "and"),
    REDUCTION("or", "or"),
    REDUCTION("xor", "xor"),
    REDUCTION("smax", "llvm.smax"),
    REDUCTION("smin", "llvm.smin"),
    REDUCTION("umax", "llvm.umax"),
    REDUCTION("umin", "llvm.umin"),
    REDUCTION("fadd", "fadd"),
    REDUCTION("fmul", "fmul"),
    REDUCTION("fmax", "llvm.maxnum"),
    REDUCTION("fmin", "llvm.minnum"),
    REDUCTION("fmaximum", "llvm.maximum"),
    REDUCTION("fminimum", "llvm.minimum"),
    {NULL},
};

static const PlainForm ptx_forms[] = {
    {"mad", "mul", {0, 1}},   {"mad", "add", {0, 2}},
    {"mad", "add", {1, 2}},   {"mad24", "mul", {0, 1}},
    {"mad24", "add", {0, 2}}, {"mad24", "add", {1, 2}},
    {"fma", "mul", {0, 1}},   {"fma", "add", {0, 2}},
    {"fma", "add", {1, 2}},   {"madc", "addc", {0, 2}},
    {"madc", "addc", {1, 2}}, {"mul24", "mul", {0, 1}},
    {"addc", "add", {0, 1}},  {"subc", "sub", {0, 1}},
    {"sad", "sub", {0, 1}},   {"sad", "add", {0, 2}},
    {"lop3", "and", {0, 1}},  {"lop3", "or", {0, 1}},
    {"lop3", "xor", {0, 1}},  {"shf", "shl", {1, 2}},
    {"shf", "shr", {0, 2}},   {"vadd", "add", {0, 1}},
    {"vsub", "sub", {0, 1}},  {"vmin", "min", {0, 1}},
    {"vmax", "max", {0, 1}},  {NULL},
};

static const PlainForm *forms_of(const Module *module) {
    return module->language == &ptx_language ? ptx_forms : ir_forms;
}

static void propose_forms(UNUSED const ReduceState *state, const Graph *graph, uint32_t node,
                          ProposedEdits *out) {
    const Instr *instr = graph->nodes[node].instr;
    const PlainForm *forms = forms_of(graph->module);
    for (uint32_t row = 0, variant = 0; !instr->is_io && forms[row].opcode; row++)
        if (string_equal(forms[row].opcode, instr->opcode->name))
            propose(out, instr->id, variant++, row, DELAY_UNTIL_LAST);
}

static bool suits_form(const Instr *form, const Operand *operands, const Cursor *at) {
    for (uint32_t i = 0; i < 3; i++) {
        const Operand *operand = &operands[i];
        bool is_register = operand->kind == OPERAND_VARIABLE;
        if (operand->selector || operand->negated ||
            (is_register
                 ? ptx_register_bits(cursor_function(at)->variables.items[operand->index].type) !=
                       ptx_operand(form, i).bits
                 : operand->kind != OPERAND_CONSTANT || ptx_operand(form, i).role != PTX_SOURCE))
            return false;
    }
    return ptx_form_available(form, &at->module->arch);
}

/* Bit N of `kept` keeps the Nth suffix. */
static bool respell_ptx(const Cursor *at, const char *opcode, uint32_t kept,
                        const Operand *operands) {
    Instr *instr = cursor_instr(at);
    Text spelling = {0};
    text_append(&spelling, opcode);
    for (uint32_t i = 0; kept >> i; i++)
        if (kept >> i & 1)
            text_printf(&spelling, ".%s", ptx_suffix_spelling((PtxSuffix)instr->choices[i]));
    PtxForms forms = ptx_forms_spelled(spelling.data, spelling.size);
    text_free(&spelling);
    LIST_EACH(form, &forms) {
        if (!ptx_form_takes(form, operands, 3) || !suits_form(form, operands, at))
            continue;
        Instr plain = ptx_build_form(at->module->arena, form, operands);
        plain.guard = instr->guard;
        plain.id = instr->id;
        *instr = plain;
        return true;
    }
    return false;
}

/* It keeps as many suffixes as the plain instruction takes. */
static bool make_ptx_plain(const PlainForm *form, const Cursor *at) {
    const Instr *instr = cursor_instr(at);
    if (instr->result_count != 1 || form->sources[1] + 1U >= instr->operand_count)
        return false;
    const Operand operands[] = {instr->operands[0], instr->operands[1 + form->sources[0]],
                                instr->operands[1 + form->sources[1]]};
    uint32_t suffixes = 0;
    while (suffixes < INSTR_CHOICES && instr->choices[suffixes])
        suffixes++;
    for (uint32_t kept = (1U << suffixes) - 1; kept; kept--)
        if (respell_ptx(at, form->plain, kept, operands))
            return true;
    return false;
}

/* A constant, or else a new input with what the thread with the wrong output saw there. */
static Operand lane_of(const ReduceState *state, Kernel *candidate, Cursor *at,
                       const Operand *vector, uint32_t lane) {
    const Type *type = vector->type->element;
    if (vector->kind == OPERAND_LIST)
        return vector->items[lane];
    if (vector->kind == OPERAND_ZERO)
        return operand_constant(type, 0);
    /* An earlier edit of the candidate may have made the variable. */
    if (vector->kind != OPERAND_VARIABLE || at->function != state->entry ||
        vector->index >= state->graphs[at->function].carry)
        return (Operand){0};
    const TracedValue *seen = reduce_state_traced_value(state, at->function, vector->index,
                                                        state->wrong_thread, UINT32_MAX, 0);
    Launch *launch = candidate->launches.items;
    if (!seen || !seen->exact || launch_threads(launch) > 1)
        return (Operand){0};
    IoParam param = {type, state->variables[at->function][vector->index].varies};
    const Uint128 *value = &seen->elements[lane];
    Operand input = io_read_input(at, launch, param);
    LIST_PUSH(at->module->arena, &launch->args, io_input_arg(at->module->arena, param, &value, 1));
    return input;
}

static bool make_ir_plain(const ReduceState *state, const PlainForm *form, Kernel *candidate,
                          Cursor *at) {
    const Instr old = *cursor_instr(at);
    const Operand *sources = ir_sources(&old);
    uint32_t last = ir_source_count(&old) - 1;
    bool is_reduction =
        sources[last].type->kind == TYPE_VECTOR && ir_result_type(&old)->kind != TYPE_VECTOR;
    Operand operands[3] = {old.operands[0]};
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t source = form->sources[i];
        if (!is_reduction || source < last)
            operands[1 + i] = sources[source];
        else if (source - last < sources[last].type->count)
            operands[1 + i] = lane_of(state, candidate, at, &sources[last], source - last);
        if (operands[1 + i].type != ir_result_type(&old))
            return false;
        operands[1 + i].selector = 0;
    }
    Instr plain = instr_create(at->module->arena, &ir_op(form->plain)->opcode, operands, 3, 1);
    plain.flags = old.flags & IR_FAST_MATH;
    plain.id = old.id;
    *cursor_instr(at) = plain;
    return true;
}

static bool make_plain(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    const PlainForm *form = &forms_of(at->module)[edit->index];
    if (!string_equal(form->opcode, cursor_instr(at)->opcode->name))
        return false;
    return at->module->language == &ptx_language ? make_ptx_plain(form, at)
                                                 : make_ir_plain(state, form, candidate, at);
}

const Pass plain_pass = {PASS_ON_CODE, .propose_for = propose_forms, .apply = make_plain};
