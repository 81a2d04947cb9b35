/* Chooses a row's spelling, and fills in its placeholders. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "core/ir/cxx/printer.h"
#include "core/ir/cxx/spellings.h"
#include "core/ir/spelling.h"

enum { PROMOTED_BITS = 32 };

/* One use of a row. */
typedef struct Use {
    CxxPrinter *printer;
    const char *row;
    const Instr *instr;
    const Type *result;
    CxxValue *sources;
    uint32_t count;
    uint32_t field;
    bool is_signed;         /* the result, and $c */
    const char *asm_result; /* $R */
} Use;

static bool is_constant(const Use *use, uint32_t source, Uint128 bits) {
    return source < use->count && use->sources[source].is_constant &&
           use->sources[source].bits == bits;
}

static bool is_below(const CxxValue *value, Uint128 limit) {
    return known_bits_maximum(value->known, type_scalar(value->type)->bits) < limit;
}

static bool first_is_signed(const Use *use) {
    for (uint32_t i = 0; i < use->count; i++)
        if (!use->sources[i].is_constant)
            return use->sources[i].is_signed;
    return false;
}

/* The flag alone is not enough: the IR may compute poison, as long as it does not use it. */
static bool cannot_overflow(const Use *use) {
    KnownBits known[2] = {use->sources[0].known, use->sources[use->count - 1].known};
    IrFlags proven = 0;
    if (string_equal(use->row, "llvm.abs"))
        return known[0].spare_signs;
    if (use->instr && string_equal(use->row, "add") && is_constant(use, 1, 1) &&
        cxx_is_below_greatest(&use->printer->body, ir_sources(use->instr)))
        return true;
    if (use->instr && string_equal(use->row, use->instr->opcode->name) &&
        ir_op_of(use->instr)->family == IR_FAMILY_INTEGER && use->count == 2)
        known_bits_of_result(use->instr, known, &proven);
    return proven & IR_NSW && (use->instr->flags & IR_NSW || first_is_signed(use));
}

static bool is_in_range(const Use *use) {
    const CxxValue *first = use->sources;
    uint32_t width = type_scalar(use->result)->bits;
    if (type_scalar(first->type)->kind != TYPE_FLOAT)
        return is_below(&use->sources[use->count - 1], width);
    bool is_signed = string_equal(use->row, "fptosi");
    return first->known.finite && (is_signed || first->is_magnitude) &&
           first->known.exponent + !first->is_magnitude + is_signed <= (int32_t)width;
}

/* CUDA's widths are the powers of two up to 32. */
static bool has_whole_segments(const Use *use) {
    enum { WARP_SIZE = 32, SEGMENT_SHIFT = 8 };
    uint32_t last_lane = strstr(use->row, ".up.") ? 0 : WARP_SIZE - 1;
    for (uint32_t width = 1; width <= WARP_SIZE; width *= 2)
        if (is_constant(use, 3, (WARP_SIZE - width) << SEGMENT_SHIFT | last_lane))
            return true;
    return false;
}

static bool is_any_nan_right(const Use *use) {
    return use->sources->known.finite ||
           (use->instr && use->instr->result_count &&
            !use->printer->body.uses[use->instr->operands->index].shows_nan_bits);
}

static bool wants_hip_classes(const Use *use) {
    return use->instr && use->printer->body.function->flags & IR_NOUNWIND &&
           type_lanes(use->result) <= 2;
}

static CxxFacts float_facts(const Use *use) {
    static const CxxFacts facts[] = {[CXX_OPERATORS_FOR_SUMS] = CXX_PLAIN_SUM,
                                     [CXX_OPERATORS_FOR_ALL] = CXX_PLAIN_SUM | CXX_PLAIN_PRODUCT};
    CxxOperators operators = use->printer->operators;
    bool may_fuse = use->instr && use->instr->flags & IR_CONTRACT &&
                    !string_equal(use->row, "fdiv") && operators == CXX_OPERATORS_FOR_CONTRACTED;
    return facts[may_fuse ? CXX_OPERATORS_FOR_ALL : operators];
}

