/* Stack slots, loads, stores, atomics, and the intrinsics that touch memory. */
#include "core/exec/float_sum.h"
#include "core/ir/eval_bounds.h"
#include "oracle/reference/ir/run.h"

/* One copy is one step, so the bytes copied and filled have a limit of their own. */
#define MAX_BULK_BYTES (UINT64_C(1) << 30)

static uint32_t find_index(const IndexList *list, uint32_t item) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return i;
    return NO_INDEX;
}

static void remove_from_dead(Run *run, uint32_t object) {
    IndexList *dead = &run_thread(run)->dead_objects;
    uint32_t at = find_index(dead, object);
    if (at != NO_INDEX)
        dead->items[at] = dead->items[--dead->count];
}

static bool count_bulk(Run *run, Uint128 size, uint32_t line) {
    run->bulk_bytes += (uint64_t)MIN_OF(size, MAX_BULK_BYTES);
    return run->bulk_bytes < MAX_BULK_BYTES ||
           ir_stop(run, RUN_UNSUPPORTED, line, "the kernel copies or fills over 1 GiB in all");
}

/* Outside its lifetime a stack slot reads as poison, and may not be written. */
static bool set_lifetime(Run *run, uint32_t object, bool is_alive, uint32_t line) {
    uint64_t start;
    size_t size;
    Space space;
    if (!memory_extent(run->machine, object, &start, &size, &space) || space != SPACE_LOCAL)
        return true;
    IrValue byte = ir_unknown(8, line, is_alive ? IR_MARK_UNDEF : IR_MARK_POISON);
    ir_fill_bytes(memory_ref(run->machine, object), 0, size, &byte);
    remove_from_dead(run, object);
    if (!is_alive)
        LIST_PUSH(&run->arena, &run_thread(run)->dead_objects, object);
    return count_bulk(run, size, line);
}

IrValue ir_create_slot(Run *run, Frame *frame, Uint128 size, uint32_t align) {
    ObjectSpec spec = {"a stack slot", SPACE_LOCAL, (size_t)MIN_OF(size, IR_HUGE_SIZE), align,
                       run->env.thread};
    IrValue address = ir_from_memory(memory_create(run->machine, &spec), 64);
    LIST_PUSH(&run->arena, &frame->objects, address.object);
    frame->alloca_bytes += spec.size + align;
    machine_note_allocas(run->machine, frame->alloca_bytes);
    return address;
}

void ir_release_stack(Run *run, Frame *frame) {
    LIST_EACH(object, &frame->objects) {
        remove_from_dead(run, *object);
        memory_release(run->machine, *object);
    }
    frame->objects.count = 0;
}

bool ir_do_alloca(Run *run, Op *op, Frame *frame) {
    const IrStep *step = &op->step;
    if (!ir_require_exact(run, step->sources[0], step->line, "alloca is sized by"))
        return false;
    Uint128 size = MIN_OF(step->sources[0]->bits, IR_HUGE_SIZE) *
                   ir_allocation_size(run->family, step->instr->types[0]);
    *step->results =
        ir_create_slot(run, frame, size, (uint32_t)ir_alignment(step->instr, IR_CHOICE_ALIGN));
    return !machine_stopped(run->machine) &&
           (!op->starts_dead || set_lifetime(run, step->results->object, false, step->line));
}

bool ir_do_lifetime(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    return set_lifetime(run, step->sources[0]->object, step->variant == IR_LIFETIME_START,
                        step->line);
}

/* An access through one of the step's sources. */
static MemoryRequest request_for(const Run *run, const IrStep *step, AccessKind kind,
                                 uint32_t source, uint64_t size) {
    const Instr *instr = step->instr;
    Space space = type_scalar(ir_sources(instr)[source].type)->space;
    bool is_generic = space == SPACE_GENERIC || run->family == ARCH_X86;
    return (MemoryRequest){
        .access = {kind, (Ordering)instr->choices[IR_CHOICE_ORDERING],
                   (Scope)instr->choices[IR_CHOICE_SCOPE], (uint32_t)MIN_OF(size, UINT32_MAX),
                   step->line},
        .address = ir_to_memory(step->sources[source], 0),
        .space = is_generic ? SPACE_GENERIC : ir_object_space(run, space),
        .align = (uint32_t)ir_alignment(instr, IR_CHOICE_ALIGN),
        .is_invariant = step->flags & IR_INVARIANT,
        .may_race = kind == ACCESS_LOAD,
        .instr = instr,
    };
}

