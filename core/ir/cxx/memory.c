/* Addresses, and the instructions that use them. */
#include <inttypes.h>

#include "core/ir/cxx/printer.h"

enum { LARGEST_STRIDE = 1 << 20, WIDEST_SAFE_INDEX = 33 };

CxxValue cxx_address_of(CxxPrinter *printer, CxxObject object, const Type *pointer) {
    return (CxxValue){pointer, CXX_TEXT(printer, "(char *)&%s", object.name),
                      .object = arena_copy(printer->arena, &object, sizeof object)};
}

/* The offset is a long long. Where it might overflow, it wraps. */
static void add_index(CxxPrinter *printer, CxxValue *pointer, CxxValue index, uint64_t stride) {
    uint32_t width = index.type->bits;
    bool is_natural = index.known.zeros >> (width - 1) & 1;
    const char *term =
        is_natural && width <= 32 ? index.text : cxx_with_sign(printer, index, true).text;
    bool may_overflow = width - index.known.spare_signs > WIDEST_SAFE_INDEX ||
                        stride > LARGEST_STRIDE || pointer->may_be_far;
    term = CXX_TEXT(printer, "%s * %" PRIu64 "%sll", cxx_tight(printer, term), stride,
                    may_overflow ? "u" : "");
    if (pointer->offset)
        term = CXX_TEXT(printer, "%s + %s", pointer->offset, term);
    pointer->offset = may_overflow ? cxx_cast(printer, "long long", term) : term;
    pointer->may_be_far = may_overflow;
}

CxxValue cxx_address(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    ArchFamily family = printer->arch->family;
    CxxValue pointer = *sources;
    const Type *type = instr->types[0];
    for (uint32_t i = 1; i < ir_source_count(instr); i++) {
        CxxValue index = sources[i];
        uint64_t step = 0;
        if (index.type->kind != TYPE_BITS || index.type->bits > 64 ||
            (i > 1 && type->kind == TYPE_VECTOR)) {
            cxx_refuse(printer, "`getelementptr` with vectors or a wide index");
        } else if (i > 1 && type->kind == TYPE_STRUCT) {
            step = ir_field_offset(family, type, (uint32_t)index.bits);
            type = type->fields[index.bits];
        } else {
            type = i > 1 ? type->element : type;
            uint64_t stride = ir_allocation_size(family, type);
            if (index.is_constant)
                step = (uint64_t)sign_extend128(index.bits, index.type->bits) * stride;
            else
                add_index(printer, &pointer, index, stride);
        }
        pointer.displacement = (int64_t)((uint64_t)pointer.displacement + step);
    }
    return pointer;
}

/* It starts as zeros, since the IR may read what it never wrote, and C++ may not. */
CxxValue cxx_alloca(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    CxxObject object = {.type = instr->types[0]};
    if (!sources->is_constant || sources->bits != 1 || printer->body.depth)
        cxx_refuse(printer, "an `alloca` with a count, or in a branch");
    object.members = cxx_union_members(printer, object.type);
    if (!cxx_has_ir_layout(printer->arch, object.type))
        object.type = type_array(type_bits(8),
                                 (uint32_t)ir_allocation_size(printer->arch->family, object.type));
    const char *name = object.members ? cxx_union_name(printer, object.members)
                                      : cxx_type_name(printer, object.type, false);
    uint64_t alignment = ir_alignment(instr, IR_CHOICE_ALIGN);
    if (!object.members && alignment > ir_type_alignment(printer->arch->family, object.type))
        name = CXX_TEXT(printer, "alignas(%" PRIu64 ") %s", alignment, name);
    object.name = cxx_declare(printer, name, "{}");
    return cxx_address_of(printer, object, ir_result_type(instr));
}

/* The member of the object that has this address and type. Its text is NULL if there is none. */
static CxxValue named_member(CxxPrinter *printer, CxxValue pointer, const Type *wanted) {
    ArchFamily family = printer->arch->family;
    const CxxObject *object = pointer.object;
    if (!object || pointer.offset || pointer.displacement < 0)
        return (CxxValue){0};
    const Type *type = object->members ? object->members : object->type;
    CxxValue place = cxx_variable(type, object->name, false);
    if (object->members) {
        uint32_t member = 0;
        while (type->fields[member] != wanted)
            member++;
        return cxx_member(printer, &place, member);
    }
    uint64_t offset = (uint64_t)pointer.displacement;
    while (place.type != wanted && cxx_is_aggregate(place.type)) {
        type = place.type;
        uint64_t stride = type->kind == TYPE_ARRAY ? ir_allocation_size(family, type->element) : 0;
        uint32_t index =
            stride ? (uint32_t)MIN_OF(offset / stride, type->count - 1) : type->count - 1;
        while (!stride && ir_field_offset(family, type, index) > offset)
            index--;
        offset -= stride ? index * stride : ir_field_offset(family, type, index);
        place = cxx_member(printer, &place, index);
    }
    return place.type == wanted && !offset ? place : (CxxValue){0};
}