static CxxFacts facts_of(const Use *use) {
    enum { SIGN_SELECTORS = 0x8888 };
    if (!use->count)
        return 0;
    const CxxValue *last = &use->sources[use->count - 1];
    uint32_t width = MAX_OF(type_scalar(use->sources->type)->bits, 1);
    const struct {
        CxxFacts fact;
        bool holds;
    } facts[] = {
        {CXX_NO_SIGNED_OVERFLOW, cannot_overflow(use)},
        {CXX_IN_RANGE, is_in_range(use)},
        {CXX_ANY_NAN, is_any_nan_right(use)},
        {CXX_HIP_CLASSES, wants_hip_classes(use)},
        {CXX_FIRST_IS_ZERO, is_constant(use, 0, 0)},
        {CXX_THIRD_IS_ZERO, is_constant(use, 2, 0)},
        {CXX_SECOND_IS_ONES, is_constant(use, 1, low_mask128(width))},
        {CXX_SECOND_IS_FINITE, last->known.finite},
        {CXX_LAST_IS_NONZERO, last->is_constant && last->bits % width},
        {CXX_PLAIN_SELECTORS, (last->known.zeros & SIGN_SELECTORS) == SIGN_SELECTORS},
        {CXX_WHOLE_SEGMENTS, use->count > 3 && has_whole_segments(use)},
    };
    CxxFacts all = float_facts(use);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        all |= facts[i].holds ? facts[i].fact : 0;
    return all;
}

/* What $N and its like describe. */
static const Type *integer_type(const Use *use) {
    const Type *first = use->count ? type_scalar(use->sources->type) : NULL;
    bool is_ballot = first == type_bits(1) && ir_op(use->row)->family == IR_FAMILY_WARP;
    return first && first->kind == TYPE_BITS && !is_ballot ? first : type_scalar(use->result);
}

static const Type *promoted_type(const Type *type) {
    return type_bits(MAX_OF(cxx_container_bits(type->bits), PROMOTED_BITS));
}

static const char *wrapping_text(CxxPrinter *printer, CxxValue value) {
    const Type *promoted = promoted_type(value.type);
    if (value.is_constant)
        return cxx_number(printer, promoted, value.bits, false).text;
    if (!value.is_signed && value.type->bits > 16)
        return value.text;
    return cxx_cast(printer, cxx_type_name(printer, promoted, false),
                    value.low_bits ? value.low_bits : value.text);
}

static const char *count_text(CxxPrinter *printer, CxxValue count) {
    uint32_t width = count.type->bits;
    if (count.is_constant)
        return CXX_TEXT(printer, "%u", (unsigned)(count.bits % width));
    if (is_below(&count, width))
        return count.text;
    if (!(width & (width - 1)))
        return CXX_TEXT(printer, "%s & %u", cxx_tight(printer, count.text), width - 1);
    return CXX_TEXT(printer, "%s %% %u",
                    cxx_tight(printer, cxx_with_sign(printer, count, false).text), width);
}

static const char *result_name(const Use *use) {
    const Type *type =
        use->result->kind == TYPE_VOID && use->count ? use->sources->type : use->result;
    if (use->instr && ir_op_of(use->instr)->family >= IR_FAMILY_MEMORY && type->kind == TYPE_BITS &&
        (ir_op_of(use->instr)->action == IR_DO_LOAD || ir_op_of(use->instr)->action == IR_DO_STORE))
        return cxx_alias_name(use->printer, type, use->is_signed);
    return type == type_bits(1) ? "int" : cxx_type_name(use->printer, type, use->is_signed);
}

static const char *source_text(const Use *use, char kind, CxxValue source) {
    CxxPrinter *printer = use->printer;
    switch (kind) {
    case 's': return cxx_text(printer, cxx_with_sign(printer, source, true));
    case 'u': return cxx_text(printer, cxx_with_sign(printer, source, false));
    case 'c': return cxx_text(printer, cxx_with_sign(printer, source, first_is_signed(use)));
    case 'w': return wrapping_text(printer, source);
    case 'n': return count_text(printer, source);
    case 'i': return CXX_TEXT(printer, "%" PRIu64, (uint64_t)source.bits);
    case 'b':
        source = cxx_reinterpret(printer, source, type_bits(source.type->bits));
        return cxx_with_sign(printer, source, false).text;
    case 'p':
        return cxx_cast(printer, CXX_TEXT(printer, "%s *", result_name(use)),
                        cxx_text(printer, source));
    default: return cxx_text(printer, source);
    }
}

