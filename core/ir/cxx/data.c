/* Instructions that move bits without computing: casts, selects, vectors and aggregates. */
#include <string.h>

#include "core/ir/cxx/printer.h"

enum { PROMOTED_BITS = 32 };

static CxxValue resize_scalar(CxxPrinter *printer, CxxValue value, const Type *to, bool is_signed) {
    if (to->bits < value.type->bits)
        return value.is_constant
                   ? cxx_number(printer, to, value.bits, false)
                   : cxx_wrap(printer, to, value.low_bits ? value.low_bits : value.text, false);
    value = cxx_with_sign(printer, value, is_signed);
    uint32_t from = cxx_container_bits(value.type->bits), container = cxx_container_bits(to->bits);
    /* Promotion does it, and gives an int. */
    if (container <= PROMOTED_BITS && from < PROMOTED_BITS)
        return (CxxValue){to, value.text, .is_signed = is_signed || container == PROMOTED_BITS};
    if (from == container)
        return (CxxValue){to, value.text, .is_signed = is_signed};
    return (CxxValue){to, cxx_cast(printer, cxx_type_name(printer, to, is_signed), value.text),
                      .is_signed = is_signed, .low_bits = value.text};
}

CxxValue cxx_resize(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    const Type *to = ir_result_type(instr);
    bool is_signed = ir_op_of(instr) == ir_op("sext");
    if (to->kind != TYPE_VECTOR)
        return resize_scalar(printer, *sources, to, is_signed);
    if (cxx_is_hip(printer) && cxx_is_native_vector(printer->arch, to) &&
        cxx_is_native_vector(printer->arch, sources->type))
        return cxx_apply(printer, instr->opcode->name, instr, to, sources, 1);
    CxxValue vector = cxx_of_items(printer, to);
    for (uint32_t i = 0; i < to->count; i++)
        vector.items[i] =
            resize_scalar(printer, cxx_member(printer, sources, i), to->element, is_signed);
    vector.is_signed = vector.items->is_signed;
    return vector;
}

static CxxValue reinterpret_scalar(CxxPrinter *printer, CxxValue value, const Type *to) {
    if (value.type->kind == TYPE_FLOAT && value.type != to)
        value = cxx_apply(printer, "bitcast", NULL, type_bits(to->bits), &value, 1);
    return value.type == to ? value : cxx_apply(printer, "bitcast", NULL, to, &value, 1);
}

/* `width` bits from bit `start` of unsigned integers that lie end to end. */
static CxxValue gather_bits(CxxPrinter *printer, const CxxValue *parts, uint32_t start,
                            uint32_t width) {
    uint32_t size = parts->type->bits, first = start / size, last = (start + width - 1) / size;
    if (size == width)
        return parts[first];
    const Type *promoted = type_bits(MAX_OF(cxx_container_bits(width), PROMOTED_BITS));
    Text bits = {0};
    for (uint32_t i = first; i <= last; i++) {
        const char *part = cxx_tight(printer, parts[i].text);
        if (i * size > start)
            part = CXX_TEXT(printer, "%s << %u",
                            cxx_cast(printer, cxx_type_name(printer, promoted, false), part),
                            i * size - start);
        else if (i * size < start)
            part = CXX_TEXT(printer, "%s >> %u", part, start - i * size);
        text_printf(&bits, "%s%s", i > first ? " | " : "", part);
    }
    return cxx_wrap(printer, type_bits(width), text_finish(&bits, printer->arena).data, false);
}

static CxxValue reinterpret_by_shifts(CxxPrinter *printer, CxxValue value, const Type *to) {
    const Type *from = type_scalar(value.type), *element = type_scalar(to);
    CxxValue *parts = ARENA_ARRAY(printer->arena, CxxValue, type_lanes(value.type));
    for (uint32_t i = 0; i < type_lanes(value.type); i++) {
        CxxValue part = value.type == from ? value : cxx_member(printer, &value, i);
        part = reinterpret_scalar(printer, part, type_bits(from->bits));
        parts[i] = cxx_with_sign(printer, part, false);
        if (from->bits > element->bits)
            parts[i] = cxx_stable(printer, parts[i]);
    }
    CxxValue *elements = ARENA_ARRAY(printer->arena, CxxValue, type_lanes(to));
    for (uint32_t i = 0; i < type_lanes(to); i++)
        elements[i] = reinterpret_scalar(
            printer, gather_bits(printer, parts, i * element->bits, element->bits), element);
    return to == element ? *elements : (CxxValue){to, .items = elements};
}

