/* Constants, global variables, and the blocks of launch data that AMDGPU kernels read. */
#include "oracle/reference/ir/run.h"

/* Without an `align`, LLVM gives this much to a global of more bytes, and relies on it. */
enum { LARGE_GLOBAL_ALIGNMENT = 16 };

enum { IMPLICIT_BYTES = 256, KERNARG_ALIGNMENT = 16 };

static uint32_t global_of(const Run *run, const Operand *address) {
    return address->index + (address->kind == OPERAND_FUNCTION ? run->module->symbols.count : 0);
}

static bool is_address(const Operand *operand) {
    return operand->kind == OPERAND_SYMBOL || operand->kind == OPERAND_FUNCTION;
}

static IrValue *fill_constant(const Run *run, const Type *type, OperandKind kind, IrValue *values) {
    if (type->fields || type->element) {
        for (uint32_t i = 0; i < type->count; i++)
            values =
                fill_constant(run, type->fields ? type->fields[i] : type->element, kind, values);
        return values;
    }
    if (kind != OPERAND_ZERO)
        *values = ir_unknown(ir_bit_width(run->family, type), 0,
                             kind == OPERAND_UNDEF ? IR_MARK_UNDEF : IR_MARK_POISON);
    return values + 1;
}

static IrValue *flatten(Run *run, const Operand *constant, IrValue *values, const char **problem) {
    if (constant->kind == OPERAND_LIST) {
        for (uint32_t i = 0; i < constant->count; i++)
            values = flatten(run, &constant->items[i], values, problem);
        return values;
    }
    if (constant->kind == OPERAND_CONSTANT) {
        *values = ir_exact(constant->bits);
        return values + 1;
    }
    if (constant->kind == OPERAND_TEXT)
        *problem = arena_printf(&run->arena, "`%s`", constant->text);
    if (!is_address(constant))
        return fill_constant(run, constant->type, constant->kind, values);
    if (constant->kind == OPERAND_SYMBOL) {
        const Symbol *symbol = &run->module->symbols.items[constant->index];
        if (symbol->initialiser.kind == OPERAND_NONE && symbol->space != SPACE_SHARED)
            *problem = arena_printf(&run->arena, "the external variable @%s", symbol->name);
    }
    ir_reach_global(run, global_of(run, constant));
    LIST_PUSH(&run->arena, &run->relocations,
              (Relocation){values, global_of(run, constant),
                           ir_bit_width(run->family, constant->type), constant->offset});
    return values + 1;
}

const char *ir_flatten_constant(Run *run, const Operand *constant, IrValue *values) {
    const char *problem = NULL;
    flatten(run, constant, values, &problem);
    return problem;
}

void ir_reach_initialiser(Run *run, const Operand *initialiser) {
    if (is_address(initialiser))
        ir_reach_global(run, global_of(run, initialiser));
    for (uint32_t i = 0; initialiser->kind == OPERAND_LIST && i < initialiser->count; i++)
        ir_reach_initialiser(run, &initialiser->items[i]);
}

static IrValue address_of(const Run *run, uint32_t global, int64_t offset, uint32_t width) {
    IrValue address = run->addresses[global];
    if (address.object == NO_OBJECT)
        return ir_unknown(width, 0, 0);
    address.bits = (address.bits + (uint64_t)offset) & low_mask(width);
    return address;
}

static void initialise(Run *run, MemoryRef ref, size_t offset, const Operand *constant) {
    const Type *type = constant->type;
    IrShape shape;
    if (constant->kind == OPERAND_LIST && type->kind != TYPE_VECTOR) {
        for (uint32_t i = 0; i < constant->count; i++)
            initialise(run, ref,
                       offset + (type->fields ? ir_field_offset(run->family, type, i)
                                              : i * ir_allocation_size(run->family, type->element)),
                       &constant->items[i]);
    } else if (is_address(constant)) {
        IrValue address = address_of(run, global_of(run, constant), constant->offset,
                                     ir_bit_width(run->family, type));
        ir_memory_write(run, ref, offset, type, &address);
    } else if (constant->kind == OPERAND_CONSTANT) {
        IrValue number = ir_exact(constant->bits);
        ir_memory_write(run, ref, offset, type, &number);
    } else if (constant->kind == OPERAND_LIST && ir_shape_of(run->family, type, &shape) &&
               type->element->kind != TYPE_POINTER) {
        IrValue *values = ir_zero_values(&run->arena, shape.count);
        ir_flatten_constant(run, constant, values);
        ir_memory_write(run, ref, offset, type, values);
    } else if (constant->kind != OPERAND_UNDEF) {
        IrMark mark = constant->kind == OPERAND_POISON ? IR_MARK_POISON : 0;
        IrValue byte = constant->kind == OPERAND_ZERO ? ir_exact(0) : ir_unknown(8, 0, mark);
        ir_fill_bytes(ref, offset, ir_store_size(run->family, type), &byte);
    }
}

