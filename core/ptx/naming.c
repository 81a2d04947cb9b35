/* The words by which patterns know PTX instructions; editor.h declares it. */
#include <string.h>

#include "core/program/edit.h"
#include "core/ptx/editor.h"
#include "core/ptx/table.h"

static const OperationKind kinds[] = {
    {"and or xor lop3", "logic", true},
    {"add sub addc subc", "add", true},
    {"mul mad madc fma mul24 mad24", "multiply", true},
    {"shl shr", "shift", true},
    {"setp", "compare", true},
    {"not", "not", true},
    {"cvt", "convert", true},
    {"mov cvta", "move", true},
    {"set cnot", "set"},
    {"selp slct", "select", true},
    {"min max", "min or max"},
    {"neg", "negate"},
    {"div rem", "divide"},
    {"vadd vsub vabsdiff vmin vmax vshl vshr", "scalar video"},
    {"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4",
     "SIMD video"},
    {NULL},
};

static bool is_among(PtxSuffix suffix, const PtxSuffix *list) {
    while (*list && *list != suffix)
        list++;
    return *list;
}

static void add_modifiers(const Instr *instr, const PtxSuffix *wanted, Text *out) {
    bool compares = strstr(instr->opcode->name, "set");
    for (const uint8_t *choice = instr->choices; *choice; choice++)
        if (is_among((PtxSuffix)*choice, wanted) && !(compares && *choice == PTX_HI))
            text_printf(out, " .%s", ptx_suffix_spelling((PtxSuffix)*choice));
    if (instr->result_count && instr->operands[0].selector)
        text_append(out, " merging");
    if (instr_is_guarded(instr) && !(ptx_effects(instr) & EFFECT_BRANCHES))
        text_append(out, " guarded");
}

/* Comparisons, roundings, caching and the like seldom tell one bug from another. */
void ptx_name_operation(const Instr *instr, Text *out) {
    static const PtxSuffix significant[] = {PTX_SAT,   PTX_RELU, PTX_FTZ,      PTX_HI,  PTX_WIDE,
                                            PTX_CC,    PTX_PACK, PTX_XORSIGN,  PTX_PO,  PTX_SHR7,
                                            PTX_SHR15, PTX_ADD,  PTX_MIN,      PTX_MAX, PTX_AND,
                                            PTX_OR,    PTX_XOR,  PTX_NO_SUFFIX};
    text_append(out, instr->opcode->name);
    add_modifiers(instr, significant, out);
    bool converts = string_equal(instr->opcode->name, "cvt");
    for (uint32_t i = 0; i < INSTR_TYPES && instr->types[i]; i++) {
        const Type *type = instr->types[i];
        if (!type_is_integer(type) || converts)
            text_printf(out, " %u:%s", i, ptx_suffix_spelling(ptx_suffix_of_type(type)));
        else if (i == 0)
            text_printf(out, " %u-bit", type->bits);
    }
}

bool ptx_name_kind(const Instr *instr, Text *out) {
    const OperationKind *kind = operation_kind_find(kinds, instr->opcode->name);
    text_append(out, kind ? kind->name : instr->opcode->name);
    static const PtxSuffix significant[] = {PTX_SAT, PTX_HI, PTX_CC, PTX_NO_SUFFIX};
    bool is_plain = !instr_is_guarded(instr) && instr->types[0] && type_is_integer(instr->types[0]);
    for (const uint8_t *choice = instr->choices; *choice; choice++)
        is_plain &= !is_among((PtxSuffix)*choice, significant);
    return kind && kind->is_routine && is_plain;
}
