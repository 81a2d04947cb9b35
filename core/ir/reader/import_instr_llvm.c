/* Imports one instruction: its row, flags, operands and metadata. */
#include <stdio.h>
#include <string.h>

#include "core/ir/reader/importer.h"

/* One instruction on its way in. */
typedef struct Draft {
    Importer *importer;
    LLVMValueRef value;
    LLVMOpcode opcode;
    Instr instr;
    LIST(Operand) operands;
    Operand range;
} Draft;

static const char *const opcode_names[] = {
    [LLVMRet] = "ret",
    [LLVMBr] = "br",
    [LLVMSwitch] = "switch",
    [LLVMUnreachable] = "unreachable",
    [LLVMFNeg] = "fneg",
    [LLVMAdd] = "add",
    [LLVMFAdd] = "fadd",
    [LLVMSub] = "sub",
    [LLVMFSub] = "fsub",
    [LLVMMul] = "mul",
    [LLVMFMul] = "fmul",
    [LLVMUDiv] = "udiv",
    [LLVMSDiv] = "sdiv",
    [LLVMFDiv] = "fdiv",
    [LLVMURem] = "urem",
    [LLVMSRem] = "srem",
    [LLVMFRem] = "frem",
    [LLVMShl] = "shl",
    [LLVMLShr] = "lshr",
    [LLVMAShr] = "ashr",
    [LLVMAnd] = "and",
    [LLVMOr] = "or",
    [LLVMXor] = "xor",
    [LLVMAlloca] = "alloca",
    [LLVMLoad] = "load",
    [LLVMStore] = "store",
    [LLVMGetElementPtr] = "getelementptr",
    [LLVMTrunc] = "trunc",
    [LLVMZExt] = "zext",
    [LLVMSExt] = "sext",
    [LLVMFPToUI] = "fptoui",
    [LLVMFPToSI] = "fptosi",
    [LLVMUIToFP] = "uitofp",
    [LLVMSIToFP] = "sitofp",
    [LLVMFPTrunc] = "fptrunc",
    [LLVMFPExt] = "fpext",
    [LLVMPtrToInt] = "ptrtoint",
    [LLVMPtrToAddr] = "ptrtoint",
    [LLVMIntToPtr] = "inttoptr",
    [LLVMBitCast] = "bitcast",
    [LLVMAddrSpaceCast] = "addrspacecast",
    [LLVMPHI] = "phi",
    [LLVMCall] = "call",
    [LLVMSelect] = "select",
    [LLVMExtractElement] = "extractelement",
    [LLVMInsertElement] = "insertelement",
    [LLVMShuffleVector] = "shufflevector",
    [LLVMExtractValue] = "extractvalue",
    [LLVMInsertValue] = "insertvalue",
    [LLVMFreeze] = "freeze",
    [LLVMFence] = "fence",
    [LLVMAtomicCmpXchg] = "cmpxchg",
};

/* In the order of LLVM-C's enumerations. */
static const char *const integer_predicates[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                 "ule", "sgt", "sge", "slt", "sle"};
static const char *const float_predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                               "one",   "ord", "uno", "ueq", "ugt", "uge",
                                               "ult",   "ule", "une", "true"};
static const char *const atomic_operations[] = {
    "xchg", "add",       "sub",       "and",       "nand",     "or",       "xor",
    "max",  "min",       "umax",      "umin",      "fadd",     "fsub",     "fmax",
    "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum"};

/* Hints that promise only what the reference does not check. */
static const char *const dropped_intrinsics[] = {"llvm.experimental.noalias.scope.decl",
                                                 "llvm.donothing", "llvm.sideeffect"};

/* Sources take this name and their number while an opaque instruction is printed. */
#define MARKER "lanesmith.source."

#define LOOK_UP(table, index) ((size_t)(index) < COUNT_OF(table) ? (table)[index] : NULL)

static const IrOp *find_pair(const char *first, const char *second) {
    char name[sizeof "atomicrmw uinc_wrap"];
    snprintf(name, sizeof name, "%s %s", first, second ? second : "");
    return ir_op_find(name);
}

