/* IR's side of dialect.h. */
#include <string.h>

#include "core/ir/assembly/inline_asm.h"
#include "core/ir/editor.h"
#include "core/ir/printer/printer.h"
#include "core/ir/table.h"
#include "core/program/edit.h"
#include "reducer/localize/explain/search.h"
#include "reducer/localize/explain/title.h"

#define POISON_FLAGS                                                                               \
    (IR_NUW | IR_NSW | IR_EXACT | IR_DISJOINT | IR_NNEG | IR_SAMESIGN | IR_NNAN | IR_NINF)

static void drop_promises(Instr *instr) {
    if (ir_op_of(instr)->action == IR_DO_ADDRESS)
        return;
    instr->operand_count -= ir_range(instr) != NULL;
    instr->flags &= ~POISON_FLAGS;
}

static const Type *operand_type(UNUSED const Function *function, const Instr *instr,
                                uint32_t index) {
    const Type *type = instr->operands[index].type;
    bool is_value = index < instr->result_count || ir_editor.takes_variable(instr, index);
    return type && is_value ? ir_editor.number_type(type) : NULL;
}

/* IR's shifts are poison from the width up, so no count can wrap wrongly. */
static uint32_t count_modulus(UNUSED const Instr *instr, UNUSED uint32_t operand) {
    return 0;
}

static bool is_move(const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    return ir_editor.is_copy(instr) || op->family == IR_FAMILY_THREAD ||
           op->family == IR_FAMILY_HINT || op->action == IR_DO_ALLOCA ||
           op->action == IR_DO_ADDRESS;
}

static bool is_cast(const Instr *instr) {
    const OperationKind casts[] = {{"trunc zext sext"}, {NULL}};
    return ir_op_of(instr)->family == IR_FAMILY_VECTOR ||
           operation_kind_find(casts, instr->opcode->name);
}

static void print_type(const char *before, const Type *type, Text *out) {
    IrPrinter printer = {out};
    text_append(out, before);
    ir_print_type(&printer, type);
}

static void name(const Instr *instr, Text *out) {
    const IrOp *op = ir_op_of(instr);
    text_append(out,
                ir_is_inline_asm(instr) ? "inline assembly" : opcode_short_name(instr->opcode));
    const Type *result = ir_editor.number_type(ir_result_type(instr));
    const Type *source = ir_source_count(instr) ? ir_sources(instr)->type : NULL;
    source = source ? ir_editor.number_type(source) : NULL;
    /* A target's own intrinsics have their types in their names. */
    if (op->action == IR_DO_CALL || (op->signature && !op->types))
        return;
    if (op->family == IR_FAMILY_CAST && source && result) {
        print_type(" ", source, out);
        print_type(" to ", result, out);
    } else if (result && op->family != IR_FAMILY_COMPARE) {
        print_type(" ", result, out);
    } else if (source) {
        print_type(" ", source, out);
    }
}

static void insert(Cursor *at, const char *opcode, Operand result, Operand value) {
    const Operand operands[] = {result, value};
    cursor_insert(at, instr_create(at->module->arena, &ir_op(opcode)->opcode, operands, 2, 1));
}

static void copy(Cursor *at, Operand variable, Operand value) {
    insert(at, "bitcast", variable, value);
}

/* The names differ in one letter, which is for the sign. NULL if they do not. */
static const char *other_signedness(const char *own, const char *other) {
    static const char *const pairs[] = {"us", "zs", "la", "ui"};
    while (*own && *own == *other)
        own++, other++;
    for (size_t i = 0; *own && *other && i < COUNT_OF(pairs); i++)
        if (strchr(pairs[i], *own) && strchr(pairs[i], *other) && string_equal(own + 1, other + 1))
            return *other == pairs[i][0] ? "unsigned" : "signed";
    return NULL;
}

