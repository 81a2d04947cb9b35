#include "core/ir/table.h"

#include <assert.h>
#include <string.h>

#include "core/base/map.h"
#include "core/ir/value.h"

typedef struct Table {
    Arena arena;
    LIST(const IrOp *) rows;
    Map by_name;
} Table;

static const Table *table(void) {
    static Table all;
    if (all.rows.count)
        return &all;
    for (const IrOpGroup *const *group = ir_op_groups; *group; group++) {
        for (uint32_t i = 0; i < (*group)->count; i++) {
            const IrOp *op = &(*group)->rows[i];
            map_put(&all.arena, &all.by_name, op->opcode.name, strlen(op->opcode.name),
                    all.rows.count);
            LIST_PUSH(&all.arena, &all.rows, op);
            assert(all.by_name.count == all.rows.count); /* no two rows share a name */
            assert(op->eval || op->action > IR_DO_AGGREGATE);
        }
    }
    return &all;
}

uint32_t ir_op_count(void) {
    return table()->rows.count;
}

const IrOp *ir_op_at(uint32_t index) {
    const Table *all = table();
    assert(index < all->rows.count);
    return all->rows.items[index];
}

const IrOp *ir_op_find(const char *name) {
    uint32_t index;
    return map_find(&table()->by_name, name, strlen(name), &index) ? ir_op_at(index) : NULL;
}

const IrOp *ir_op(const char *name) {
    const IrOp *op = ir_op_find(name);
    assert(op);
    return op;
}

bool ir_op_is_intrinsic(const IrOp *op) {
    return op->opcode.name[0] == 'l' && string_starts_with(op->opcode.name, "llvm.");
}

IrChips ir_chip_of(const Arch *arch) {
    static const struct {
        ArchFamily family;
        uint32_t first, last;
        IrChips chip;
    } chips[] = {
        {ARCH_AMD, 0x90a, 0x90a, IR_GFX90A},     {ARCH_AMD, 0x940, 0x942, IR_GFX942},
        {ARCH_AMD, 0x950, 0x950, IR_GFX950},     {ARCH_AMD, 0x1030, 0x103f, IR_GFX103},
        {ARCH_AMD, 0x1100, 0x11ff, IR_GFX11},    {ARCH_AMD, 0x1200, 0x120f, IR_GFX120},
        {ARCH_AMD, 0, UINT32_MAX, IR_GFX_OTHER}, {ARCH_NVIDIA, 0, 79, IR_SM75},
        {ARCH_NVIDIA, 80, 88, IR_SM80},          {ARCH_NVIDIA, 89, 89, IR_SM89},
        {ARCH_NVIDIA, 90, 99, IR_SM90},          {ARCH_NVIDIA, 100, UINT32_MAX, IR_SM100},
    };
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (chips[i].family == arch->family && chips[i].first <= arch->number &&
            arch->number <= chips[i].last)
            return chips[i].chip == IR_SM100 && arch->suffix ? IR_SM100_SPECIFIC : chips[i].chip;
    return IR_X86;
}

bool ir_op_available(const IrOp *op, const Arch *arch, uint32_t llvm_major) {
    return op->chips & ir_chip_of(arch) && (!llvm_major || llvm_major >= op->since || op->old_name);
}

static IrTypeSet integer_class(uint32_t bits) {
    switch (bits) {
    case 1: return IR_I1;
    case 8: return IR_I8;
    case 16: return IR_I16;
    case 32: return IR_I32;
    case 64: return IR_I64;
    case 128: return IR_I128;
    default: return bits % 16 ? IR_ODD_WIDTHS : IR_HALFWORDS;
    }
}

bool ir_type_in(const Type *type, IrTypeSet set) {
    static const IrTypeSet floats[FLOAT_FORMAT_COUNT] = {
        [FLOAT_F16] = IR_F16, [FLOAT_BF16] = IR_BF16, [FLOAT_F32] = IR_F32, [FLOAT_F64] = IR_F64};
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT)
        return set & IR_AGGREGATE;
    if (!(set & (type->kind == TYPE_VECTOR ? IR_VECTOR : IR_SCALAR)))
        return false;
    const Type *element = type_scalar(type);
    switch (element->kind) {
    case TYPE_BITS: return element->bits <= IR_MAX_WIDTH && set & integer_class(element->bits);
    case TYPE_FLOAT: return set & floats[element->format];
    case TYPE_POINTER: return set & IR_POINTER;
    default: return false;
    }
}
