#include "oracle/infer/shape.h"

#include <string.h>

#include "core/ir/ir.h"
#include "core/ir/layout.h"
#include "core/program/edit.h"
#include "core/ptx/ptx.h"
#include "core/ptx/suffix.h"
#include "oracle/infer/flow.h"

enum { POINTER_BYTES = 8, WORD_BYTES = 4, MOST_STRUCT_BYTES = 1024, AXES = 3 };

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

/* What the module's instructions ask of the launch. */
typedef struct Habits {
    bool thread_axes[AXES], block_axes[AXES];
    bool cooperates;
    bool promises_uniformity; /* which the reference does not check */
} Habits;

static void note_axis(Habits *habits, const char *name) {
    static const char *const thread_ids[] = {"%tid.", ".tid.", "workitem.id."};
    static const char *const block_ids[] = {"%ctaid.", ".ctaid.", "workgroup.id."};
    size_t axis = (size_t)(name[strlen(name) - 1] - 'x');
    for (size_t i = 0; axis < AXES && i < COUNT_OF(thread_ids); i++) {
        habits->thread_axes[axis] |= strstr(name, thread_ids[i]) != NULL;
        habits->block_axes[axis] |= strstr(name, block_ids[i]) != NULL;
    }
    habits->cooperates |= strstr(name, "lane") || strstr(name, "mbcnt");
}

static void note_habits(const Module *module, const Instr *instr, Habits *habits) {
    Effects effects = module->language->effects(instr);
    habits->cooperates |= (effects & EFFECT_SYNCHRONISES) != 0;
    habits->promises_uniformity |= module->language == &ptx_language && effects & EFFECT_BRANCHES &&
                                   instr_is_guarded(instr) && ptx_has(instr, PTX_UNI);
    note_axis(habits, instr->opcode->name);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_SPECIAL)
            note_axis(habits, ptx_special_name(instr->operands[i].index));
}

static Habits find_habits(const Module *module) {
    Habits habits = {0};
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                note_habits(module, instr, &habits);
            }
        }
    }
    return habits;
}

static void offer_block(Arena *arena, Shape *shape, const Function *kernel, Dim3 block) {
    uint32_t threads = dim3_volume(block);
    LIST_EACH(offered, &shape->blocks) {
        if (!memcmp(offered, &block, sizeof block))
            return;
    }
    if (threads && threads >= kernel->min_threads && threads <= LAUNCH_MAX_BLOCK_THREADS &&
        (!kernel->max_threads || threads <= kernel->max_threads))
        LIST_PUSH(arena, &shape->blocks, block);
}

static void find_geometry(Arena *arena, const Module *module, const Function *kernel,
                          Shape *shape) {
    enum { CHOICES = 5 };
    static const Dim3 by_axes[AXES][CHOICES] = {
        {{64, 1, 1}, {32, 1, 1}, {128, 1, 1}, {256, 1, 1}, {4, 1, 1}},
        {{16, 16, 1}, {8, 8, 1}, {32, 8, 1}, {32, 32, 1}, {4, 4, 1}},
        {{4, 4, 4}, {8, 8, 4}, {32, 2, 2}, {8, 8, 8}, {2, 2, 2}},
    };
    const uint32_t *required = kernel->required_block;
    Habits habits = find_habits(module);
    shape->grid =
        (Dim3){1U + habits.block_axes[0], 1U + habits.block_axes[1], 1U + habits.block_axes[2]};
    if (required[0]) {
        LIST_PUSH(arena, &shape->blocks, (Dim3){required[0], required[1], required[2]});
        return;
    }
    size_t last_axis = habits.thread_axes[2] ? 2 : habits.thread_axes[1];
    bool is_parallel = module->arch.family != ARCH_X86 && !habits.promises_uniformity &&
                       (last_axis || habits.thread_axes[0] || habits.cooperates);
    /* A limit that is not the default of 1,024 is usually the size that the author launches. */
    if (is_parallel && !last_axis && kernel->max_threads < LAUNCH_MAX_BLOCK_THREADS)
        offer_block(arena, shape, kernel, (Dim3){kernel->max_threads, 1, 1});
    for (size_t i = 0; is_parallel && i < CHOICES; i++)
        offer_block(arena, shape, kernel, by_axes[last_axis][i]);
    offer_block(arena, shape, kernel, (Dim3){MAX_OF(kernel->min_threads, 1), 1, 1});
}

static bool is_dynamic_shared(const Module *module, const Symbol *symbol) {
    return symbol->space == SPACE_SHARED &&
           (module->language == &ptx_language ? ptx_symbol_size(symbol) == 0
                                              : symbol->initialiser.kind == OPERAND_NONE);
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
    find_geometry(arena, module, function, shape);
    LIST_EACH(symbol, &module->symbols) {
        shape->has_dynamic_shared |= is_dynamic_shared(module, symbol);
    }
    return shape->blocks.count || FAIL(err, "%s permits no block size", function->name);
}