/* NULL for an instruction that is not modelled. */
static const IrOp *find_row(const Draft *draft) {
    LLVMValueRef value = draft->value;
    if (draft->opcode == LLVMICmp)
        return find_pair("icmp",
                         LOOK_UP(integer_predicates, LLVMGetICmpPredicate(value) - LLVMIntEQ));
    if (draft->opcode == LLVMFCmp)
        return find_pair("fcmp", LOOK_UP(float_predicates, LLVMGetFCmpPredicate(value)));
    if (draft->opcode == LLVMAtomicRMW)
        return find_pair("atomicrmw", LOOK_UP(atomic_operations, LLVMGetAtomicRMWBinOp(value)));
    const char *name = LOOK_UP(opcode_names, draft->opcode);
    return name ? ir_op(name) : NULL;
}

static void add(Draft *draft, Operand operand) {
    LIST_PUSH(&draft->importer->scratch, &draft->operands, operand);
}

static void add_value(Draft *draft, LLVMValueRef value) {
    add(draft, import_value(draft->importer, value));
}

static void add_block(Draft *draft, LLVMBasicBlockRef block) {
    add_value(draft, LLVMBasicBlockAsValue(block));
}

static void add_all(Draft *draft) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(draft->value); i++)
        add_value(draft, LLVMGetOperand(draft->value, i));
}

static void add_shuffle_mask(Draft *draft) {
    uint32_t count = LLVMGetNumMaskElements(draft->value);
    if (!import_spell_out(draft->importer, count))
        count = 1;
    Operand mask = ir_splat(draft->importer->module->arena, type_vector(type_bits(32), count), 0);
    for (uint32_t i = 0; i < count; i++) {
        int index = LLVMGetMaskValue(draft->value, i);
        mask.items[i] = index < 0 ? ir_poison(type_bits(32)) : ir_integer(32, (unsigned)index);
    }
    add(draft, mask);
}

static void add_targets(Draft *draft) {
    LLVMValueRef value = draft->value;
    if (draft->opcode == LLVMSwitch || LLVMIsConditional(value))
        add_value(draft, LLVMGetOperand(value, 0));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(value); i++) {
        if (draft->opcode == LLVMSwitch && i)
            add_value(draft, LLVMGetSwitchCaseValue(value, i));
        add_block(draft, LLVMGetSuccessor(value, i));
    }
}

static void add_sources(Draft *draft, const IrOp *op) {
    LLVMValueRef value = draft->value;
    if (op->form == IR_DO_BRANCH || op->form == IR_DO_SWITCH) {
        add_targets(draft);
    } else if (op->form == IR_DO_PHI) {
        for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
            add_value(draft, LLVMGetIncomingValue(value, i));
            add_block(draft, LLVMGetIncomingBlock(value, i));
        }
    } else {
        add_all(draft);
    }
    for (unsigned i = 0; op->form == IR_DO_AGGREGATE && i < LLVMGetNumIndices(value); i++)
        add(draft, ir_integer(32, LLVMGetIndices(value)[i]));
    if (draft->opcode == LLVMShuffleVector)
        add_shuffle_mask(draft);
    if (op->form == IR_DO_ADDRESS || op->form == IR_DO_ALLOCA)
        draft->instr.types[0] = import_type(
            draft->importer, op->form == IR_DO_ALLOCA ? LLVMGetAllocatedType(value)
                                                      : LLVMGetGEPSourceElementType(value));
}