Space ir_object_space(const Run *run, Space space) {
    bool is_global = run->family == ARCH_X86 || space == SPACE_GENERIC ||
                     (run->family == ARCH_AMD && space == SPACE_CONSTANT);
    return is_global ? SPACE_GLOBAL : space;
}

static IrValue create_object(Run *run, ObjectSpec spec) {
    spec.space = ir_object_space(run, spec.space);
    return ir_from_memory(memory_create(run->machine, &spec), 64);
}

static IrValue create_symbol(Run *run, const Symbol *symbol) {
    uint64_t size = ir_allocation_size(run->family, symbol->type);
    uint32_t align = ir_type_alignment(run->family, symbol->type);
    if (size > LARGE_GLOBAL_ALIGNMENT)
        align = MAX_OF(align, LARGE_GLOBAL_ALIGNMENT);
    return create_object(run, (ObjectSpec){symbol->name, symbol->space, size,
                                           symbol->align ? symbol->align : align});
}

/* clang makes HIP's __managed__ variable a pointer, which the host program points at NAME.managed.
 */
static bool is_managed(Run *run, const Symbol *symbol) {
    if (run->family != ARCH_AMD || symbol->type->kind != TYPE_POINTER)
        return false;
    const char *storage = arena_printf(&run->arena, "%s.managed", symbol->name);
    LIST_EACH(other, &run->module->symbols) {
        if (string_equal(other->name, storage))
            return true;
    }
    return false;
}

void ir_create_globals(Run *run) {
    const Symbol *symbols = run->module->symbols.items;
    uint32_t count = run->module->symbols.count;
    LIST_EACH(global, &run->reached) {
        if (*global >= count)
            run->addresses[*global] = create_object(run, (ObjectSpec){"a function", .align = 1});
        else if (symbols[*global].space != SPACE_SHARED && symbols[*global].initialiser.kind)
            run->addresses[*global] = create_symbol(run, &symbols[*global]);
    }
    LIST_EACH(global, &run->reached) {
        uint32_t object = run->addresses[*global].object;
        if (*global >= count || object == NO_OBJECT)
            continue;
        if (is_managed(run, &symbols[*global]))
            ir_stop(run, RUN_UNSUPPORTED, 0, "%s is __managed__, which needs a host program",
                    symbols[*global].name);
        initialise(run, memory_ref(run->machine, object), 0, &symbols[*global].initialiser);
        if (symbols[*global].flags & IR_CONSTANT || symbols[*global].space == SPACE_CONSTANT)
            memory_make_read_only(run->machine, object);
        else
            memory_declare_variable(run->machine, object,
                                    !(symbols[*global].flags & (IR_INTERNAL | IR_UNNAMED)));
    }
}

void ir_create_shared_globals(Run *run) {
    IrValue dynamic = ir_exact(0);
    LIST_EACH(global, &run->reached) {
        const Symbol *symbol =
            *global < run->module->symbols.count ? &run->module->symbols.items[*global] : NULL;
        if (!symbol || symbol->space != SPACE_SHARED)
            continue;
        if (!symbol->initialiser.kind && dynamic.object == NO_OBJECT)
            dynamic =
                create_object(run, (ObjectSpec){"dynamic shared memory", SPACE_SHARED,
                                                run->env.launch->shared_bytes,
                                                MAX_OF(symbol->align, LARGE_GLOBAL_ALIGNMENT)});
        run->addresses[*global] = symbol->initialiser.kind ? create_symbol(run, symbol) : dynamic;
        /* No GPU initialises shared memory, but opt takes poison at its word. */
        uint32_t object = run->addresses[*global].object;
        if (symbol->initialiser.kind == OPERAND_POISON && object != NO_OBJECT)
            initialise(run, memory_ref(run->machine, object), 0, &symbol->initialiser);
    }
    LIST_EACH(relocation, &run->relocations) {
        *relocation->value =
            address_of(run, relocation->global, relocation->offset, relocation->width);
    }
}

