#include "core/ptx/inline_only.h"

#include <fnmatch.h>

#include "core/base/text.h"
#include "core/program/edit.h"
#include "core/ptx/table.h"

typedef struct FormRule {
    /* Extended shell patterns over a form as it is printed. */
    const char *inline_only, *except;
} FormRule;

/* A form that only respells one that compilers emit has no rule: add.u32, setp.lo, mad.rn.f32.
 * A comment names what emits the exception. */
static const FormRule rules[] = {
    {"@(cnot|slct|mad24|mul24.hi|mad.hi|movmatrix).*"},
    {"@(add|sub).sat.s32"},
    {"mul*.sat.f32"},
    {"mad@(c|.lo.cc).*", "*.u32"}, /* libdevice */
    {"lop3.@(and|or).*"},
    {"mov.v?.*"},
    {"set?(p).*.@(and|or|xor).*"},
    {"set.*", "*.?(b)f16?(x2)"},     /* __hgt and its like */
    {"testp.*", "testp.infinite.*"}, /* LLVM */
    {"@(min|max)*.abs.*", "*.xorsign.*"},
    {"cvt*.sat.*", "cvt?(.ftz).sat.@(f32.f32|f64.f64)"}, /* __saturatef, LLVM */
    {"cvt.r*.[su]8?(.*)", "cvt.rzi.[su]8.?(b)f16"},      /* __half2char_rz and its like */
    {"cvt.r[zmp].@(ftz.?(b)f16.f32|?(b)f16.f64)"},
    {"v!(ote*)", "vabsdiff[24].u32.u32.u32?(.add)"}, /* __vabsdiffu4, __vsadu2, __vsadu4 */
    {"@(atom|red).*.noftz.v?.*"},
    {"@(ld|st)*.@(const|local|shared*).@(ca|cg|cs|lu|cv|wb|wt).*"},
};

static bool matches(const char *pattern, const char *form) {
    return pattern && fnmatch(pattern, form, FNM_EXTMATCH) == 0;
}

static bool has_rule(const char *form) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (matches(rules[i].inline_only, form) && !matches(rules[i].except, form))
            return true;
    return false;
}

/* What an instruction of an emitted form has that no compiler gives it; or NULL. */
static const char *find_mark(const Instr *instr, const char *form) {
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        if (instr->operands[i].selector)
            return "a selector";
        if (instr->operands[i].negated)
            return "a negated operand";
    }
    if (instr->result_count > 1 && matches("setp.!(*x2)", form))
        return "a second result";
    /* A guarded return only respells a branch to one. */
    bool is_control = ptx_effects(instr) & (EFFECT_BRANCHES | EFFECT_LEAVES);
    return instr_is_guarded(instr) && !is_control ? "a guard" : NULL;
}

const char *ptx_inline_only(Arena *arena, const Instr *instr) {
    if (ptx_op_of(instr) == &ptx_unknown_op)
        return NULL;
    Text text = {0};
    text_append(&text, instr->opcode->name);
    for (const uint8_t *suffix = instr->choices; *suffix; suffix++)
        text_printf(&text, ".%s", ptx_suffix_spelling((PtxSuffix)*suffix));
    const char *form = text_finish(&text, arena).data;
    if (has_rule(form))
        return form;
    const char *mark = find_mark(instr, form);
    return mark ? arena_printf(arena, "%s on %s", mark, form) : NULL;
}