static IrFlags read_flags(LLVMValueRef value, const IrOp *op) {
    static const struct {
        IrFlags flag;
        LLVMBool (*test)(LLVMValueRef value);
    } tests[] = {
        {IR_NUW, LLVMGetNUW},           {IR_NSW, LLVMGetNSW},
        {IR_EXACT, LLVMGetExact},       {IR_DISJOINT, LLVMGetIsDisjoint},
        {IR_NNEG, LLVMGetNNeg},         {IR_SAMESIGN, LLVMGetICmpSameSign},
        {IR_VOLATILE, LLVMGetVolatile}, {IR_WEAK, LLVMGetWeak},
    };
    static const struct {
        IrFlags flag;
        unsigned bit;
    } fast_math[] = {
        {IR_REASSOC, LLVMFastMathAllowReassoc}, {IR_NNAN, LLVMFastMathNoNaNs},
        {IR_NINF, LLVMFastMathNoInfs},          {IR_NSZ, LLVMFastMathNoSignedZeros},
        {IR_ARCP, LLVMFastMathAllowReciprocal}, {IR_CONTRACT, LLVMFastMathAllowContract},
        {IR_AFN, LLVMFastMathApproxFunc},
    };
    if (op->form == IR_DO_ADDRESS) {
        unsigned bits = LLVMGEPGetNoWrapFlags(value);
        IrFlags is_signed = bits & LLVMGEPFlagNUSW ? IR_NUSW : 0;
        return (bits & LLVMGEPFlagInBounds ? IR_INBOUNDS : is_signed) |
               (bits & LLVMGEPFlagNUW ? IR_NUW : 0);
    }
    IrFlags flags = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if (op->flags & tests[i].flag && tests[i].test(value))
            flags |= tests[i].flag;
    unsigned bits = LLVMCanValueUseFastMathFlags(value) ? LLVMGetFastMathFlags(value) : 0;
    for (size_t i = 0; i < COUNT_OF(fast_math); i++)
        flags |= bits & fast_math[i].bit ? fast_math[i].flag : 0;
    return flags;
}

static uint8_t convert_ordering(LLVMAtomicOrdering ordering) {
    static const uint8_t orderings[] = {
        [LLVMAtomicOrderingNotAtomic] = ORDER_PLAIN,
        [LLVMAtomicOrderingUnordered] = ORDER_UNORDERED,
        [LLVMAtomicOrderingMonotonic] = ORDER_RELAXED,
        [LLVMAtomicOrderingAcquire] = ORDER_ACQUIRE,
        [LLVMAtomicOrderingRelease] = ORDER_RELEASE,
        [LLVMAtomicOrderingAcquireRelease] = ORDER_ACQ_REL,
        [LLVMAtomicOrderingSequentiallyConsistent] = ORDER_SEQ_CST,
    };
    return orderings[ordering];
}

static bool has_scope(const Draft *draft, const char *word, const char *suffix) {
    Importer *importer = draft->importer;
    const char *name = arena_printf(&importer->scratch, "%s%s", word, suffix + (*suffix && !*word));
    return LLVMGetAtomicSyncScopeID(draft->value) ==
           LLVMGetSyncScopeID(importer->context, name, strlen(name));
}

/* A scope of another name keeps the system's, which is how LLVM's backends read it. */
static void read_scope(Draft *draft) {
    for (ArchFamily family = ARCH_NVIDIA; family <= ARCH_AMD; family++) {
        for (Scope scope = SCOPE_SYSTEM + 1; scope-- > SCOPE_THREAD;) {
            const char *word = ir_scope_word(family, scope);
            bool one_space = has_scope(draft, word, "-one-as");
            if (one_space || has_scope(draft, word, "")) {
                draft->instr.choices[IR_CHOICE_SCOPE] = (uint8_t)scope;
                draft->instr.flags |= one_space ? IR_ONE_ADDRESS_SPACE : 0;
                return;
            }
        }
    }
}

static uint8_t logarithm(uint32_t alignment) {
    return (uint8_t)count_trailing_zeros(alignment, 0);
}

