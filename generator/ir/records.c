#include "generator/ir/records.h"

#include "generator/ir/slots.h"
#include "generator/ir/values.h"

enum { MOST_FIELDS = 6, LARGEST_OBJECT = 16 };

static const Type *member_type(const Type *type, uint32_t index) {
    return type->kind == TYPE_STRUCT ? type->fields[index] : type->element;
}

static bool is_aggregate(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
}

static const char *draw_operation(Generator *gen) {
    static const char *const names[] = {"add", "add", "sub", "mul", "xor", "or", "and"};
    return RANDOM_PICK(gen->random, names);
}

static Operand take_integer(Generator *gen, const Type *type) {
    if (chance(gen, gen->style.constants))
        return ir_draw_constant(gen, type);
    return ir_convert(gen, pool_integer(gen, type->bits > 32 ? 64 : 32), type, false);
}

static Operand take_whole(Generator *gen, const Type *type) {
    if (type->kind == TYPE_BITS)
        return take_integer(gen, type);
    if (!is_aggregate(type))
        return ir_specify_nans(gen, ir_take(gen, type));
    Operand whole = ir_zero(type);
    for (uint32_t i = 0; i < type->count; i++) {
        Operand member = take_whole(gen, member_type(type, i));
        whole = ir_insert_value(ir_next(gen), whole, member, i);
    }
    return whole;
}

/* Integers are promoted, as C++ would. */
static void add_results(Generator *gen, Operand value) {
    const Type *type = value.type;
    for (uint32_t i = 0; is_aggregate(type) && i < type->count; i++)
        if (chance(gen, gen_policy.ir_records.member_read))
            add_results(gen, ir_extract_value(ir_next(gen), value, i));
    if (type->kind == TYPE_BITS)
        value = ir_convert(gen, value, type_bits(type->bits > 32 ? 64 : 32), chance(gen, 50));
    if (!is_aggregate(type))
        ir_add_result(gen, value);
}

/* An odd width is a bit-field. */
static const Type *draw_record_type(Generator *gen) {
    const Type *fields[MOST_FIELDS];
    uint32_t count = random_between(gen->random, 2, MOST_FIELDS);
    bool has_bit_fields = chance(gen, gen_policy.ir_records.bit_fields);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits = 8U << random_below(gen->random, 4);
        fields[i] = type_bits(
            has_bit_fields && chance(gen, 75) ? random_between(gen->random, 1, bits - 1) : bits);
    }
    return type_struct(fields, count, chance(gen, gen_policy.ir_records.packed));
}

static Operand resize(IrBuilder *builder, Operand value, const Type *to, bool is_signed) {
    const char *name = to->bits < value.type->bits ? "trunc" : is_signed ? "sext" : "zext";
    return value.type == to ? value : ir_cast(builder, name, 0, value, to);
}

/* record.a = record.b OP operand, in the type of the operand. */
static Operand update_field(Generator *gen, IrBuilder *builder, Operand record, Operand operand) {
    uint32_t to = random_below(gen->random, record.type->count);
    uint32_t from = chance(gen, 50) ? to : random_below(gen->random, record.type->count);
    Operand value = ir_extract_value(builder, record, from);
    value = resize(builder, value, operand.type, chance(gen, 50));
    value = IR_APPLY(builder, draw_operation(gen), 0, value, operand);
    value = resize(builder, value, record.type->fields[to], chance(gen, 50));
    gen->emitted += 4;
    return ir_insert_value(builder, record, value, to);
}

static IrBuilder begin_helper(Generator *gen, const Type *result) {
    Module *module = gen->module;
    const char *name = arena_printf(gen->arena, "record%u", module->functions.count);
    IrBuilder builder = {module, module_add_function(module, name)};
    Function *function = ir_function(&builder);
    function->flags = IR_INTERNAL | IR_NOUNWIND |
                      (chance(gen, gen_policy.ir_records.not_inlined) ? IR_NOINLINE : 0);
    LIST_PUSH(gen->arena, &function->results, (Param){.value = {.type = result}});
    builder.block = function_add_block(module, function, NULL);
    return builder;
}