/* Only the address of a load or a store changes from one execution to the next. */
static inline const MemoryRequest *request_of(Run *run, Op *op, AccessKind kind, const Type *type) {
    uint32_t source = kind == ACCESS_STORE;
    if (!op->request) {
        op->request = ARENA_NEW(&run->arena, MemoryRequest);
        *op->request = request_for(run, &op->step, kind, source, ir_store_size(run->family, type));
    }
    const IrValue *pointer = op->step.sources[source];
    if (ir_is_known(pointer)) /* in place: copying a struct that was just built stalls a CPU */
        op->request->address = (Value){(uint64_t)pointer->bits, UINT64_MAX, .line = pointer->line,
                                       .object = pointer->object, .bases = pointer->bases};
    else
        op->request->address = ir_to_memory(pointer, 0);
    return op->request;
}

/* Whether an access moves one element that fills its bytes, and so needs no look at its type. */
static bool is_one_word(const MemoryRequest *request, const IrShape *shape) {
    return shape->count == 1 && shape->width <= 64 && shape->width &&
           shape->width == 8 * (uint64_t)request->access.size;
}

bool ir_access_memory(Run *run, const MemoryRequest *request, MemoryRef *ref) {
    if (!memory_access(run->machine, run->env.thread, request, ref))
        return false;
    const ThreadState *thread = run_thread(run);
    uint32_t object = request->address.object, line = request->access.where;
    if (access_writes(&request->access) && find_index(&thread->dead_objects, object) != NO_INDEX)
        return ir_stop(run, RUN_UNDEFINED, line, "a stack slot is written outside its lifetime");
    if (run->options->observe_access)
        run->options->observe_access(run->options->context, &request->access, *ref);
    return !thread->frame->restriction_count || ir_check_restrictions(run, request);
}

bool ir_copy_pointee(Run *run, Frame *frame, const Param *param, IrValue *pointer, uint32_t line) {
    uint64_t size = ir_allocation_size(run->family, param->pointee);
    MemoryRequest request = {
        .access = {.kind = ACCESS_LOAD, .size = (uint32_t)MIN_OF(size, UINT32_MAX), .where = line},
        .address = ir_to_memory(pointer, 0)};
    MemoryRef from;
    if (!ir_access_memory(run, &request, &from) || !count_bulk(run, size, line))
        return false;
    uint32_t align = ir_type_alignment(run->family, param->pointee);
    *pointer = ir_create_slot(run, frame, size, MAX_OF(param->align, align));
    ir_copy_bytes(memory_ref(run->machine, pointer->object), from, size, false);
    return !machine_stopped(run->machine);
}

bool ir_do_load(Run *run, Op *op, Frame *frame) {
    const IrStep *step = &op->step;
    const Type *type = ir_result_type(step->instr);
    const MemoryRequest *request = request_of(run, op, ACCESS_LOAD, type);
    if (is_one_word(request, &step->result) && !run->options->observe_access) {
        Value word = memory_load(run->machine, run->env.thread, request);
        if (frame->restriction_count && !ir_check_restrictions(run, request))
            return false;
        if (value_is_known(word))
            *step->results = (IrValue){word.bits, IR_ALL_KNOWN, .line = word.line,
                                       .object = word.object, .bases = word.bases};
        else if (machine_stopped(run->machine))
            return false;
        else
            *step->results = ir_from_memory(word, step->result.width);
    } else {
        MemoryRef ref;
        if (!ir_access_memory(run, request, &ref))
            return false;
        ir_memory_read(run, ref, 0, type, step->results);
    }
    for (size_t i = 0;
         run->derivations.floats.count && step->result.is_float && i < step->result.count; i++)
        ir_recall_loaded(run, request->address.bits + i * step->result.width / 8, &step->result,
                         &step->results[i]);
    return true;
}

/* Triton has many lanes store one result to one shared word, which leaves only that value. */
bool ir_store_values(Run *run, const MemoryRequest *request, const Type *type,
                     const IrValue *values) {
    enum { MAX_ITEMS = 32 };
    Value items[MAX_ITEMS];
    MemoryRequest repeatable = *request;
    bool is_aggregate = type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
    unsigned width = ir_bit_width(run->family, type_scalar(type));
    if (request->space == SPACE_SHARED && !access_is_atomic(&request->access) && !is_aggregate &&
        width % 8 == 0 && width <= 64 && type_lanes(type) <= MAX_ITEMS) {
        for (uint32_t i = 0; i < type_lanes(type); i++)
            items[i] = ir_to_memory(&values[i], 0);
        repeatable.items = items;
        repeatable.item_size = width / 8;
        repeatable.items_are_floats = type_scalar(type)->kind == TYPE_FLOAT && width >= 32;
    }
    MemoryRef ref;
    if (!ir_access_memory(run, &repeatable, &ref))
        return false;
    if (is_aggregate) {
        IrValue padding = ir_unknown(8, request->access.where, IR_MARK_UNDEF);
        ir_fill_bytes(ref, 0, request->access.size, &padding);
    }
    ir_memory_write(run, ref, 0, type, values);
    return true;
}