static void read_access(Draft *draft, IrAction form) {
    LLVMValueRef value = draft->value;
    uint8_t *choices = draft->instr.choices;
    if (form != IR_DO_FENCE)
        choices[IR_CHOICE_ALIGN] = logarithm(LLVMGetAlignment(value));
    if (form == IR_DO_COMPARE_SWAP) {
        choices[IR_CHOICE_ORDERING] = convert_ordering(LLVMGetCmpXchgSuccessOrdering(value));
        choices[IR_CHOICE_FAILURE_ORDERING] =
            convert_ordering(LLVMGetCmpXchgFailureOrdering(value));
    } else if (form != IR_DO_ALLOCA) {
        choices[IR_CHOICE_ORDERING] = convert_ordering(LLVMGetOrdering(value));
    }
    if (choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        read_scope(draft);
}

static LLVMValueRef metadata(const Draft *draft, const char *name) {
    return LLVMGetMetadata(draft->value, LLVMGetMDKindIDInContext(draft->importer->context, name,
                                                                  (unsigned)strlen(name)));
}

static void read_metadata(Draft *draft, const IrOp *op) {
    Importer *importer = draft->importer;
    for (const IrWord *word = ir_metadata_words; word->word; word++)
        if (op->form >= IR_DO_LOAD && op->form <= IR_DO_COMPARE_SWAP && metadata(draft, word->word))
            draft->instr.flags |= word->flag;
    draft->instr.flags |= metadata(draft, "nontemporal") ? IR_NONTEMPORAL : 0;
    draft->instr.flags |= metadata(draft, "fpmath") ? IR_FPMATH : 0;
    LLVMValueRef range = metadata(draft, "range");
    if (!range)
        return;
    uint32_t count = LLVMGetMDNodeNumOperands(range);
    LLVMValueRef *bounds = ARENA_ARRAY(&importer->scratch, LLVMValueRef, count);
    LLVMGetMDNodeOperands(range, bounds);
    draft->range = (Operand){.kind = OPERAND_LIST, .type = type_void(), .count = count};
    draft->range.items = ARENA_ARRAY(importer->module->arena, Operand, count);
    for (uint32_t i = 0; i < count; i++)
        draft->range.items[i] = import_value(importer, bounds[i]);
}

/* The row whose name is the callee's without its type suffixes, if it takes these types. */
static const IrOp *find_intrinsic(const Draft *draft, LLVMValueRef callee) {
    unsigned id = LLVMIsAFunction(callee) ? LLVMGetIntrinsicID(callee) : 0;
    size_t length = 0;
    const char *full_name = id ? LLVMGetValueName2(callee, &length) : "";
    char *name = arena_substring(&draft->importer->scratch, full_name, length);
    for (char *end = name + length; end && id; end = strrchr(name, '.')) {
        *end = '\0';
        const IrOp *op = ir_op_find(name);
        if (!op || LLVMLookupIntrinsicID(name, strlen(name)) != id)
            continue;
        const Operand *operands = draft->operands.items;
        const Type *overloads[IR_OVERLOADS];
        IrSignature signature;
        ir_op_overloads(op, draft->instr.result_count ? operands->type : NULL,
                        operands + draft->instr.result_count, overloads);
        return ir_op_signature(op, overloads[0], overloads[1], &signature) ? op : NULL;
    }
    return NULL;
}

static bool is_dropped(LLVMValueRef callee) {
    size_t length;
    for (size_t i = 0; LLVMIsAFunction(callee) && i < COUNT_OF(dropped_intrinsics); i++)
        if (string_equal(LLVMGetValueName2(callee, &length), dropped_intrinsics[i]))
            return true;
    return false;
}

static const IrOp *read_call(Draft *draft) {
    Importer *importer = draft->importer;
    Instr *instr = &draft->instr;
    LLVMValueRef call = draft->value, callee = LLVMGetCalledValue(call);
    uint32_t pointers = 0;
    uint8_t alignments[2] = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        Param attributes = import_attributes(importer, call, i + 1);
        Operand argument = import_value(importer, LLVMGetOperand(call, i));
        argument.selector =
            (uint16_t)((attributes.flags & (IR_NOUNDEF | IR_NONNULL)) >> IR_ARGUMENT_SHIFT);
        /* A masked store's first argument is its data, which may be pointers too. */
        if (type_scalar(argument.type)->kind == TYPE_POINTER && pointers < COUNT_OF(alignments))
            alignments[pointers++] = logarithm(attributes.align);
        add(draft, argument);
    }
    Param result = import_attributes(importer, call, LLVMAttributeReturnIndex);
    instr->flags |= result.flags & IR_VALUE_PROMISES;
    draft->range = result.range;
    const IrOp *op = find_intrinsic(draft, callee);
    if (op) {
        instr->choices[IR_CHOICE_ALIGN] =
            op->form == IR_DO_COPY ? alignments[0] : MAX_OF(alignments[0], alignments[1]);
        instr->choices[IR_CHOICE_SOURCE_ALIGN] = op->form == IR_DO_COPY ? alignments[1] : 0;
        return op;
    }
    instr->flags |=
        import_function_flags(importer, call) & (IR_FASTCC | IR_CONVERGENT | IR_NOINLINE);
    LIST_INSERT(&importer->scratch, &draft->operands, instr->result_count,
                import_value(importer, callee));
    return ir_op("call");
}