typedef struct Place {
    CxxValue pointer;
    uint64_t alignment;
    bool is_volatile;
} Place;

static Place place_of(const Instr *instr, CxxValue pointer) {
    return (Place){pointer, ir_alignment(instr, IR_CHOICE_ALIGN), instr->flags & IR_VOLATILE};
}

static Place place_of_member(CxxPrinter *printer, Place place, const Type *type, uint32_t index) {
    ArchFamily family = printer->arch->family;
    uint64_t offset = type->kind == TYPE_STRUCT  ? ir_field_offset(family, type, index)
                      : type->kind == TYPE_ARRAY ? index * ir_allocation_size(family, type->element)
                                                 : (uint64_t)index * type->element->bits / 8;
    if (type->kind == TYPE_VECTOR && type->element->bits % 8)
        cxx_refuse(printer, "a vector in memory whose elements are not whole bytes");
    place.pointer.displacement += (int64_t)offset;
    while (offset % place.alignment)
        place.alignment /= 2;
    return place;
}

/* An lvalue for it. Its text is NULL if it must be accessed in some other way. */
static CxxValue lvalue(CxxPrinter *printer, Place place, const Type *type, bool is_signed) {
    const Arch *arch = printer->arch;
    CxxValue member = named_member(printer, place.pointer, type);
    if (member.text)
        return member;
    /* A class has no volatile copy, and an alias of it covers only some accesses. */
    bool is_class = arch->family != ARCH_AMD && type->kind == TYPE_FLOAT && type->bits == 16;
    if ((!cxx_has_ir_layout(arch, type) && type != type_bits(128)) || cxx_is_aggregate(type) ||
        is_class || (type->kind == TYPE_VECTOR && !cxx_is_native_vector(arch, type)) ||
        place.alignment < ir_store_size(arch->family, type))
        return (CxxValue){0};
    CxxValue value = cxx_variable(type, NULL, is_signed);
    const char *name = cxx_alias_name(printer, type, value.is_signed);
    bool is_volatile = place.is_volatile && type->kind != TYPE_VECTOR;
    value.text = CXX_TEXT(printer, "*(%s%s *)%s", is_volatile ? "volatile " : "", name,
                          cxx_tight(printer, cxx_text(printer, place.pointer)));
    if (type->kind == TYPE_VECTOR && !cxx_is_hip(printer))
        value.text = CXX_TEXT(printer, "(%s)->v", value.text + 1);
    return value;
}

static void copy_bytes(CxxPrinter *printer, const char *to, const char *from, const Type *type) {
    if (type->kind == TYPE_POINTER && !cxx_has_ir_layout(printer->arch, type))
        cxx_refuse(printer, "a 32-bit pointer in memory");
    cxx_line(printer, "%smemcpy(%s, %s, %" PRIu64 ");", cxx_is_hip(printer) ? "__builtin_" : "", to,
             from, ir_store_size(printer->arch->family, type));
}

static bool has_members(const Type *type) {
    return type->kind == TYPE_VECTOR || cxx_is_aggregate(type);
}

static CxxValue load(CxxPrinter *printer, Place place, const Type *type, bool is_signed) {
    CxxValue value = lvalue(printer, place, type, is_signed);
    if (value.text)
        return cxx_in_variable(printer, value, value.is_signed);
    if (type->kind == TYPE_FLOAT)
        return cxx_reinterpret(printer, load(printer, place, type_bits(type->bits), false), type);
    if (has_members(type)) {
        value = cxx_of_items(printer, type);
        place.pointer = cxx_stable(printer, place.pointer);
        for (uint32_t i = 0; i < type->count; i++)
            value.items[i] = load(printer, place_of_member(printer, place, type, i),
                                  cxx_member_type(type, i), is_signed);
        value.is_signed = type->kind == TYPE_VECTOR && value.items->is_signed;
        return value;
    }
    const Type *container =
        type->kind == TYPE_BITS ? type_bits(cxx_container_bits(type->bits)) : type;
    const char *name = cxx_declare(printer, cxx_type_name(printer, container, false), "0");
    copy_bytes(printer, CXX_TEXT(printer, "&%s", name), cxx_text(printer, place.pointer), type);
    return type->bits % 8 ? cxx_wrap(printer, type, name, false) : cxx_variable(type, name, false);
}

