#include "core/ir/reader/caller.h"

#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/reader/importer.h"

typedef struct Draft {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    ArchFamily family;
    LLVMTypeRef buffer; /* the type of a pointer that a launch gives */
    LLVMValueRef callee, kernel;
    Text *out;
} Draft;

static void append_message(Text *out, char *message) {
    text_append(out, message);
    LLVMDisposeMessage(message);
}

static LLVMTypeRef widened(const Draft *draft, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMVectorType(widened(draft, LLVMGetElementType(type)), LLVMGetVectorSize(type));
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return type;
    unsigned width = 8;
    while (width < LLVMGetIntTypeWidth(type))
        width *= 2;
    return LLVMIntTypeInContext(draft->context, width);
}

static bool is_small_number(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

static bool has_result(const Draft *draft) {
    return LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(draft->callee))) !=
           LLVMVoidTypeKind;
}

static void declare_kernel(Draft *draft, const IrCaller *caller) {
    static const unsigned conventions[] = {[ARCH_NVIDIA] = LLVMPTXKernelCallConv,
                                           [ARCH_AMD] = LLVMAMDGPUKERNELCallConv,
                                           [ARCH_X86] = LLVMCCallConv};
    unsigned own = LLVMCountParams(draft->callee);
    unsigned count = own + has_result(draft) + caller->globals.count;
    LLVMTypeRef *types = ARENA_ARRAY(draft->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = i < own ? LLVMTypeOf(LLVMGetParam(draft->callee, i)) : draft->buffer;
        types[i] = is_small_number(type) ? widened(draft, type) : draft->buffer;
    }
    draft->kernel = LLVMAddFunction(
        draft->module, caller->name,
        LLVMFunctionType(LLVMVoidTypeInContext(draft->context), types, count, false));
    LLVMSetFunctionCallConv(draft->kernel, conventions[draft->family]);
    for (unsigned i = 0; i < count; i++) {
        const char *name = i < own                         ? "argument"
                           : i == own && has_result(draft) ? "result"
                                                           : "global";
        LLVMSetValueName2(LLVMGetParam(draft->kernel, i), name, strlen(name));
    }
    LLVMPositionBuilderAtEnd(draft->builder,
                             LLVMAppendBasicBlockInContext(draft->context, draft->kernel, "entry"));
}

static LLVMValueRef build_argument(const Draft *draft, unsigned index) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(draft->callee, index));
    LLVMValueRef value = LLVMGetParam(draft->kernel, index);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildPointerCast(draft->builder, value, type, "pointer");
    if (!is_small_number(type)) {
        value = LLVMBuildLoad2(draft->builder, widened(draft, type), value, "value");
        LLVMSetAlignment(value, 1);
    }
    return LLVMTypeOf(value) == type ? value
                                     : LLVMBuildTrunc(draft->builder, value, type, "narrow");
}

/* A call must repeat the attributes that change how values are passed. */
static void copy_passing(const Draft *draft, LLVMValueRef call, LLVMAttributeIndex position) {
    static const char *const names[] = {"zeroext", "signext",   "inreg",     "byval",
                                        "byref",   "sret",      "align",     "alignstack",
                                        "nest",    "swiftself", "swiftasync"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(
            draft->callee, position, LLVMGetEnumAttributeKindForName(names[i], strlen(names[i])));
        if (attribute)
            LLVMAddCallSiteAttribute(call, position, attribute);
    }
}

