/* Prints a block's instructions: finds each one's handler, and folds or declares its result. */
#include <string.h>

#include "core/ir/cxx/cxx.h"
#include "core/ir/cxx/printer.h"
#include "core/ir/cxx/spellings.h"

enum { THREAD_INDEX_BITS = 10 };

static CxxValue omit(UNUSED CxxPrinter *printer, UNUSED const Instr *instr,
                     UNUSED CxxValue *sources) {
    return (CxxValue){type_void()};
}

/* Its effect happens here, whatever uses its result. */
static CxxValue as_statement(CxxPrinter *printer, const Instr *instr, CxxValue value) {
    if (instr->result_count && printer->body.uses[instr->operands->index].count)
        return cxx_stable(printer, value);
    cxx_line(printer, "%s%s;", instr->result_count ? "(void)" : "",
             instr->result_count ? cxx_tight(printer, value.text) : value.text);
    return value;
}

static const char *argument_text(CxxPrinter *printer, const Param *param, CxxValue value) {
    if (!param->pointee)
        return cxx_assigned(printer, value, false);
    if (value.object && value.object->members)
        return value.object->name;
    cxx_refuse(printer, "a `byval` argument that is not a whole union");
    return "";
}

static CxxValue call(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    const Operand *target = ir_sources(instr);
    const Function *callee =
        target->kind == OPERAND_FUNCTION ? &printer->module->functions.items[target->index] : NULL;
    if (!callee || !callee->blocks.count || callee->is_kernel ||
        callee->params.count + 1 != ir_source_count(instr)) {
        cxx_refuse(printer, "a call of anything but a function that the module defines");
        return *sources;
    }
    bool is_method = cxx_is_method(callee);
    Text text = {0};
    if (is_method)
        text_printf(&text, "%s.", cxx_stable(printer, sources[1]).text);
    text_printf(&text, "%s(", cxx_function_name(printer, target->index));
    for (uint32_t i = 1 + is_method; i <= callee->params.count; i++)
        text_printf(&text, "%s%s", i > 1U + is_method ? ", " : "",
                    argument_text(printer, &callee->params.items[i - 1], sources[i]));
    text_append_char(&text, ')');
    return as_statement(
        printer, instr,
        cxx_variable(ir_result_type(instr), text_finish(&text, printer->arena).data, false));
}

static bool is_pure(const IrOp *op) {
    return op->family <= IR_FAMILY_THREAD || op->action == IR_DO_ADDRESS;
}

static CxxValue by_spelling(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    CxxValue value = cxx_apply(printer, instr->opcode->name, instr, ir_result_type(instr), sources,
                               ir_source_count(instr));
    return is_pure(ir_op_of(instr)) || printer->is_refused ? value
                                                           : as_statement(printer, instr, value);
}

/* NULL for a row that needs a spelling. */
static CxxHandler *own_handler(const IrOp *op) {
    static CxxHandler *const by_action[IR_ACTION_COUNT] = {
        [IR_DO_ADDRESS] = cxx_address, [IR_DO_ALLOCA] = cxx_alloca, [IR_DO_LOAD] = cxx_load,
        [IR_DO_STORE] = cxx_store,     [IR_DO_CALL] = call,         [IR_DO_LIFETIME] = omit,
        [IR_DO_ASSUME] = omit};
    static const struct {
        const char *row;
        CxxHandler *handler;
    } by_row[] = {
        {"trunc", cxx_resize},
        {"zext", cxx_resize},
        {"sext", cxx_resize},
        {"bitcast", cxx_bitcast},
        {"addrspacecast", cxx_first_source},
        {"freeze", cxx_first_source},
        {"llvm.expect", cxx_first_source},
        {"select", cxx_select},
        {"extractelement", cxx_extract_element},
        {"insertelement", cxx_insert_element},
        {"shufflevector", cxx_shuffle},
        {"llvm.vector.reverse", cxx_reverse},
        {"extractvalue", cxx_extract_value},
        {"insertvalue", cxx_insert_value},
        {"llvm.memcpy", cxx_copy},
        {"llvm.memcpy.inline", cxx_copy},
    };
    for (size_t i = 0; i < COUNT_OF(by_row); i++)
        if (string_equal(op->opcode.name, by_row[i].row))
            return by_row[i].handler;
    return string_starts_with(op->opcode.name, "llvm.vector.reduce.") ? cxx_reduce
                                                                      : by_action[op->action];
}

static CxxHandler *handler_of(const IrOp *op) {
    if (op->action == IR_DO_UPDATE || op->action == IR_DO_COMPARE_SWAP)
        return cxx_atomic;
    CxxHandler *own = own_handler(op);
    return own ? own : by_spelling;
}

bool cxx_has_row(const Arch *arch, const IrOp *op, const Type *source, const Type *result) {
    CxxFacts assumed =
        CXX_FIRST_IS_ZERO | (arch->family == ARCH_AMD ? CXX_PLAIN_SUM | CXX_PLAIN_PRODUCT : 0);
    if (result && result->kind == TYPE_STRUCT)
        result = result->fields[0];
    if (op->family > IR_FAMILY_CONVERT && result && result->kind == TYPE_VECTOR &&
        (arch->family == ARCH_AMD || result->bits != 32))
        return false;
    return own_handler(op) || cxx_find_spelling(arch, op->opcode.name, source, result, assumed, 0);
}