static bool is_local(LLVMValueRef value) {
    return LLVMIsAInstruction(value) || LLVMIsAArgument(value) || LLVMValueIsBasicBlock(value);
}

/* Keeps the instruction's text, with %N in place of each variable and block. */
static void read_opaque(Draft *draft) {
    Importer *importer = draft->importer;
    LLVMValueRef value = draft->value;
    add_all(draft);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++) {
        LLVMValueRef source = LLVMGetOperand(value, i);
        const char *name = arena_printf(&importer->scratch, MARKER "%u", i);
        if (is_local(source))
            LLVMSetValueName2(source, name, strlen(name));
    }
    const char *at = import_message(importer, LLVMPrintValueToString(value));
    const char *equals = draft->instr.result_count ? strstr(at, " = ") : NULL;
    Text text = {0};
    for (at = equals ? equals + strlen(" = ") : at + strspn(at, " "); *at; at++) {
        if (string_starts_with(at, ", !"))
            break;
        text_append_bytes(&text, *at == '\n' ? " " : at, 1);
        at += string_starts_with(at, "%" MARKER) ? strlen(MARKER) : 0;
    }
    draft->instr.text = text_finish(&text, importer->module->arena).data;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (is_local(LLVMGetOperand(value, i)))
            LLVMSetValueName2(LLVMGetOperand(value, i), "", 0);
}

bool import_instr(Importer *importer, LLVMValueRef value, Instr *instr) {
    bool is_constant = LLVMIsAConstantExpr(value);
    Draft draft = {.importer = importer,
                   .value = value,
                   .opcode =
                       is_constant ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value),
                   .instr.choices[IR_CHOICE_SCOPE] = SCOPE_SYSTEM};
    *instr = (Instr){0};
    if (draft.opcode == LLVMCall && is_dropped(LLVMGetCalledValue(value)))
        return false;
    const Type *type = import_type(importer, LLVMTypeOf(value));
    draft.instr.result_count = type->kind != TYPE_VOID;
    if (draft.instr.result_count)
        add(&draft, operand_variable(import_recall(importer, value), type));
    const IrOp *op = is_constant && draft.opcode == LLVMShuffleVector ? NULL : find_row(&draft);
    if (!op)
        read_opaque(&draft);
    else if (op->form == IR_DO_CALL)
        op = read_call(&draft);
    else
        add_sources(&draft, op);
    if (op && !is_constant) {
        draft.instr.flags |= read_flags(value, draft.opcode == LLVMCall ? ir_op("call") : op);
        if (op->form >= IR_DO_ALLOCA && op->form <= IR_DO_FENCE)
            read_access(&draft, op->form);
        if (LLVMHasMetadata(value))
            read_metadata(&draft, op);
    }
    if (draft.range.kind == OPERAND_LIST)
        add(&draft, draft.range);
    *instr = draft.instr;
    instr->opcode = &(op ? op : ir_op("opaque"))->opcode;
    instr->operand_count = draft.operands.count;
    instr->operands = arena_copy(importer->module->arena, draft.operands.items,
                                 draft.operands.count * sizeof(Operand));
    return true;
}