static LLVMValueRef build_call(const Draft *draft) {
    unsigned count = LLVMCountParams(draft->callee);
    LLVMValueRef *arguments = ARENA_ARRAY(draft->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = build_argument(draft, i);
    LLVMValueRef call =
        LLVMBuildCall2(draft->builder, LLVMGlobalGetValueType(draft->callee), draft->callee,
                       arguments, count, has_result(draft) ? "returned" : "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(draft->callee));
    for (unsigned position = LLVMAttributeReturnIndex; position <= count; position++)
        copy_passing(draft, call, position);
    if (!has_result(draft))
        return call;
    LLVMTypeRef wide = widened(draft, LLVMTypeOf(call));
    LLVMValueRef result =
        wide == LLVMTypeOf(call) ? call : LLVMBuildZExt(draft->builder, call, wide, "wide");
    LLVMSetAlignment(LLVMBuildStore(draft->builder, result, LLVMGetParam(draft->kernel, count)), 1);
    return call;
}

/* LLVM before 21 wants an intrinsic declared, and none takes it twice. */
static void build_copy(const Draft *draft, const Symbol *symbol, LLVMValueRef buffer) {
    LLVMValueRef global = LLVMGetNamedGlobal(draft->module, symbol->name);
    LLVMValueRef last = LLVMGetLastFunction(draft->module);
    if (!global)
        return;
    LLVMBuildMemCpy(draft->builder, buffer, 0, global, 0,
                    LLVMConstInt(LLVMInt64TypeInContext(draft->context),
                                 ir_store_size(draft->family, symbol->type), false));
    if (last == LLVMGetLastFunction(draft->module))
        return;
    size_t length;
    text_printf(draft->out, "\ndeclare void @%s(",
                LLVMGetValueName2(LLVMGetLastFunction(draft->module), &length));
    append_message(draft->out, LLVMPrintTypeToString(draft->buffer));
    text_append(draft->out, ", ");
    append_message(draft->out, LLVMPrintTypeToString(LLVMTypeOf(global)));
    text_append(draft->out, ", i64, i1)\n");
}

/* These decide which registers carry a vector, and what a subnormal means. */
static void print_shared_attributes(const Draft *draft) {
    static const char *const keys[] = {
        "target-cpu",          "target-features",  "min-legal-vector-width",
        "prefer-vector-width", "denormal-fp-math", "denormal-fp-math-f32"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
            draft->callee, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, keys[i],
            (unsigned)strlen(keys[i]));
        if (!attribute)
            continue;
        unsigned length;
        const char *value = LLVMGetStringAttributeValue(attribute, &length);
        text_printf(draft->out, "\"%s\"=", keys[i]);
        ir_append_quoted(draft->out, value, length);
        text_append_char(draft->out, ' ');
    }
}

/* Line by line, as LLVM would print attributes as groups that the user's text lacks. */
static void print_kernel(const Draft *draft, LLVMValueRef call) {
    char *whole = LLVMPrintValueToString(draft->kernel);
    const char *header = whole + strspn(whole, "\n");
    text_printf(draft->out, "\n%.*s", (int)(strcspn(header, "\n") - strlen("{")), header);
    LLVMDisposeMessage(whole);
    print_shared_attributes(draft);
    text_append(draft->out, "{\nentry:\n");
    for (LLVMValueRef instr = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(draft->kernel)); instr;
         instr = LLVMGetNextInstruction(instr)) {
        append_message(draft->out, LLVMPrintValueToString(instr));
        text_append(draft->out, instr == call ? " noinline\n" : "\n");
    }
    text_append(draft->out, "}\n");
}

static bool is_shader(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUCSCallConv) ||
           convention == LLVMAMDGPUHSCallConv || convention == LLVMAMDGPULSCallConv ||
           convention == LLVMAMDGPUESCallConv;
}

static bool append_caller(Draft *draft, const IrCaller *caller, Error *err) {
    draft->callee = LLVMGetNamedFunction(draft->module, caller->callee);
    if (!draft->callee)
        return FAIL(err, "a function without a name cannot be called; give it one");
    if (is_shader(draft->callee))
        return FAIL(err,
                    "@%s is a graphics shader, which no kernel can call; take out its "
                    "calling convention to judge it as a function",
                    caller->callee);
    declare_kernel(draft, caller);
    LLVMValueRef call = build_call(draft);
    unsigned next = LLVMCountParams(draft->kernel) - caller->globals.count;
    LIST_EACH(global, &caller->globals) {
        build_copy(draft, *global, LLVMGetParam(draft->kernel, next++));
    }
    LLVMBuildRetVoid(draft->builder);
    print_kernel(draft, call);
    return true;
}

bool ir_append_callers(Arena *arena, Bytes *text, ArchFamily family, const IrCallerList *callers,
                       Error *err) {
    Text out = {0};
    Draft draft = {arena, LLVMContextCreate(), .family = family, .out = &out};
    draft.module = import_parse(draft.context, &(Source){"", *text}, err);
    draft.builder = LLVMCreateBuilderInContext(draft.context);
    draft.buffer = LLVMPointerTypeInContext(draft.context, ir_address_space(family, SPACE_GLOBAL));
    text_printf(&out, "%s\n", text->data);
    bool ok = draft.module;
    for (uint32_t i = 0; ok && i < callers->count; i++)
        ok = append_caller(&draft, &callers->items[i], err);
    LLVMDisposeBuilder(draft.builder);
    LLVMContextDispose(draft.context);
    *text = text_finish(&out, arena);
    return ok;
}