/* The printer makes a member function of `fastcc`, and a reference of `noundef`. */
static Operand update_in_helper(Generator *gen, Operand record, Operand operand) {
    IrBuilder helper = begin_helper(gen, record.type);
    Operand own = ir_add_param(&helper, record.type, NULL);
    Operand own_operand = ir_add_param(&helper, operand.type, NULL);
    if (chance(gen, gen_policy.ir_records.method))
        ir_function(&helper)->flags |= IR_FASTCC;
    else if (chance(gen, gen_policy.ir_records.reference))
        ir_function(&helper)->params.items->flags = IR_NOUNDEF;
    own = update_field(gen, &helper, own, own_operand);
    ir_return(&helper, &own);
    return ir_call(ir_next(gen), helper.function, (Operand[]){record, operand}, 2);
}

static void use_struct(Generator *gen) {
    Operand record = take_whole(gen, draw_record_type(gen));
    for (uint32_t left = random_between(gen->random, 1, 2); left > 0; left--) {
        Operand operand = pool_integer(gen, chance(gen, 80) ? 32 : 64), before = record;
        record = chance(gen, gen_policy.ir_records.call)
                     ? update_in_helper(gen, record, operand)
                     : update_field(gen, ir_here(gen), record, operand);
        if (chance(gen, gen_policy.ir_records.select))
            record = IR_MAKE(gen, "select", pool_condition(gen), record, before);
    }
    add_results(gen, record);
}

/* A type of `size` bytes without padding. */
static const Type *draw_dense_type(Generator *gen, uint32_t size) {
    uint32_t drawn = 1U << random_below(gen->random, 4), part = MIN_OF(drawn, size);
    const Type *element = type_bits(8 * part);
    if (part == 4 && has_feature(gen, FEATURE_F32) && chance(gen, 30))
        element = type_float(FLOAT_F32);
    if (part == size)
        return element;
    if (size / part <= 4 && chance(gen, 50))
        return type_vector(element, size / part);
    if (size / part <= 8 && chance(gen, 50))
        return type_array(element, size / part);
    const Type *first = draw_dense_type(gen, size / 2);
    return type_struct((const Type *[]){first, draw_dense_type(gen, size / 2)}, 2, false);
}

static const Type *draw_padded_type(Generator *gen, uint32_t size) {
    const Type *fields[] = {type_bits(8), type_bits(8)};
    fields[chance(gen, 50)] = type_bits(4 * size);
    return type_struct(fields, COUNT_OF(fields), false);
}

static uint32_t draw_size(Generator *gen) {
    static const uint32_t sizes[] = {4, 4, 8, 8, 8, LARGEST_OBJECT};
    return RANDOM_PICK(gen->random, sizes);
}

static uint32_t alignment_of(const Generator *gen, const Type *type) {
    return ir_type_alignment(ir_target(gen), type);
}

static Operand load_in_helper(Generator *gen, Operand object, const Type *type, const Type *member,
                              uint32_t size) {
    IrBuilder helper = begin_helper(gen, member);
    Operand own = ir_add_param(&helper, object.type, NULL);
    Param *param = ir_function(&helper)->params.items;
    *param = (Param){own, type, IR_BYVAL, .align = size};
    Operand value = ir_load(&helper, 0, member, own, alignment_of(gen, member));
    ir_return(&helper, &value);
    return ir_call(ir_next(gen), helper.function, &object, 1);
}

/* Only use_union's allocas are arrays of arrays. So it alone decides how those are accessed. */
static void use_union(Generator *gen) {
    uint32_t size = draw_size(gen);
    const Type *type = type_array(type_array(type_bits(8), size), 1);
    Operand object = ir_alloca(ir_next(gen), type, size);
    Operand value = take_whole(gen, draw_dense_type(gen, size));
    ir_store(ir_next(gen), 0, value, object, alignment_of(gen, value.type));
    if (chance(gen, gen_policy.ir_records.copy)) {
        Operand copy = ir_alloca(ir_next(gen), type, size);
        ir_emit(ir_next(gen), ir_op("llvm.memcpy"), 0, type_void(),
                (Operand[]){copy, object, ir_integer(64, size), ir_integer(1, 0)}, 4);
        object = copy;
    }
    for (uint32_t left = random_between(gen->random, 1, 2); left > 0; left--) {
        const Type *member = chance(gen, gen_policy.ir_records.padded) ? draw_padded_type(gen, size)
                                                                       : draw_dense_type(gen, size);
        add_results(gen, chance(gen, gen_policy.ir_records.union_call)
                             ? load_in_helper(gen, object, type, member, size)
                             : ir_load(ir_next(gen), 0, member, object, alignment_of(gen, member)));
    }
}