static void try_other_opcodes(Search *search, const Suspect *suspect) {
    const IrOp *own = ir_op_of(suspect->instr);
    const Arch *arch = &search->samples->suspects->module->arch;
    for (uint32_t i = 0; own->signature && own->family <= IR_FAMILY_CONVERT && i < ir_op_count();
         i++) {
        const IrOp *op = ir_op_at(i);
        Instr other = *suspect->instr;
        other.opcode = &op->opcode;
        if (op == own || op->family > IR_FAMILY_CONVERT || op->family == IR_FAMILY_APPROXIMATE ||
            !op->signature || !string_equal(op->signature, own->signature) ||
            (own->chips == IR_ALL_CHIPS && op->chips != IR_ALL_CHIPS) ||
            !ir_op_available(op, arch, 0) || !ir_editor.retype(&other, arch))
            continue;
        const char *sign = other_signedness(own->opcode.name, op->opcode.name);
        const char *word = opcode_short_name(&op->opcode);
        /* Where few of its bits are used, one shift can stand in for any movement of bytes. */
        if (op->family == IR_FAMILY_SHIFT && !sign)
            continue;
        search_try_instr(search, suspect, &other,
                         (Claim){sign ? MISTAKE_SIGNEDNESS : MISTAKE_OTHER_OPCODE,
                                 sign ? sign : word,
                                 arena_printf(search->arena, "acts as %s", word)});
    }
}

static void try_other_incoming_values(Search *search, const Suspect *suspect) {
    const Instr *phi = suspect->instr;
    for (uint32_t taken = 1; taken < phi->operand_count; taken += 2) {
        const Operand *value = &phi->operands[taken];
        Instr edited = instr_copy(search->arena, phi);
        for (uint32_t i = 1; i < phi->operand_count; i += 2)
            edited.operands[i] = *value;
        const char *predicate =
            value->kind == OPERAND_CONSTANT
                ? arena_printf(search->arena, "takes the %s of another edge",
                               title_number(search->arena, value->type, value->bits))
                : "takes the value of another edge";
        search_try_instr(search, suspect, &edited,
                         (Claim){MISTAKE_OTHER_INCOMING_VALUE, NULL, predicate});
    }
}

/* A rewrite needs its flags on each instruction that it changes, so the suspect gets a flag of
 * another instruction, and so does all before it. The earliest suspect is the last that needs it.
 */
static void try_spread_flags(Search *search, const Suspect *suspect) {
    static const struct {
        IrFlags flags;
        const char *word;
    } rows[] = {{IR_CONTRACT, "contract"},
                {IR_REASSOC | IR_NSZ, "reassoc"},
                {IR_AFN, "afn"},
                {IR_ARCP, "arcp"},
                {IR_CONTRACT | IR_REASSOC | IR_NSZ, "reassoc and contract"}};
    const Suspects *suspects = search->samples->suspects;
    IrFlags present = IR_NSZ;
    LIST_EACH(other, &suspects->list) {
        present |= other->instr->flags;
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        IrFlags flags = rows[i].flags;
        if (flags & ~present ||
            !(flags & ~IR_NSZ & ir_op_of(suspect->instr)->flags & ~suspect->instr->flags))
            continue;
        Trial trial;
        trial_begin(&trial, search, suspect);
        for (const Suspect *other = suspects->list.items; other <= suspect; other++) {
            Cursor at = other->at;
            at.module = trial.at.module;
            cursor_instr(&at)->flags |= flags & ir_op_of(other->instr)->flags;
        }
        trial_finish(&trial, search,
                     (Claim){MISTAKE_FUSED, rows[i].word,
                             arena_printf(search->arena, "acts as if it had %s", rows[i].word)});
    }
}

static const char *resizing(const Type *from, const Type *to) {
    if (type_scalar(to)->kind == TYPE_FLOAT)
        return to->bits < from->bits ? "fptrunc" : "fpext";
    return to->bits < from->bits ? "trunc" : "zext";
}

/* Its result, and each source of that type, is converted to and from `element`. */
static void try_in_type(Search *search, const Suspect *suspect, const Type *element, Claim claim) {
    const Type *own = suspect->type;
    const Type *type = own->kind == TYPE_VECTOR ? type_vector(element, own->count) : element;
    Trial trial;
    trial_begin(&trial, search, suspect);
    Instr instr = *cursor_instr(&trial.at);
    cursor_remove(&trial.at);
    for (uint32_t i = 0; i < instr.operand_count; i++) {
        Operand value = instr.operands[i];
        if (value.type != own)
            continue;
        instr.operands[i] = cursor_new_variable(&trial.at, type);
        if (i)
            insert(&trial.at, resizing(own, type), instr.operands[i], value);
    }
    if (!ir_editor.retype(&instr, &trial.at.module->arch)) {
        arena_free(&trial.arena);
        return;
    }
    cursor_insert(&trial.at, instr);
    trial.at.id = suspect->instr->id;
    insert(&trial.at, resizing(type, own), suspect->instr->operands[0], instr.operands[0]);
    trial_finish(&trial, search, claim);
}