static const char *ordering_text(const Use *use, IrChoice which) {
    static const char *const names[] = {
        [ORDER_UNORDERED] = "__ATOMIC_RELAXED", [ORDER_RELAXED] = "__ATOMIC_RELAXED",
        [ORDER_ACQUIRE] = "__ATOMIC_ACQUIRE",   [ORDER_RELEASE] = "__ATOMIC_RELEASE",
        [ORDER_ACQ_REL] = "__ATOMIC_ACQ_REL",   [ORDER_SEQ_CST] = "__ATOMIC_SEQ_CST"};
    return names[use->instr->choices[which]];
}

static const char *scope_text(const Use *use) {
    static const char *const names[][2] = {
        [SCOPE_THREAD] = {"_block", "__HIP_MEMORY_SCOPE_SINGLETHREAD"},
        [SCOPE_WARP] = {"_block", "__HIP_MEMORY_SCOPE_WAVEFRONT"},
        [SCOPE_BLOCK] = {"_block", "__HIP_MEMORY_SCOPE_WORKGROUP"},
        [SCOPE_CLUSTER] = {"", "__HIP_MEMORY_SCOPE_AGENT"},
        [SCOPE_DEVICE] = {"", "__HIP_MEMORY_SCOPE_AGENT"},
        [SCOPE_SYSTEM] = {"_system", "__HIP_MEMORY_SCOPE_SYSTEM"}};
    return names[use->instr->choices[IR_CHOICE_SCOPE]][cxx_is_hip(use->printer)];
}

static const char *property_text(const Use *use, char letter) {
    CxxPrinter *printer = use->printer;
    const Type *integer = integer_type(use);
    uint32_t width = integer->bits;
    switch (letter) {
    case 'N': return CXX_TEXT(printer, "%u", width);
    case 'K': return CXX_TEXT(printer, "%u", width - 1);
    case 'P': return CXX_TEXT(printer, "%u", promoted_type(integer)->bits - width);
    case 'L': return cxx_number(printer, integer, low_mask128(width - 1) + 1, true).text;
    case 'G': return cxx_number(printer, integer, low_mask128(width - 1), true).text;
    case 'M': return cxx_number(printer, integer, low_mask128(width), false).text;
    case 'S':
    case 'U': return cxx_type_name(printer, promoted_type(integer), letter == 'S');
    case 'T': return result_name(use);
    case 'R': return use->asm_result;
    case 'F':
        return use->sources->type->bits == 16 ? "f16" : use->sources->type->bits == 32 ? "f" : "";
    case 'B': return cxx_is_hip(printer) ? "__builtin_" : "";
    case 'O': return ordering_text(use, IR_CHOICE_ORDERING);
    case 'E': return ordering_text(use, IR_CHOICE_FAILURE_ORDERING);
    case 'X': return scope_text(use);
    default: return ir_scope_word(ARCH_AMD, (Scope)use->instr->choices[IR_CHOICE_SCOPE]);
    }
}

/* The digit of a placeholder for a source; else NULL. */
static const char *source_digit(const char *placeholder) {
    const char *digit = placeholder + 1 + !!islower((unsigned char)placeholder[1]);
    return isdigit((unsigned char)*digit) ? digit : NULL;
}

static void stabilise_repeated(const Use *use, const char *text) {
    uint32_t seen = 0;
    for (const char *at = strchr(text, '$'); at; at = strchr(at + 1, '$')) {
        const char *digit = source_digit(at);
        if (!digit)
            continue;
        uint32_t source = (uint32_t)(*digit - '0');
        if (seen >> source & 1)
            use->sources[source] = cxx_stable(use->printer, use->sources[source]);
        seen |= 1U << source;
    }
}

static const char *fill_in(const Use *use, const char *text) {
    Text out = {0};
    stabilise_repeated(use, text);
    for (const char *at = text; *at;) {
        if (*at != '$') {
            text_append_char(&out, *at++);
            continue;
        }
        const char *digit = source_digit(at), *end = digit ? digit + 1 : at + 2;
        const char *part =
            digit ? source_text(use, at[1], use->sources[*digit - '0']) : property_text(use, at[1]);
        bool is_argument =
            at - text > 1 && (at[-1] == '(' || at[-2] == ',') && *end && strchr(",)", *end);
        if (at > text && at[-1] == '-' && *part == '-')
            part = CXX_TEXT(use->printer, "(%s)", part);
        else if (!is_argument && (digit || strchr("LGM", at[1])))
            part = cxx_tight(use->printer, part);
        text_append(&out, part);
        at = end;
    }
    return text_finish(&out, use->printer->arena).data;
}