static void store(CxxPrinter *printer, Place place, CxxValue value) {
    const Type *type = value.type;
    CxxValue target = lvalue(printer, place, type, value.is_signed);
    if (target.text) {
        cxx_line(printer, "%s = %s;", target.text, cxx_assigned(printer, value, target.is_signed));
    } else if (type->kind == TYPE_FLOAT) {
        store(printer, place, cxx_reinterpret(printer, value, type_bits(type->bits)));
    } else if (has_members(type)) {
        place.pointer = cxx_stable(printer, place.pointer);
        for (uint32_t i = 0; i < type->count; i++)
            store(printer, place_of_member(printer, place, type, i),
                  cxx_member(printer, &value, i));
    } else {
        const char *name = cxx_in_variable(printer, value, false).text;
        copy_bytes(printer, cxx_text(printer, place.pointer), CXX_TEXT(printer, "&%s", name), type);
    }
}

CxxValue cxx_load(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    if (instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        return cxx_atomic(printer, instr, sources);
    return load(printer, place_of(instr, *sources), ir_result_type(instr),
                printer->body.uses[instr->operands->index].wants_sign);
}

CxxValue cxx_store(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    if (instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        return cxx_atomic(printer, instr, sources);
    store(printer, place_of(instr, sources[1]), sources[0]);
    return (CxxValue){type_void()};
}

CxxValue cxx_copy(CxxPrinter *printer, UNUSED const Instr *instr, CxxValue *sources) {
    const CxxObject *to = sources[0].object, *from = sources[1].object;
    if (to && to->members) {
        cxx_line(printer, "%s = %s;", to->name, from->name);
        return (CxxValue){type_void()};
    }
    const char *addresses[2];
    for (uint32_t i = 0; i < COUNT_OF(addresses); i++)
        addresses[i] = cxx_text(printer, cxx_stable(printer, sources[i]));
    /* The IR may copy bytes onto themselves. */
    bool are_apart = to && from && !string_equal(to->name, from->name);
    cxx_line(printer, "%s%smemcpy(%s, %s, %s);",
             are_apart ? "" : CXX_TEXT(printer, "if (%s != %s) ", addresses[0], addresses[1]),
             cxx_is_hip(printer) ? "__builtin_" : "", addresses[0], addresses[1],
             cxx_with_sign(printer, sources[2], false).text);
    return (CxxValue){type_void()};
}

/* CUDA's atomics are relaxed, so fences give them their ordering. */
static void order(CxxPrinter *printer, const Instr *instr, bool is_needed) {
    if (is_needed && !cxx_is_hip(printer))
        cxx_line(printer, "%s;", cxx_apply(printer, "fence", instr, type_void(), NULL, 0).text);
}

/* What only moves a float moves its bits. */
static const Type *atomic_type(const Instr *instr, const Type *type) {
    bool computes = string_starts_with(instr->opcode->name, "atomicrmw f");
    return type->kind == TYPE_FLOAT && !computes ? type_bits(type->bits) : type;
}

CxxValue cxx_atomic(CxxPrinter *printer, const Instr *instr, CxxValue *sources) {
    Ordering ordering = instr->choices[IR_CHOICE_ORDERING];
    bool compares = ir_op_of(instr)->action == IR_DO_COMPARE_SWAP;
    const Type *type = compares ? sources[1].type : ir_result_type(instr);
    for (uint32_t i = 0; i < ir_source_count(instr); i++) {
        sources[i] = cxx_reinterpret(printer, sources[i], atomic_type(instr, sources[i].type));
        /* clang takes a variable's address plus an offset to be misaligned, and rejects it. */
        if (sources[i].object)
            sources[i] = cxx_in_variable(printer, sources[i], false);
    }
    if (compares)
        sources[1] = cxx_stable(printer, sources[1]);
    if (type->kind == TYPE_VECTOR && (cxx_is_hip(printer) || type->bits != 32))
        cxx_refuse(printer, "an atomic vector");
    order(printer, instr, ordering_releases(ordering));
    CxxValue old = cxx_apply(printer, instr->opcode->name, instr, atomic_type(instr, type), sources,
                             ir_source_count(instr));
    bool is_read = instr->result_count && printer->body.uses[instr->operands->index].count;
    if (is_read || ir_op_of(instr)->action == IR_DO_LOAD)
        old = cxx_reinterpret(printer, cxx_in_variable(printer, old, old.is_signed), type);
    else
        cxx_line(printer, "%s;", old.text);
    order(printer, instr,
          ordering_acquires(ordering) ||
              (compares && ordering_acquires(instr->choices[IR_CHOICE_FAILURE_ORDERING])));
    if (!compares || !is_read)
        return old;
    CxxValue pair = cxx_of_items(printer, ir_result_type(instr));
    pair.items[0] = sources[0] = old;
    pair.items[1] = cxx_apply(printer, "icmp eq", NULL, type_bits(1), sources, 2);
    return pair;
}
