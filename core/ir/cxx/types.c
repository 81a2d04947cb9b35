/* Names the C++ type that holds each IR type, and defines it. */
#include <string.h>

#include "core/ir/cxx/printer.h"

enum { WIDEST_STANDARD = 64, WIDEST_CUDA_VECTOR = 128, LONGEST_CUDA_VECTOR = 4 };

typedef struct ScalarNames {
    const char *type;
    const char *word; /* as CUDA starts the names of its vectors */
} ScalarNames;

uint32_t cxx_container_bits(uint32_t width) {
    uint32_t bits = 8;
    while (bits < width)
        bits *= 2;
    return bits;
}

static ScalarNames scalar_names(const CxxPrinter *printer, const Type *type, bool is_signed) {
    static const ScalarNames integers[][2] = {
        {{"unsigned char", "uchar"}, {"signed char", "char"}},
        {{"unsigned short", "ushort"}, {"short", "short"}},
        {{"unsigned", "uint"}, {"int", "int"}},
        {{"unsigned long long", "ulonglong"}, {"long long", "longlong"}},
        {{"unsigned __int128", "uint128"}, {"__int128", "int128"}},
    };
    static const ScalarNames floats[FLOAT_FORMAT_COUNT][2] = {
        [FLOAT_F16] = {{"__half", "half"}, {"_Float16", "half"}},
        [FLOAT_BF16] = {{"__nv_bfloat16", "bfloat"}, {"__bf16", "bfloat"}},
        [FLOAT_F32] = {{"float", "float"}, {"float", "float"}},
        [FLOAT_F64] = {{"double", "double"}, {"double", "double"}},
    };
    if (type->kind == TYPE_FLOAT)
        return floats[type->format][cxx_is_hip(printer)];
    if (type->kind == TYPE_POINTER)
        return (ScalarNames){"char *", "pointer"};
    if (type->bits == 1)
        return (ScalarNames){"bool", "bool"};
    return integers[count_trailing_zeros(cxx_container_bits(type->bits) / 8, 32)][is_signed];
}

static bool is_standard_number(const Type *type) {
    return type->kind == TYPE_FLOAT || (type->kind == TYPE_BITS && type->bits <= WIDEST_STANDARD &&
                                        type->bits == cxx_container_bits(type->bits));
}

static bool is_half(const Type *type) {
    return type->kind == TYPE_FLOAT && type->bits == 16;
}

bool cxx_is_native_vector(const Arch *arch, const Type *type) {
    if (type->kind != TYPE_VECTOR || !is_standard_number(type->element))
        return false;
    if (arch->family == ARCH_AMD)
        return type->count > 1;
    return is_half(type->element)
               ? type->count == 2
               : type->count <= LONGEST_CUDA_VECTOR && type->bits <= WIDEST_CUDA_VECTOR;
}

/* A member of a packed struct is misaligned, so no constructor or reference may see it. */
static bool can_be_packed(const Type *type) {
    for (uint32_t i = 0; i < type->count; i++)
        if (type->fields[i]->kind != TYPE_BITS &&
            (type->fields[i]->kind != TYPE_FLOAT || is_half(type->fields[i])))
            return false;
    return true;
}

bool cxx_has_ir_layout(const Arch *arch, const Type *type) {
    switch (type->kind) {
    case TYPE_POINTER: return ir_bit_width(arch->family, type) == WIDEST_STANDARD;
    case TYPE_VECTOR:
        /* __half2 has a copy constructor. */
        return is_standard_number(type->element) && !(type->count & (type->count - 1)) &&
               (arch->family == ARCH_AMD || !is_half(type->element) || type->count != 2);
    case TYPE_ARRAY:
    case TYPE_STRUCT:
        for (uint32_t i = 0; i < (type->kind == TYPE_ARRAY ? 1 : type->count); i++)
            if (!cxx_has_ir_layout(arch, cxx_member_type(type, i)))
                return false;
        return type->count && (!type->packed || can_be_packed(type));
    default: return is_standard_number(type);
    }
}

bool cxx_is_bit_field(const Type *type, uint32_t index) {
    const Type *field = cxx_member_type(type, index);
    return type->kind == TYPE_STRUCT && field->kind == TYPE_BITS && field->bits < WIDEST_STANDARD &&
           !is_standard_number(field);
}

/* The IR does not say, so its shape decides: here, and for a bit-field's base type. */
bool cxx_member_is_signed(const Type *type, uint32_t index) {
    const Type *member = cxx_member_type(type, index);
    return member->kind == TYPE_BITS && member->bits > 1 &&
           (type->count + (type->kind == TYPE_STRUCT ? index : 0)) % 2;
}

static const Type *bit_field_base(const Type *type, uint32_t index) {
    uint32_t bits = type->fields[index]->bits;
    uint32_t wider = (bits + type->fields[(index + 1) % type->count]->bits) % 3;
    if (bits == 1 && !wider)
        return type_bits(1);
    return type_bits(MIN_OF(cxx_container_bits(bits) << wider, WIDEST_STANDARD));
}

const char *cxx_member_suffix(CxxPrinter *printer, const Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT)
        return CXX_TEXT(printer, ".f%u", index);
    if (!cxx_is_native_vector(printer->arch, type))
        return CXX_TEXT(printer, ".e[%u]", index);
    return type->count <= LONGEST_CUDA_VECTOR ? CXX_TEXT(printer, ".%c", "xyzw"[index])
                                              : CXX_TEXT(printer, "[%u]", index);
}

const char *cxx_declarator(CxxPrinter *printer, const char *type, const char *name) {
    return CXX_TEXT(printer, "%s%s%s", type, strchr("*&", type[strlen(type) - 1]) ? "" : " ", name);
}

