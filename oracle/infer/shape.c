#include "oracle/infer/shape.h"

#include "core/ir/ir.h"
#include "core/ir/layout.h"
#include "core/ptx/ptx.h"
#include "oracle/infer/flow.h"

enum { POINTER_BYTES = 8, WORD_BYTES = 4, MOST_STRUCT_BYTES = 1024 };

typedef struct Survey {
    Arena *arena;
    Flow flow;
    Shape *shape;
    uint32_t kernel, parameter;
    uint32_t end; /* of the struct's fields so far */
} Survey;

static bool is_launch_size(uint64_t bytes) {
    return bytes <= POINTER_BYTES && count_ones(bytes) == 1;
}

static const Type *launch_type(const Type *type) {
    if (type->kind == TYPE_FLOAT && type->format != FLOAT_TF32 && type->bits >= 16)
        return type;
    return type_unsigned(is_launch_size(type->bits / 8) ? type->bits / 8 * 8
                         : type->bits < 8               ? 8
                                                        : 32);
}

static Field pointer_field(const Survey *survey, const Type *pointee) {
    /* What goes to a matrix product passes through shared memory, where the flow is lost. */
    if (survey->flow.matrix_input && (!pointee || pointee->kind != TYPE_FLOAT))
        pointee = survey->flow.matrix_input;
    return (Field){survey->parameter, .is_pointer = true,
                   .type = pointee ? launch_type(pointee) : type_unsigned(32)};
}

static Field number_field(const Survey *survey, uint32_t bytes, const Type *real) {
    bool is_real = real && real->kind == TYPE_FLOAT && real->bits == 8 * bytes;
    return (Field){survey->parameter, .type = is_real ? real : type_unsigned(8 * bytes),
                   .value_bits = 8 * bytes};
}

static Field field_by_use(const Survey *survey, uint32_t bytes, Use use) {
    if (bytes != POINTER_BYTES || (use.real && use.real->kind == TYPE_FLOAT && !use.is_address))
        return number_field(survey, bytes, use.real);
    Field field = use.is_pointer || !use.is_number ? pointer_field(survey, use.pointee)
                                                   : number_field(survey, bytes, NULL);
    field.is_doubtful = !use.is_pointer && (use.is_address || !use.is_number);
    return field;
}

static void add_field(Survey *survey, Field field) {
    LIST_PUSH(survey->arena, &survey->shape->fields, field);
}

static void pad_struct(Survey *survey, uint32_t offset) {
    while (survey->end < offset) {
        bool fits_word = survey->end % WORD_BYTES == 0 && offset - survey->end >= WORD_BYTES;
        Field field = number_field(survey, fits_word ? WORD_BYTES : 1, NULL);
        field.in_struct = true;
        survey->end += field.value_bits / 8;
        add_field(survey, field);
    }
}

/* A launch aligns each field, and the whole. One that would move is left to the padding. */
static void add_struct_field(Survey *survey, Field field, uint32_t offset, uint32_t struct_size) {
    uint32_t size = field.is_pointer ? POINTER_BYTES : field.type->bits / 8;
    if (offset < survey->end || offset % size || struct_size % size)
        return;
    pad_struct(survey, offset);
    field.in_struct = true;
    survey->end += size;
    add_field(survey, field);
}

static void finish_struct(Survey *survey, uint32_t size) {
    Field byte = number_field(survey, 1, NULL);
    while (size % WORD_BYTES && survey->end < size)
        add_struct_field(survey, byte, survey->end, size);
    pad_struct(survey, size);
}

static bool add_ptx_param(Survey *survey, const Param *param) {
    if (param->value.kind != OPERAND_SYMBOL)
        return false;
    const Symbol *symbol = &survey->flow.module->symbols.items[param->value.index];
    uint64_t size = ptx_symbol_size(symbol);
    if (symbol->type->kind != TYPE_ARRAY && is_launch_size(size)) {
        Use use = flow_use(&survey->flow, survey->kernel, &param->value, 0);
        use.is_pointer |= (param->flags & PTX_POINTER_PARAM) != 0;
        use.real = symbol->type->kind == TYPE_BITS ? use.real : symbol->type;
        add_field(survey, field_by_use(survey, (uint32_t)size, use));
        return true;
    }
    if (!size || size > MOST_STRUCT_BYTES)
        return false;
    for (uint32_t offset = 0; offset < size; offset++) {
        uint32_t bytes = flow_read_size(&survey->flow, &param->value, offset);
        if (!is_launch_size(bytes) || size % WORD_BYTES)
            continue;
        Use use = flow_use(&survey->flow, survey->kernel, &param->value, offset);
        add_struct_field(survey, field_by_use(survey, bytes, use), offset, (uint32_t)size);
    }
    finish_struct(survey, (uint32_t)size);
    return true;
}

static void add_ir_fields(Survey *survey, const Type *type, uint32_t offset, uint32_t size) {
    ArchFamily family = survey->flow.module->arch.family;
    uint64_t bytes = ir_store_size(family, type);
    if (type->fields || type->element) {
        for (uint32_t i = 0; bytes && i < type->count; i++) {
            uint64_t within = type->fields ? ir_field_offset(family, type, i)
                                           : i * ir_allocation_size(family, type->element);
            add_ir_fields(survey, type->fields ? type->fields[i] : type->element,
                          offset + (uint32_t)within, size);
        }
    } else if (is_launch_size(bytes) && offset + bytes <= size) {
        bool is_pointer = type->kind == TYPE_POINTER && bytes == POINTER_BYTES;
        add_struct_field(survey,
                         is_pointer ? pointer_field(survey, NULL)
                                    : number_field(survey, (uint32_t)bytes, type),
                         offset, size);
    }
}

static bool add_ir_param(Survey *survey, const Param *param) {
    bool is_copied = param->flags & (IR_BYVAL | IR_BYREF);
    const Type *type = is_copied ? param->pointee : param->value.type;
    uint64_t size = ir_allocation_size(survey->flow.module->arch.family, type);
    if (!size || size > MOST_STRUCT_BYTES || type->kind == TYPE_OPAQUE)
        return false;
    if (is_copied || type->fields || type->element || !is_launch_size(size)) {
        if (size % WORD_BYTES == 0)
            add_ir_fields(survey, type, 0, (uint32_t)size);
        finish_struct(survey, (uint32_t)size);
        return true;
    }
    Use use = flow_use(&survey->flow, survey->kernel, &param->value, 0);
    bool is_pointer = type->kind == TYPE_POINTER || use.is_pointer;
    Field field = is_pointer ? pointer_field(survey, use.pointee)
                             : number_field(survey, (uint32_t)size, type);
    field.value_bits = type->bits;
    field.least_bytes = param->dereferenceable;
    add_field(survey, field);
    return !is_pointer || size == POINTER_BYTES;
}

bool shape_find(Arena *arena, Module *module, uint32_t kernel, Shape *shape, Error *err) {
    const Function *function = &module->functions.items[kernel];
    Arena scratch = {0};
    Survey survey = {arena, flow_build(&scratch, module), shape, kernel};
    *shape = (Shape){0};
    for (; survey.parameter < function->params.count; survey.parameter++) {
        survey.end = 0;
        if (!(module->language == &ptx_language ? add_ptx_param : add_ir_param)(
                &survey, &function->params.items[survey.parameter]))
            break;
    }
    arena_free(&scratch);
    if (survey.parameter < function->params.count)
        return FAIL(err, "no argument can be inferred for parameter %u of %s", survey.parameter,
                    function->name);
    return true;
}