static Operand load_part(Generator *gen, Operand object, const Type *part, Operand index) {
    Operand pointer = ir_gep(ir_next(gen), IR_INBOUNDS, part, object, &index, 1);
    Operand value = ir_load(ir_next(gen), 0, part, pointer, part->bits / 8);
    return ir_convert(gen, value, type_bits(32), chance(gen, 50));
}

/* for (i = 0; i < count; i++) total = total OP parts[i] OP something */
static Operand combine_parts(Generator *gen, Operand object, const Type *part, uint32_t count) {
    const Type *word = type_bits(32);
    uint32_t total = ir_slot_add(gen, word), counter = ir_slot_add(gen, word);
    Operand other = pool_operand(gen, 32);
    ir_slot_write(gen, total, pool_operand(gen, 32));
    ir_slot_write(gen, counter, ir_integer(32, 0));
    uint32_t test = block_add(gen), body = block_add(gen), done = block_add(gen);
    ir_jump(ir_next(gen), test);
    gen->block = test;
    Operand goes_on = ir_make_with(gen, "icmp slt", ir_slot_read(gen, counter), count);
    ir_branch(ir_next(gen), goes_on, body, done);
    gen->block = body;
    Operand index = ir_slot_read(gen, counter), term = load_part(gen, object, part, index);
    if (chance(gen, 50)) {
        uint32_t width = 1U << random_below(gen->random, 4);
        Operand position = ir_make_with(gen, "and", ir_make_with(gen, "mul", index, width), 31);
        other = ir_make_with(gen, "and", IR_MAKE(gen, "lshr", other, position), low_mask(width));
    }
    term = IR_MAKE(gen, draw_operation(gen), term, other);
    Operand sum = ir_slot_read(gen, total);
    if (chance(gen, 50))
        sum = ir_make_with(gen, "mul", sum, 2 * random_between(gen->random, 1, 16) + 1);
    ir_slot_write(gen, total, IR_MAKE(gen, chance(gen, 70) ? "add" : "xor", sum, term));
    ir_slot_write(gen, counter, ir_make_with(gen, "add", index, 1));
    ir_jump(ir_next(gen), test);
    gen->block = done;
    return ir_slot_read(gen, total);
}

static void use_bytes(Generator *gen) {
    uint32_t size = draw_size(gen);
    Operand value = take_whole(gen, draw_dense_type(gen, size));
    Operand object = ir_alloca(ir_next(gen), value.type, MAX_OF(alignment_of(gen, value.type), 2));
    ir_store(ir_next(gen), 0, value, object, alignment_of(gen, value.type));
    const Type *part = type_bits(chance(gen, 70) ? 8 : 16);
    uint32_t count = 8 * size / part->bits;
    if (chance(gen, gen_policy.ir_records.part_written)) {
        Operand index = ir_make_with(gen, "and", pool_operand(gen, 32), count - 1);
        Operand pointer = ir_gep(ir_next(gen), IR_INBOUNDS, part, object, &index, 1);
        Operand written = take_integer(gen, part);
        ir_store(ir_next(gen), 0, written, pointer, part->bits / 8);
    }
    if (chance(gen, gen_policy.ir_records.loop)) {
        ir_add_result(gen, combine_parts(gen, object, part, count));
        return;
    }
    for (uint32_t left = random_between(gen->random, 1, 4); left > 0; left--) {
        Operand index = chance(gen, 80)
                            ? ir_integer(32, random_below(gen->random, count))
                            : ir_make_with(gen, "and", pool_integer(gen, 32), count - 1);
        ir_add_result(gen, load_part(gen, object, part, index));
    }
}

void ir_record_step(Generator *gen) {
    static void (*const steps[])(Generator *) = {use_struct, use_struct, use_union, use_bytes,
                                                 use_bytes};
    note_feature(gen, FEATURE_AGGREGATES);
    RANDOM_PICK(gen->random, steps)(gen);
}