static CxxValue spell(Use *use, const CxxSpelling *spelling) {
    CxxPrinter *printer = use->printer;
    const Type *type = use->result;
    use->is_signed =
        spelling->result == CXX_COMMON ? first_is_signed(use) : spelling->result == CXX_SIGNED;
    if (string_starts_with(spelling->text, "asm")) {
        use->asm_result = cxx_declare(printer, result_name(use), NULL);
        cxx_line(printer, "%s;", fill_in(use, spelling->text));
        return cxx_variable(type, use->asm_result, use->is_signed);
    }
    const char *text = fill_in(use, spelling->text);
    if (spelling->result == CXX_BITS)
        return cxx_reinterpret(printer, (CxxValue){type_bits(type->bits), text}, type);
    if (spelling->result == CXX_LOW_BITS ||
        (spelling->result == CXX_WRAPPING && type != promoted_type(type)))
        return cxx_wrap(printer, type, text,
                        type->bits > 1 && type->bits <= 16 && first_is_signed(use));
    CxxValue value = {type, text, .is_signed = use->is_signed};
    return type == type_bits(1) ? cxx_with_sign(printer, value, false) : value;
}

static CxxValue apply_to_field(Use use);

static CxxValue apply_via_float(Use use) {
    const Type *single = type_float(FLOAT_F32), *result = use.result;
    for (uint32_t i = 0; i < use.count; i++) {
        CxxValue wide = cxx_apply(use.printer, "fpext", NULL, single, &use.sources[i], 1);
        wide.known = use.sources[i].known;
        wide.is_magnitude = use.sources[i].is_magnitude;
        use.sources[i] = wide;
    }
    use.result = result->kind == TYPE_FLOAT ? single : result;
    CxxValue value = apply_to_field(use);
    return use.result == result ? value
                                : cxx_apply(use.printer, "fptrunc", NULL, result, &value, 1);
}

static CxxValue apply_to_elements(Use use) {
    CxxValue vector = cxx_of_items(use.printer, use.result), *wholes = use.sources;
    CxxValue elements[IR_MAX_SOURCES] = {0};
    use.sources = elements;
    use.result = use.result->element;
    for (uint32_t lane = 0; lane < vector.type->count; lane++) {
        for (uint32_t i = 0; i < use.count; i++)
            elements[i] = wholes[i].type->kind == TYPE_VECTOR
                              ? cxx_member(use.printer, &wholes[i], lane)
                              : wholes[i];
        vector.items[lane] = apply_to_field(use);
    }
    vector.is_signed = vector.items->is_signed;
    return vector;
}

static bool is_whole_vector(const Use *use, const Type *type) {
    return cxx_is_native_vector(use->printer->arch, type) &&
           (cxx_is_hip(use->printer) || type->bits == 32);
}

static const CxxSpelling *find(const Use *use, CxxFacts facts) {
    return cxx_find_spelling(use->printer->arch, use->row, use->count ? use->sources->type : NULL,
                             use->result, facts, use->field);
}

static CxxValue apply_to_field(Use use) {
    const CxxSpelling *spelling = NULL;
    const IrOp *op = ir_op(use.row);
    CxxFacts facts = facts_of(&use);
    /* A row without overloaded types takes its vectors whole. */
    bool is_elementwise =
        use.result->kind == TYPE_VECTOR && op->types && op->family <= IR_FAMILY_CONVERT;
    if (!is_elementwise)
        spelling = find(&use, facts);
    else if (is_whole_vector(&use, use.result) && is_whole_vector(&use, use.sources->type))
        spelling = find(&use, facts | CXX_WHOLE_VECTOR);
    if (spelling)
        return spelling->text ? spell(&use, spelling) : apply_via_float(use);
    if (is_elementwise)
        return apply_to_elements(use);
    cxx_refuse(use.printer, "`%s` with these operands", use.row);
    return cxx_variable(use.result, "0", false);
}

CxxValue cxx_apply(CxxPrinter *printer, const char *row, const Instr *instr, const Type *result,
                   CxxValue *sources, uint32_t count) {
    Use use = {printer, row, instr, result, sources, count};
    if (result->kind != TYPE_STRUCT)
        return apply_to_field(use);
    CxxValue pair = cxx_of_items(printer, result);
    for (uint32_t i = 0; i < count; i++)
        sources[i] = cxx_stable(printer, sources[i]);
    for (; use.field < result->count; use.field++) {
        use.result = result->fields[use.field];
        pair.items[use.field] = apply_to_field(use);
    }
    return pair;
}