CxxValue cxx_reinterpret(CxxPrinter *printer, CxxValue value, const Type *to) {
    const Type *from = value.type;
    if (from == to)
        return value;
    if (from->kind != TYPE_VECTOR && to->kind != TYPE_VECTOR)
        return reinterpret_scalar(printer, value, to);
    if (!cxx_has_ir_layout(printer->arch, from) || !cxx_has_ir_layout(printer->arch, to))
        return reinterpret_by_shifts(printer, value, to);
    /* People do it in several ways. HIP's memcpy is a loop, which is slow to compile. */
    bool joins = type_lanes(from) > type_lanes(to);
    const char *to_name = cxx_type_name(printer, to, false);
    const char *from_name = cxx_type_name(printer, from, value.is_signed);
    const char *text = cxx_text(printer, value);
    if (cxx_is_hip(printer) && !joins)
        text = CXX_TEXT(printer, "__builtin_bit_cast(%s, %s)", to_name,
                        cxx_cast(printer, from_name, text));
    else
        text = CXX_TEXT(printer, "%s_cast<%s, %s>(%s)", joins ? "union" : "memcpy", to_name,
                        from_name, text);
    return cxx_variable(to, text, false);
}

CxxValue cxx_bitcast(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    return cxx_reinterpret(printer, *sources, ir_result_type(instr));
}

CxxValue cxx_first_source(UNUSED CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    sources->type = ir_result_type(instr);
    return *sources;
}

static CxxValue choose(CxxPrinter *printer, const char *condition, CxxValue a, CxxValue b) {
    bool is_signed = a.is_constant ? b.is_signed : a.is_signed;
    const char *first = cxx_text(printer, cxx_with_sign(printer, a, is_signed));
    const char *second = cxx_text(printer, cxx_with_sign(printer, b, is_signed));
    return (CxxValue){a.type,
                      CXX_TEXT(printer, "%s ? %s : %s", cxx_tight(printer, condition),
                               cxx_tight(printer, first), cxx_tight(printer, second)),
                      .is_signed = is_signed};
}

CxxValue cxx_select(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    if (sources->type->kind != TYPE_VECTOR)
        return choose(printer, sources->text, sources[1], sources[2]);
    CxxValue vector = cxx_of_items(printer, ir_result_type(instr));
    for (uint32_t lane = 0; lane < vector.type->count; lane++) {
        CxxValue in[3];
        for (uint32_t i = 0; i < COUNT_OF(in); i++)
            in[i] = cxx_member(printer, &sources[i], lane);
        vector.items[lane] = choose(printer, in[0].text, in[1], in[2]);
    }
    vector.is_signed = vector.items->is_signed;
    return vector;
}

static const char *is_lane(CxxPrinter *printer, CxxValue index, uint32_t lane) {
    return CXX_TEXT(printer, "%s == %u", cxx_tight(printer, index.text), lane);
}

/* An index past the end gives poison, so any element will do. */
CxxValue cxx_extract_element(CxxPrinter *printer, UNUSED const Instr *instr, CxxValue *sources) {
    const Type *type = sources->type;
    if (sources[1].is_constant)
        return cxx_member(printer, sources, (uint32_t)(sources[1].bits % type->count));
    CxxValue index = cxx_with_sign(printer, sources[1], false);
    bool is_native = cxx_is_native_vector(printer->arch, type);
    if (is_native && !cxx_is_hip(printer)) {
        index = cxx_stable(printer, index);
        CxxValue element = cxx_member(printer, sources, 0);
        for (uint32_t i = 1; i < type->count; i++)
            element = choose(printer, is_lane(printer, index, i), cxx_member(printer, sources, i),
                             element);
        return element;
    }
    if (known_bits_maximum(index.known, index.type->bits) >= type->count)
        index.text = CXX_TEXT(printer, "%s %% %u", cxx_tight(printer, index.text), type->count);
    CxxValue vector = cxx_stable(printer, *sources);
    return cxx_variable(
        type->element,
        CXX_TEXT(printer, "%s%s[%s]", vector.text, is_native ? "" : ".e", index.text),
        vector.is_signed);
}