bool ir_do_store(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    const Type *type = ir_sources(step->instr)->type;
    const MemoryRequest *request = request_of(run, op, ACCESS_STORE, type);
    if (request->space != SPACE_SHARED && is_one_word(request, &step->shapes[0])) {
        MemoryRef ref;
        if (!ir_access_memory(run, request, &ref))
            return false;
        memory_write(ref, 0, request->access.size, ir_to_memory(step->sources[0], 0));
    } else if (!ir_store_values(run, request, type, step->sources[0])) {
        return false;
    }
    run_thread(run)->awaits_store |= request->space == SPACE_SHARED;
    for (size_t i = 0; step->shapes[0].is_float && i < step->shapes[0].count; i++)
        if (step->sources[0][i].marks & IR_MARKS_DERIVED)
            ir_remember_stored(run, request->address.bits + i * step->width / 8, &step->shapes[0],
                               &step->sources[0][i]);
    return true;
}

/* Under -ffast-math, HIP's atomicAdd promises that the old value is a number. An unspecified one
 * might break that, and end the run, though no partial sum of a bounded sum does. */
static IrValue old_value_of(const Run *run, const FloatAddition *addition) {
    const ParamList *results = &run_thread(run)->frame->code->function->results;
    uint64_t excluded = results->count ? results->items[0].flags >> IR_NOFPCLASS_SHIFT : 0;
    FloatFormat format = addition->format;
    if (!excluded || !addition->sum.bounded)
        return ir_from_memory(addition->old, float_width(format));
    uint64_t limit = excluded & ir_class_bit(FLOAT_INFINITE, false) ? float_largest(format)
                                                                    : float_infinity(format);
    Encoding encoding = encoding_of_float(format);
    Bounds numbers = bounds_between(encoding, limit | float_sign_bit(format), limit);
    return ir_within(run->env.bounds, &numbers, encoding, addition->old.line);
}

/* Widens each element whose sum depends on the order of threads. */
static void add_in_any_order(Run *run, const IrStep *step, MemoryRef ref, IrValue *olds,
                             bool subtracts) {
    const IrShape *shape = &step->result;
    for (size_t i = 0; i < shape->count; i++) {
        FloatAddition addition = {
            shape->format, ir_to_memory(&olds[i], 0), ir_to_memory(&step->sources[1][i], 0),
            ir_to_memory(&step->results[i], 0), subtracts,
            /* Hardware's atomics flush f32 whatever the mode. */
            .may_flush = shape->format == FLOAT_F32 || step->flushed_formats >> shape->format & 1,
            .may_be_combined = run->family == ARCH_AMD};
        if (!float_sum_add(run->machine, run->env.thread, ref, i * shape->width / 8, &addition))
            continue;
        olds[i] = old_value_of(run, &addition);
        step->results[i] = ir_from_memory(addition.sum, shape->width);
    }
}

bool ir_do_update(Run *run, Op *op, UNUSED Frame *frame) {
    enum { MAX_ATOMIC_ELEMENTS = 16 };
    IrStep *step = &op->step;
    const Type *type = ir_result_type(step->instr);
    MemoryRequest request =
        request_for(run, step, ACCESS_UPDATE, 0, ir_store_size(run->family, type));
    MemoryRef ref;
    IrValue updated[MAX_ATOMIC_ELEMENTS];
    request.element_size = step->result.is_float ? (uint8_t)(step->result.width / 8) : 0;
    if (step->result.count > MAX_ATOMIC_ELEMENTS)
        return ir_stop(run, RUN_UNSUPPORTED, step->line, "atomicrmw of so long a vector");
    if (!ir_access_memory(run, &request, &ref))
        return false;
    ir_memory_read(run, ref, 0, type, step->results);
    IrValue *olds = step->results;
    step->sources[0] = olds;
    step->results = updated;
    ir_evaluate(step);
    const char *name = step->instr->opcode->name;
    bool subtracts = string_ends_with(name, "fsub");
    /* x86's threads are calls, one after another. */
    if (run->family != ARCH_X86 && (subtracts || string_ends_with(name, "fadd")))
        add_in_any_order(run, step, ref, olds, subtracts);
    ir_memory_write(run, ref, 0, type, updated);
    return true;
}