/* True only the first time that it is asked about a name. */
static bool needs_definition(CxxPrinter *printer, const char *name) {
    uint32_t unused;
    if (map_find(&printer->defined, name, strlen(name), &unused))
        return false;
    map_put(printer->arena, &printer->defined, name, strlen(name), 0);
    return true;
}

static const char *vector_name(CxxPrinter *printer, const Type *type, bool is_signed) {
    const char *element = cxx_type_name(printer, type->element, is_signed);
    if (printer->is_refused)
        return element;
    const char *word = scalar_names(printer, type->element, is_signed).word;
    bool is_native = cxx_is_native_vector(printer->arch, type);
    if (is_native && !cxx_is_hip(printer))
        return CXX_TEXT(printer, "%s%u", is_half(type->element) ? element : word, type->count);
    const char *name = CXX_TEXT(printer, "%s_%s%u", word, is_native ? "x" : "array", type->count);
    if (!needs_definition(printer, name))
        return name;
    /* Odd widths share the type of their container. */
    uint32_t size = type->count * cxx_container_bits(type->element->bits) / 8;
    if (is_native)
        text_printf(printer->types, "typedef %s %s __attribute__((ext_vector_type(%u)));\n",
                    element, name, type->count);
    else
        text_printf(printer->types, "struct %s%s { %s[%u]; };\n",
                    size & (size - 1) ? "" : CXX_TEXT(printer, "alignas(%u) ", size), name,
                    cxx_declarator(printer, element, "e"), type->count);
    return name;
}

static void print_members(CxxPrinter *printer, const Type *type, Text *out) {
    for (uint32_t i = 0; i < (type->kind == TYPE_ARRAY ? 1 : type->count); i++) {
        bool is_bit_field = cxx_is_bit_field(type, i);
        const Type *member = cxx_member_type(type, i);
        const char *base = cxx_type_name(printer, is_bit_field ? bit_field_base(type, i) : member,
                                         cxx_member_is_signed(type, i));
        const char *name = type->kind == TYPE_ARRAY ? CXX_TEXT(printer, "e[%u]", type->count)
                           : is_bit_field           ? CXX_TEXT(printer, "f%u : %u", i, member->bits)
                                                    : CXX_TEXT(printer, "f%u", i);
        text_printf(out, "  %s;\n", cxx_declarator(printer, base, name));
    }
}

/* The members' own types are defined before it. */
static void define_record(CxxPrinter *printer, const char *keyword, const char *name,
                          const Type *type, bool has_methods) {
    const Module *module = printer->module;
    Text members = {0};
    print_members(printer, type, &members);
    for (uint32_t i = 0; has_methods && i < module->functions.count; i++) {
        const Function *function = &module->functions.items[i];
        if (cxx_is_method(function) && function->params.items->value.type == type)
            text_printf(&members, "  %s;\n", cxx_prototype(printer, i, ""));
    }
    text_printf(printer->types, "%s %s {\n%s};\n", keyword, name, text_string(&members));
    text_free(&members);
}

static const char *aggregate_name(CxxPrinter *printer, const Type *type) {
    uint32_t index = 0;
    while (index < printer->structs.count && printer->structs.items[index] != type)
        index++;
    const char *name = CXX_TEXT(printer, "%sS%u", printer->prefix, index);
    if (index < printer->structs.count)
        return name;
    LIST_PUSH(printer->arena, &printer->structs, type);
    if (!type->count)
        cxx_refuse(printer, "an empty aggregate");
    bool is_packed = type->packed && can_be_packed(type);
    define_record(printer, is_packed ? "struct __attribute__((packed))" : "struct", name, type,
                  true);
    return name;
}

const char *cxx_union_name(CxxPrinter *printer, const Type *members) {
    uint32_t index = 0;
    while (index < printer->unions.count && printer->unions.items[index] != members)
        index++;
    const char *name = CXX_TEXT(printer, "%sU%u", printer->prefix, index);
    if (index == printer->unions.count) {
        LIST_PUSH(printer->arena, &printer->unions, members);
        define_record(printer, "union", name, members, false);
    }
    return name;
}

const char *cxx_type_name(CxxPrinter *printer, const Type *type, bool is_signed) {
    if (type->kind == TYPE_VOID)
        return "void";
    if (cxx_is_aggregate(type))
        return aggregate_name(printer, type);
    if (!ir_type_in(type, IR_INTEGERS | IR_FLOATS) &&
        (type->kind != TYPE_POINTER || type->space == SPACE_BUFFER)) {
        cxx_refuse(printer, "a type that is no number, pointer, vector of numbers or aggregate");
        return "void";
    }
    return type->kind == TYPE_VECTOR ? vector_name(printer, type, is_signed)
                                     : scalar_names(printer, type, is_signed).type;
}

const char *cxx_alias_name(CxxPrinter *printer, const Type *type, bool is_signed) {
    const char *plain = cxx_type_name(printer, type, is_signed);
    if (printer->is_refused || (type == type_bits(8) && !is_signed))
        return plain;
    const char *word =
        type->kind == TYPE_VECTOR ? plain : scalar_names(printer, type, is_signed).word;
    const char *name = CXX_TEXT(printer, "any_%s", word);
    if (!needs_definition(printer, name))
        return name;
    if (type->kind == TYPE_VECTOR && !cxx_is_hip(printer))
        text_printf(printer->types, "struct __attribute__((may_alias)) %s { %s v; };\n", name,
                    plain);
    else
        text_printf(printer->types, "typedef %s __attribute__((may_alias));\n",
                    cxx_declarator(printer, plain, name));
    return name;
}