CxxValue cxx_insert_element(CxxPrinter *printer, UNUSED const Instr *instr, CxxValue *sources) {
    CxxValue vector = cxx_of_items(printer, sources->type), element = sources[1],
             index = sources[2];
    if (!index.is_constant) {
        element = cxx_stable(printer, element);
        index = cxx_stable(printer, cxx_with_sign(printer, index, false));
    }
    for (uint32_t i = 0; i < vector.type->count; i++) {
        CxxValue old = cxx_member(printer, sources, i);
        if (index.is_constant)
            vector.items[i] = index.bits == i ? element : old;
        else
            vector.items[i] = choose(printer, is_lane(printer, index, i), element, old);
    }
    vector.is_signed = element.is_signed;
    return vector;
}

CxxValue cxx_shuffle(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    CxxValue vector = cxx_of_items(printer, ir_result_type(instr));
    uint32_t length = sources->type->count;
    for (uint32_t i = 0; i < vector.type->count; i++) {
        uint32_t lane =
            (uint32_t)(cxx_member(printer, &sources[2], i).bits % (Uint128)(2 * length));
        CxxValue *from = &sources[lane / length];
        if (from->items)
            from->items[lane % length] = cxx_stable(printer, from->items[lane % length]);
        vector.items[i] = cxx_member(printer, from, lane % length);
    }
    vector.is_signed = sources->is_signed;
    return vector;
}

CxxValue cxx_reverse(CxxPrinter *printer, UNUSED const Instr *instr, CxxValue *sources) {
    CxxValue vector = cxx_of_items(printer, sources->type);
    for (uint32_t i = 0; i < vector.type->count; i++)
        vector.items[i] = cxx_member(printer, sources, vector.type->count - 1 - i);
    vector.is_signed = sources->is_signed;
    return vector;
}

static const char *reduced_row(CxxPrinter *printer, const Instr *instr) {
    static const char *const renamed[][2] = {{"fmin", "llvm.minnum"},
                                             {"fmax", "llvm.maxnum"},
                                             {"fminimum", "llvm.minimum"},
                                             {"fmaximum", "llvm.maximum"}};
    const char *name = strrchr(instr->opcode->name, '.') + 1;
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (string_equal(name, renamed[i][0]))
            return renamed[i][1];
    return ir_op_find(name) ? name : CXX_TEXT(printer, "llvm.%s", name);
}

CxxValue cxx_reduce(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    bool has_start = ir_source_count(instr) > 1;
    CxxValue *vector = &sources[has_start];
    CxxValue total = has_start ? *sources : cxx_member(printer, vector, 0);
    const char *row = reduced_row(printer, instr);
    for (uint32_t i = !has_start; i < vector->type->count; i++) {
        CxxValue pair[] = {cxx_shortened(printer, total), cxx_member(printer, vector, i)};
        total = cxx_apply(printer, row, NULL, total.type, pair, COUNT_OF(pair));
    }
    return total;
}

CxxValue cxx_extract_value(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    CxxValue value = *sources;
    for (uint32_t i = 1; i < ir_source_count(instr); i++)
        value = cxx_member(printer, &value, (uint32_t)sources[i].bits);
    return value;
}

CxxValue cxx_insert_value(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    CxxValue whole = sources->is_reusable ? *sources : cxx_in_variable(printer, *sources, false);
    const char *place = whole.text;
    const Type *parent = whole.type;
    uint32_t last = ir_source_count(instr) - 1, index = (uint32_t)sources[last].bits;
    for (uint32_t i = 2; i <= last; i++) {
        place = CXX_TEXT(printer, "%s%s", place,
                         cxx_member_suffix(printer, parent, (uint32_t)sources[i].bits));
        parent = i < last ? cxx_member_type(parent, (uint32_t)sources[i].bits) : parent;
    }
    /* A bit-field drops the high bits itself. */
    CxxValue field = sources[1];
    bool truncates = cxx_is_bit_field(parent, index) && field.type->bits > 1 && field.low_bits;
    cxx_line(printer, "%s = %s;", place,
             truncates ? field.low_bits
                       : cxx_assigned(printer, field, cxx_member_is_signed(parent, index)));
    whole.is_reusable = true;
    return whole;
}