static void try_other_width(Search *search, const Suspect *suspect) {
    const Type *element = type_scalar(suspect->type);
    if (element->kind == TYPE_FLOAT && element->bits < 32)
        try_in_type(search, suspect, type_float(FLOAT_F32),
                    (Claim){MISTAKE_ROUNDED_TWICE, NULL, "is rounded to float first"});
    else if (element->kind == TYPE_BITS && element->bits != 32 && element->bits > 1)
        try_in_type(search, suspect, type_bits(32),
                    (Claim){MISTAKE_OTHER_WIDTH, "32", "is done in 32 bits"});
}

static void try_whole_factors(Search *search, const Suspect *suspect) {
    Trial trial;
    trial_begin(&trial, search, suspect);
    Instr product = *cursor_instr(&trial.at);
    product.opcode = &ir_op("mul")->opcode;
    for (uint32_t i = 1; suspect->type->bits > 32 && i < product.operand_count; i++) {
        Operand wide = cursor_new_variable(&trial.at, suspect->type);
        insert(&trial.at, suspect_is(suspect, "llvm.amdgcn.mul.i24") ? "sext" : "zext", wide,
               product.operands[i]);
        product.operands[i] = wide;
    }
    *cursor_instr(&trial.at) = product;
    trial_finish(&trial, search,
                 (Claim){MISTAKE_MASK_LOST, NULL, "reads more than 24 bits of its factors"});
}

/* A truncation that is only extended again is a mask, which a 32-bit instruction may not apply. */
static void try_whole_word(Search *search, const Suspect *suspect) {
    const Operand *value = &suspect->instr->operands[1];
    if (suspect->type->kind != TYPE_BITS || suspect->type->bits >= 32 || value->type->bits < 32 ||
        !suspect->consumer || !suspect_is(suspect->consumer, "zext"))
        return;
    Trial trial;
    trial_begin(&trial, search, suspect);
    Operand word = cursor_new_variable(&trial.at, type_bits(32));
    LIST_EACH(other, &search->samples->suspects->list) {
        if (!suspect_is(other, "zext") || !other->sources.count ||
            other->sources.items->writer != suspect || other->type->bits <= 32)
            continue;
        Cursor at = other->at;
        at.module = trial.at.module;
        cursor_instr(&at)->operands[1] = word;
    }
    insert(&trial.at, value->type->bits > 32 ? "trunc" : "bitcast", word, *value);
    trial_finish(&trial, search, (Claim){MISTAKE_MASK_LOST, NULL, "keeps all the low 32 bits"});
}

static void try_other_elements(Search *search, const Suspect *suspect) {
    Instr other = instr_copy(search->arena, suspect->instr);
    Operand *index = &other.operands[2];
    for (uint32_t i = 0; index->kind == OPERAND_CONSTANT && i < other.operands[1].type->count;
         i++) {
        index->bits = i;
        search_try_instr(search, suspect, &other,
                         (Claim){MISTAKE_OTHER_ELEMENT, NULL,
                                 arena_printf(search->arena, "takes element %u instead of %u", i,
                                              (unsigned)suspect->instr->operands[2].bits)});
    }
}

static void try_edits(Search *search, const Suspect *suspect) {
    if (suspect->role == ROLE_PHI)
        try_other_incoming_values(search, suspect);
    if ((suspect->role != ROLE_COMPUTE && suspect->role != ROLE_CAST) || suspect->effects)
        return;
    try_other_opcodes(search, suspect);
    try_spread_flags(search, suspect);
    if (suspect->type && suspect->role == ROLE_COMPUTE)
        try_other_width(search, suspect);
    if (suspect->type && suspect_is(suspect, "trunc"))
        try_whole_word(search, suspect);
    if (suspect_is(suspect, "extractelement"))
        try_other_elements(search, suspect);
    if (suspect->type && suspect_is(suspect, "llvm.amdgcn.mul.u24 llvm.amdgcn.mul.i24"))
        try_whole_factors(search, suspect);
}

const ExplainDialect ir_explain_dialect = {
    .sums = "fadd llvm.vector.reduce.fadd",
    .differences = "fsub sub",
    .multiply_adds = "llvm.fma llvm.fmuladd",
    .negations = "fneg",
    .drop_promises = drop_promises,
    .operand_type = operand_type,
    .count_modulus = count_modulus,
    .is_move = is_move,
    .is_cast = is_cast,
    .name = name,
    .copy = copy,
    .try_edits = try_edits,
};
