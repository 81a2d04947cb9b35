#include "reducer/params.h"

#include <string.h>

#include "reducer/size.h"

enum { WIDEST_ALIGNMENT = 16 };

static uint32_t power_of_two_from(uint32_t least) {
    uint32_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

/* Its elements are whole bytes. */
static const Type *stored_type(const Type *type) {
    const Type *element = type_scalar(type);
    if (element->kind == TYPE_FLOAT)
        return type;
    element = type_bits(element->bits == 1 ? 32 : power_of_two_from(MAX_OF(element->bits, 8)));
    return type->kind == TYPE_VECTOR ? type_vector(element, type->count) : element;
}

static uint32_t stride_of(const Type *type) {
    return power_of_two_from(stored_type(type)->bits / 8);
}

static bool is_scalar_param(IoParam param) {
    return !param.varies && param.type->kind != TYPE_VECTOR && param.type->bits <= 64;
}

static bool name_is_taken(const Cursor *at, const char *name) {
    LIST_EACH(symbol, &at->module->symbols) {
        if (string_equal(symbol->name, name))
            return true;
    }
    LIST_EACH(variable, &cursor_function(at)->variables) {
        if (variable->name && string_equal(variable->name, name))
            return true;
    }
    return false;
}

static Operand add_param(Cursor *at, const Type *type) {
    const char *name;
    uint32_t number = cursor_function(at)->params.count;
    do
        name = arena_printf(at->module->arena, "port%u", number++);
    while (name_is_taken(at, name));
    return module_editor(at->module)->add_param(at, name, type);
}

/* Buffers past the parameters get one each first, so that no argument changes its index. */
static Operand add_next_param(Cursor *at, const Launch *launch, const Type *type) {
    while (cursor_function(at)->params.count < launch->args.count)
        add_param(at, type_pointer(SPACE_GLOBAL));
    return add_param(at, type);
}

/* Computed once for each geometry, at the kernel's start; its name says which. */
static Operand thread_number(Cursor *at, const Launch *launch) {
    const Editor *editor = module_editor(at->module);
    const Dim3 block = launch->block, grid = launch->grid;
    const uint32_t sizes[AXIS_COUNT] = {block.x, block.y, block.z, grid.x, grid.y, grid.z};
    const char *name = launch_threads(launch) == block.x
                           ? "thread_x"
                           : arena_printf(at->module->arena, "thread_%u_%u_%u_%u_%u_%u", block.x,
                                          block.y, block.z, grid.x, grid.y, grid.z);
    const Function *function = cursor_function(at);
    Arena scratch = {0};
    Operand number = {0};
    LIST_EACH(instr, &function->blocks.items[0].instrs) {
        OperandRefs results = instr_results(&scratch, instr);
        const char *own =
            results.count ? function->variables.items[results.items[0]->index].name : NULL;
        if (own && string_equal(own, name) && instr->is_io &&
            (at->block || instr < cursor_instr(at)))
            number = *results.items[0];
    }
    arena_free(&scratch);
    if (number.kind != OPERAND_NONE)
        return number;
    Cursor start = {at->module, at->function, .is_io = true};
    number = editor->read_axis(&start, AXIS_THREAD_X);
    for (uint32_t axis = 1, below = sizes[0]; axis < AXIS_COUNT; below *= sizes[axis++])
        if (sizes[axis] > 1)
            number = editor->multiply_add(&start, editor->read_axis(&start, axis), below, number);
    if (!name_is_taken(at, name))
        function->variables.items[number.index].name = name;
    at->index += at->block ? 0 : start.index;
    return number;
}

static Operand add_array(Cursor *at, const Launch *launch, IoParam param) {
    Operand index = param.varies ? thread_number(at, launch) : (Operand){0};
    Operand pointer = add_next_param(at, launch, type_pointer(SPACE_GLOBAL));
    if (!param.varies)
        return pointer;
    return module_editor(at->module)
        ->advance(at, pointer, index, stored_type(param.type), stride_of(param.type));
}

Operand io_read_input(Cursor *at, const Launch *launch, IoParam param) {
    const Editor *editor = module_editor(at->module);
    const Type *stored = stored_type(param.type);
    at->id = 0;
    at->is_io = true;
    Operand value = is_scalar_param(param)
                        ? add_next_param(at, launch, stored)
                        : editor->load(at, add_array(at, launch, param), stored,
                                       MIN_OF(stride_of(param.type), WIDEST_ALIGNMENT));
    return stored == param.type ? value : editor->resize(at, value, param.type);
}

void io_write_output(Cursor *at, const Launch *launch, Operand value) {
    const Editor *editor = module_editor(at->module);
    IoParam param = {value.type, launch_threads(launch) > 1};
    at->id = 0;
    at->is_io = true;
    if (stored_type(param.type) != param.type)
        value = editor->resize(at, value, stored_type(param.type));
    editor->store(at, add_array(at, launch, param), value,
                  MIN_OF(stride_of(param.type), WIDEST_ALIGNMENT));
}

Arg io_input_arg(Arena *arena, IoParam param, const Uint128 *const *values, uint32_t threads) {
    const Type *element = type_scalar(stored_type(param.type));
    const Type *unit =
        element->kind == TYPE_FLOAT ? element : type_unsigned(MIN_OF(element->bits, 64));
    Uint128 mask = low_mask128(type_scalar(param.type)->bits);
    if (is_scalar_param(param))
        return (Arg){ARG_SCALAR, unit, .bits = values[0] ? (uint64_t)(*values[0] & mask) : 0};
    uint32_t stride = stride_of(param.type), width = element->bits / 8;
    threads = param.varies ? threads : 1;
    uint8_t *bytes = arena_alloc(arena, threads, stride);
    for (size_t thread = 0; values && thread < threads; thread++) {
        for (size_t lane = 0; values[thread] && lane < type_lanes(param.type); lane++) {
            Uint128 bits = values[thread][lane] & mask;
            memcpy(bytes + thread * stride + lane * width, &bits, width);
        }
    }
    return (Arg){ARG_BUFFER, unit, .count = threads * stride / (unit->bits / 8), .bytes = bytes};
}

Arg io_output_arg(Arena *arena, const Type *type, uint32_t threads) {
    return io_input_arg(arena, (IoParam){type, true}, NULL, threads);
}

void io_output_results(const Cursor *at, Launch *launch) {
    Arena *arena = at->module->arena;
    OperandRefs results = instr_results(arena, cursor_instr(at));
    Cursor after = cursor_after(at);
    LIST_EACH(result, &results) {
        const Type *type =
            module_editor(at->module)
                ->number_type(cursor_function(at)->variables.items[(*result)->index].type);
        io_write_output(&after, launch, operand_variable((*result)->index, type));
        LIST_PUSH(arena, &launch->args, io_output_arg(arena, type, launch_threads(launch)));
    }
}
