#include "core/ptx/ptx.h"

#include "core/ptx/editor.h"
#include "core/ptx/table.h"

const Language ptx_language = {
    .name = "PTX",
    .extension = ".ptx",
    .comment = "//",
    .read = ptx_read,
    .print = ptx_print_module,
    .print_batch = ptx_print_batch,
    .print_instr = ptx_print_one_instr,
    .effects = ptx_effects,
    .editor = &ptx_editor,
};

const char *ptx_special_name(PtxSpecial special) {
    static const char *const names[PTX_SPECIAL_COUNT] = {
        [PTX_TID_X] = "%tid.x",
        [PTX_TID_Y] = "%tid.y",
        [PTX_TID_Z] = "%tid.z",
        [PTX_NTID_X] = "%ntid.x",
        [PTX_NTID_Y] = "%ntid.y",
        [PTX_NTID_Z] = "%ntid.z",
        [PTX_CTAID_X] = "%ctaid.x",
        [PTX_CTAID_Y] = "%ctaid.y",
        [PTX_CTAID_Z] = "%ctaid.z",
        [PTX_NCTAID_X] = "%nctaid.x",
        [PTX_NCTAID_Y] = "%nctaid.y",
        [PTX_NCTAID_Z] = "%nctaid.z",
        [PTX_LANEID] = "%laneid",
        [PTX_LANEMASK_EQ] = "%lanemask_eq",
        [PTX_LANEMASK_LT] = "%lanemask_lt",
        [PTX_LANEMASK_LE] = "%lanemask_le",
        [PTX_LANEMASK_GT] = "%lanemask_gt",
        [PTX_LANEMASK_GE] = "%lanemask_ge",
    };
    return names[special];
}

const Type *ptx_symbol_element(const Symbol *symbol) {
    return symbol->type->kind == TYPE_ARRAY ? symbol->type->element : symbol->type;
}

uint64_t ptx_symbol_size(const Symbol *symbol) {
    uint64_t count = symbol->type->kind == TYPE_ARRAY ? symbol->type->count : 1;
    return count * (ptx_symbol_element(symbol)->bits / 8);
}