/* In `fabs(x) < limit ? x : 0`, the limit bounds the result. */
static void bound_by_test(const CxxPrinter *printer, const Instr *select, CxxValue *value) {
    const Operand *arms = ir_sources(select) + 1;
    const Instr *test = cxx_definition_as(&printer->body, ir_sources(select), "fcmp olt");
    const Instr *magnitude =
        test ? cxx_definition_as(&printer->body, ir_sources(test), "llvm.fabs") : NULL;
    Uint128 other, limit;
    if (!magnitude || !constant_is_splat(&arms[1], &other) || other ||
        !constant_is_splat(&ir_sources(test)[1], &limit))
        return;
    bool is_magnitude = cxx_is_same_variable(arms, magnitude->operands);
    FloatFormat format = type_scalar(magnitude->operands->type)->format;
    /* The greatest number below the limit. */
    KnownBits bound = known_bits_of_constant(
        &(Operand){OPERAND_CONSTANT, .type = type_float(format), .bits = limit - 1});
    if (limit && bound.finite &&
        (is_magnitude || cxx_is_same_variable(arms, ir_sources(magnitude)))) {
        value->known = (KnownBits){.finite = true, .exponent = MAX_OF(bound.exponent, 0)};
        value->is_magnitude = is_magnitude;
    }
}

/* It must hold for the value that is printed, even where the IR's is poison. */
static KnownBits known_bits_of(const Instr *instr, const CxxValue *sources) {
    const IrOp *op = ir_op_of(instr);
    KnownBits known[IR_MAX_SOURCES] = {0};
    uint32_t count = ir_source_count(instr);
    if (op->family == IR_FAMILY_THREAD &&
        (strstr(op->opcode.name, ".tid.") || strstr(op->opcode.name, ".workitem.")))
        return (KnownBits){UINT32_MAX << THREAD_INDEX_BITS, 31 - THREAD_INDEX_BITS};
    if (op->family > IR_FAMILY_CONVERT || count > IR_MAX_SOURCES)
        return *known;
    for (uint32_t i = 0; i < count; i++)
        known[i] = sources[i].known;
    uint32_t width = type_scalar(ir_result_type(instr))->bits;
    Uint128 shift;
    if (op->family == IR_FAMILY_SHIFT && constant_is_splat(&ir_sources(instr)[1], &shift) &&
        shift >= width)
        return (KnownBits){0};
    return known_bits_of_result(instr, known, &(IrFlags){0});
}

static void define(CxxPrinter *printer, uint32_t block, const Instr *instr, CxxValue value) {
    const CxxUses *uses = &printer->body.uses[instr->operands->index];
    bool is_folded = uses->count == 1 && uses->block == block;
    value.is_reusable &= is_folded && ir_op_of(instr) == ir_op("insertvalue");
    if (is_folded) {
        value = cxx_shortened(printer, value);
    } else if (value.items && value.type->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < value.type->count; i++)
            value.items[i] = cxx_stable(printer, value.items[i]);
    } else if (value.low_bits && value.type->kind == TYPE_BITS) {
        value = cxx_in_variable(printer, value, uses->wants_sign);
    } else {
        value = cxx_stable(printer, value);
    }
    printer->body.values[instr->operands->index] = value;
}

static void print_instr(CxxPrinter *printer, uint32_t block, const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    bool is_read = instr->result_count && printer->body.uses[instr->operands->index].count;
    if (is_pure(op) && !is_read)
        return;
    if (op->action == IR_DO_OPAQUE || op->family == IR_FAMILY_MATRIX) {
        cxx_refuse(printer, "`%s`", instr->text ? instr->text : op->opcode.name);
        return;
    }
    uint32_t count = ir_source_count(instr);
    CxxValue *sources = ARENA_ARRAY(printer->arena, CxxValue, count + 1);
    for (uint32_t i = op->action == IR_DO_CALL; i < count; i++)
        sources[i] = cxx_operand(printer, &ir_sources(instr)[i]);
    const Type *result = ir_result_type(instr);
    if (!cxx_is_aggregate(result) && !ir_type_in(result, IR_INTEGERS | IR_FLOATS))
        cxx_type_name(printer, result, false); /* refuses what has no name */
    if (printer->is_refused)
        return;
    KnownBits known = known_bits_of(instr, sources);
    CxxValue value = handler_of(op)(printer, instr, sources);
    value.known = value.is_constant ? value.known : known;
    value.is_magnitude = false;
    if (op == ir_op("select"))
        bound_by_test(printer, instr, &value);
    if (is_read && !printer->is_refused)
        define(printer, block, instr, value);
}

void cxx_print_block(CxxPrinter *printer, uint32_t block) {
    const Block *own = &printer->body.function->blocks.items[block];
    printer->body.block = block;
    for (uint32_t i = 0; i + 1 < own->instrs.count && !printer->is_refused; i++)
        if (ir_op_of(&own->instrs.items[i])->action != IR_DO_PHI)
            print_instr(printer, block, &own->instrs.items[i]);
}