static void write_triple(MemoryRef ref, size_t offset, unsigned size, Dim3 triple) {
    const uint32_t axes[] = {triple.x, triple.y, triple.z};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        memory_write(ref, offset + i * size, size, value_exact(axes[i]));
}

/* llc's IR passes load a kernel's arguments from here. The implicit ones follow, unspecified. */
static IrValue create_kernarg_segment(Run *run) {
    const Function *kernel = run->kernel->function;
    uint64_t *offsets = ARENA_ARRAY(&run->arena, uint64_t, kernel->params.count), size = 0;
    uint32_t most = KERNARG_ALIGNMENT;
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        const Param *param = &kernel->params.items[i];
        bool is_byref = param->flags & IR_BYREF;
        const Type *type = is_byref ? param->pointee : param->value.type;
        uint32_t align =
            is_byref && param->align ? param->align : ir_type_alignment(run->family, type);
        offsets[i] = align_up(size, align);
        size = offsets[i] + ir_allocation_size(run->family, type);
        most = MAX_OF(most, align);
    }
    size = align_up(size, sizeof(uint64_t)) + IMPLICIT_BYTES;
    IrValue segment =
        create_object(run, (ObjectSpec){"the kernel's arguments", SPACE_CONSTANT, size, most});
    MemoryRef ref = memory_ref(run->machine, segment.object);
    IrValue unspecified = ir_unknown(8, 0, 0);
    ir_fill_bytes(ref, 0, size, &unspecified);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        const Param *param = &kernel->params.items[i];
        const IrValue *value = run->arguments[i].constant;
        MemoryRef place = ref;
        place.offset += offsets[i];
        if (param->flags & IR_BYREF)
            ir_copy_bytes(place, memory_ref(run->machine, value->object),
                          ir_allocation_size(run->family, param->pointee), false);
        else
            ir_memory_write(run, place, 0, param->value.type, value);
    }
    memory_make_read_only(run->machine, segment.object);
    return segment;
}

/* Offsets are those of code object 5 and of HSA's dispatch packet. All else is unspecified. */
IrValue ir_launch_pointer(Run *run, uint32_t which) {
    enum { BLOCK_COUNTS = 0, GROUP_SIZES = 12, REMAINDERS = 18, OFFSETS = 40 };
    enum { PACKET_BYTES = 64, PACKET_GROUP_SIZES = 4, PACKET_GRID_SIZES = 12 };
    IrValue *pointer = &run->launch_pointers[which];
    if (pointer->object != NO_OBJECT)
        return *pointer;
    if (which == IR_KERNEL_ARGUMENTS) {
        *pointer = create_kernarg_segment(run);
        return *pointer;
    }
    bool is_packet = which == IR_DISPATCH_PACKET;
    size_t size = is_packet ? PACKET_BYTES : IMPLICIT_BYTES;
    *pointer = create_object(
        run, (ObjectSpec){is_packet ? "the dispatch packet" : "the implicit arguments",
                          SPACE_CONSTANT, size, is_packet ? PACKET_BYTES : sizeof(uint64_t)});
    MemoryRef ref = memory_ref(run->machine, pointer->object);
    Dim3 grid = run->env.launch->grid, block = run->env.launch->block;
    IrValue unspecified = ir_unknown(8, 0, 0);
    ir_fill_bytes(ref, 0, size, &unspecified);
    if (is_packet) {
        write_triple(ref, PACKET_GROUP_SIZES, sizeof(uint16_t), block);
        write_triple(ref, PACKET_GRID_SIZES, sizeof(uint32_t),
                     (Dim3){grid.x * block.x, grid.y * block.y, grid.z * block.z});
    } else {
        write_triple(ref, BLOCK_COUNTS, sizeof(uint32_t), grid);
        write_triple(ref, GROUP_SIZES, sizeof(uint16_t), block);
        write_triple(ref, REMAINDERS, sizeof(uint16_t), (Dim3){0});
        write_triple(ref, OFFSETS, sizeof(uint64_t), (Dim3){0});
    }
    memory_make_read_only(run->machine, pointer->object);
    return *pointer;
}
