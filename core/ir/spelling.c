#include "core/ir/spelling.h"

const IrWord ir_instr_words[] = {
    {"weak", IR_WEAK},         {"volatile", IR_VOLATILE}, {"inbounds", IR_INBOUNDS},
    {"nusw", IR_NUSW},         {"nuw", IR_NUW},           {"nsw", IR_NSW},
    {"exact", IR_EXACT},       {"disjoint", IR_DISJOINT}, {"nneg", IR_NNEG},
    {"samesign", IR_SAMESIGN}, {"reassoc", IR_REASSOC},   {"nnan", IR_NNAN},
    {"ninf", IR_NINF},         {"nsz", IR_NSZ},           {"arcp", IR_ARCP},
    {"contract", IR_CONTRACT}, {"afn", IR_AFN},           {0},
};

const IrWord ir_metadata_words[] = {
    {"noundef", IR_NOUNDEF},
    {"nonnull", IR_NONNULL},
    {"invariant.load", IR_INVARIANT},
    {"amdgpu.no.fine.grained.memory", IR_NO_FINE_GRAINED_MEMORY},
    {"amdgpu.no.remote.memory", IR_NO_REMOTE_MEMORY},
    {"amdgpu.ignore.denormal.mode", IR_IGNORE_DENORMAL_MODE},
    {0},
};

const IrWord ir_value_words[] = {
    {"inreg", IR_INREG},
    {"noalias", IR_NOALIAS},
    {"noundef", IR_NOUNDEF},
    {"nonnull", IR_NONNULL},
    {"signext", IR_SIGNEXT},
    {"zeroext", IR_ZEROEXT},
    {0},
};

const IrWord ir_pointee_words[] = {
    {"byval", IR_BYVAL}, {"byref", IR_BYREF}, {"sret", IR_SRET}, {0}};

const IrWord ir_function_words[] = {
    {"alwaysinline", IR_ALWAYSINLINE}, {"convergent", IR_CONVERGENT},
    {"minsize", IR_MINSIZE},           {"noinline", IR_NOINLINE},
    {"nounwind", IR_NOUNWIND},         {"optnone", IR_OPTNONE},
    {"optsize", IR_OPTSIZE},           {0},
};

const IrDenormalMode ir_denormal_modes[] = {
    {"ieee", "ieee"},
    {"preservesign", "preserve-sign"},
    {"positivezero", "positive-zero"},
    {"dynamic", "dynamic"},
    {0},
};

const char *ir_scope_word(ArchFamily family, Scope scope) {
    static const char *const words[][SCOPE_SYSTEM + 1] = {
        [ARCH_NVIDIA] = {"singlethread", "block", "block", "cluster", "device", ""},
        [ARCH_AMD] = {"singlethread", "wavefront", "workgroup", "agent", "agent", ""},
        [ARCH_X86] = {"singlethread", "", "", "", "", ""},
    };
    return words[family][scope];
}

const char *ir_ordering_word(Ordering ordering) {
    return ordering == ORDER_RELAXED ? "monotonic" : ordering_name(ordering);
}

void ir_append_quoted(Text *out, const char *text, size_t length) {
    text_append_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        if (text[i] < ' ' || text[i] > '~' || text[i] == '"' || text[i] == '\\')
            text_printf(out, "\\%02X", (unsigned char)text[i]);
        else
            text_append_char(out, text[i]);
    }
    text_append_char(out, '"');
}