bool ir_do_compare_swap(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    const Type *type = ir_sources(step->instr)[1].type;
    MemoryRequest request =
        request_for(run, step, ACCESS_COMPARE_SWAP, 0, ir_store_size(run->family, type));
    MemoryRef ref;
    if (!ir_access_memory(run, &request, &ref))
        return false;
    const IrValue *old = step->results, *expected = step->sources[1];
    ir_memory_read(run, ref, 0, type, step->results);
    bool differ = (old->bits ^ expected->bits) & old->known & expected->known;
    if (!differ && (!ir_is_known(old) || !ir_is_known(expected)))
        return ir_require_exact(run, ir_is_known(old) ? expected : old, step->line,
                                "cmpxchg compares");
    step->results[1] = ir_exact(!differ);
    if (!differ)
        ir_memory_write(run, ref, 0, type, step->sources[2]);
    return true;
}

bool ir_do_fence(Run *run, Op *op, UNUSED Frame *frame) {
    const uint8_t *choices = op->step.instr->choices;
    bool is_membar = op->action == IR_DO_MEMORY_BARRIER;
    if (ordering_releases((Ordering)choices[IR_CHOICE_ORDERING]))
        run_thread(run)->awaits_store = false;
    memory_fence(run->machine, run->env.thread,
                 is_membar ? ORDER_SEQ_CST : (Ordering)choices[IR_CHOICE_ORDERING],
                 (Scope)(is_membar ? op->step.variant : choices[IR_CHOICE_SCOPE]), op->step.line);
    return true;
}

bool ir_do_copy(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    if (!ir_require_exact(run, step->sources[2], step->line, "a copy is sized by"))
        return false;
    uint64_t size = (uint64_t)step->sources[2]->bits;
    MemoryRequest store = request_for(run, step, ACCESS_STORE, 0, size);
    MemoryRequest load = request_for(run, step, ACCESS_LOAD, 1, size);
    load.align = (uint32_t)ir_alignment(step->instr, IR_CHOICE_SOURCE_ALIGN);
    MemoryRef to, from;
    if (!size)
        return true;
    if (!ir_access_memory(run, &load, &from) || !ir_access_memory(run, &store, &to))
        return false;
    size_t distance = MAX_OF(to.offset, from.offset) - MIN_OF(to.offset, from.offset);
    if (step->variant != IR_MAY_OVERLAP && to.object == from.object && distance && distance < size)
        return ir_stop(run, RUN_UNDEFINED, step->line, "memcpy's source and destination overlap");
    ir_copy_bytes(to, from, size, to.offset > from.offset);
    return count_bulk(run, size, step->line);
}

bool ir_do_fill(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    if (!ir_require_exact(run, step->sources[2], step->line, "memset is sized by"))
        return false;
    uint64_t size = (uint64_t)step->sources[2]->bits;
    MemoryRequest request = request_for(run, step, ACCESS_STORE, 0, size);
    MemoryRef ref;
    if (!size)
        return true;
    if (!ir_access_memory(run, &request, &ref))
        return false;
    ir_fill_bytes(ref, 0, size, step->sources[1]);
    return count_bulk(run, size, step->line);
}

/* Loads, stores, gathers and scatters: one access for each element that the mask enables. */
bool ir_do_masked(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    bool stores = op->action == IR_DO_MASKED_STORE;
    uint32_t pointer = stores, data = stores ? 0 : 2;
    const Operand *operands = ir_sources(step->instr);
    const Type *element = operands[data].type->element;
    uint32_t size = step->shapes[data].width / 8;
    if (step->shapes[data].width % 8)
        return ir_stop(run, RUN_UNSUPPORTED, step->line, "a masked access to parts of bytes");
    for (uint32_t i = 0; i < step->shapes[data].count; i++) {
        const IrValue *enabled = &step->sources[pointer + 1][i];
        if (!ir_require_exact(run, enabled, step->line, "an access is masked by"))
            return false;
        if (!stores)
            step->results[i] = step->sources[data][i];
        if (!enabled->bits)
            continue;
        MemoryRequest request =
            request_for(run, step, stores ? ACCESS_STORE : ACCESS_LOAD, pointer, size);
        if (operands[pointer].type->kind == TYPE_VECTOR) {
            request.address = ir_to_memory(&step->sources[pointer][i], 0);
        } else {
            uint32_t offset = i * size, both = request.align | offset;
            request.address.bits += offset;
            request.align = both & -both;
        }
        MemoryRef ref;
        if (!ir_access_memory(run, &request, &ref))
            return false;
        if (stores)
            ir_memory_write(run, ref, 0, element, &step->sources[data][i]);
        else
            ir_memory_read(run, ref, 0, element, &step->results[i]);
    }
    return true;
}
