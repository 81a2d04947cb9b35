#include "core/ir/reader/caller.h"

#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/reader/reader.h"

typedef struct CallerBuilder {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    ArchFamily family;
    LLVMTypeRef buffer; /* the type of a pointer that a launch gives */
    LLVMValueRef callee, kernel;
    Text *out;
} CallerBuilder;

static void append_message(Text *out, char *message) {
    text_append(out, message);
    LLVMDisposeMessage(message);
}

static LLVMTypeRef widened(const CallerBuilder *build, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMVectorType(widened(build, LLVMGetElementType(type)), LLVMGetVectorSize(type));
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return type;
    unsigned width = 8;
    while (width < LLVMGetIntTypeWidth(type))
        width *= 2;
    return LLVMIntTypeInContext(build->context, width);
}

static bool is_small_number(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

static bool has_result(const CallerBuilder *build) {
    return LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(build->callee))) !=
           LLVMVoidTypeKind;
}

static void declare_kernel(CallerBuilder *build, const IrCaller *caller) {
    static const unsigned conventions[] = {[ARCH_NVIDIA] = LLVMPTXKernelCallConv,
                                           [ARCH_AMD] = LLVMAMDGPUKERNELCallConv,
                                           [ARCH_X86] = LLVMCCallConv};
    unsigned own = LLVMCountParams(build->callee);
    unsigned count = own + has_result(build) + caller->globals.count;
    LLVMTypeRef *types = ARENA_ARRAY(build->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = i < own ? LLVMTypeOf(LLVMGetParam(build->callee, i)) : build->buffer;
        types[i] = is_small_number(type) ? widened(build, type) : build->buffer;
    }
    build->kernel = LLVMAddFunction(
        build->module, caller->name,
        LLVMFunctionType(LLVMVoidTypeInContext(build->context), types, count, false));
    LLVMSetFunctionCallConv(build->kernel, conventions[build->family]);
    for (unsigned i = 0; i < count; i++) {
        const char *name = i < own                         ? "argument"
                           : i == own && has_result(build) ? "result"
                                                           : "global";
        LLVMSetValueName2(LLVMGetParam(build->kernel, i), name, strlen(name));
    }
    LLVMPositionBuilderAtEnd(build->builder,
                             LLVMAppendBasicBlockInContext(build->context, build->kernel, "entry"));
}

static LLVMValueRef build_argument(const CallerBuilder *build, unsigned index) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(build->callee, index));
    LLVMValueRef value = LLVMGetParam(build->kernel, index);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildPointerCast(build->builder, value, type, "pointer");
    if (!is_small_number(type)) {
        value = LLVMBuildLoad2(build->builder, widened(build, type), value, "value");
        LLVMSetAlignment(value, 1);
    }
    return LLVMTypeOf(value) == type ? value
                                     : LLVMBuildTrunc(build->builder, value, type, "narrow");
}

/* A call must repeat the attributes that change how values are passed. */
static void copy_passing(const CallerBuilder *build, LLVMValueRef call,
                         LLVMAttributeIndex position) {
    static const char *const names[] = {"zeroext", "signext",   "inreg",     "byval",
                                        "byref",   "sret",      "align",     "alignstack",
                                        "nest",    "swiftself", "swiftasync"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(
            build->callee, position, LLVMGetEnumAttributeKindForName(names[i], strlen(names[i])));
        if (attribute)
            LLVMAddCallSiteAttribute(call, position, attribute);
    }
}

static LLVMValueRef build_call(const CallerBuilder *build) {
    unsigned count = LLVMCountParams(build->callee);
    LLVMValueRef *arguments = ARENA_ARRAY(build->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = build_argument(build, i);
    LLVMValueRef call =
        LLVMBuildCall2(build->builder, LLVMGlobalGetValueType(build->callee), build->callee,
                       arguments, count, has_result(build) ? "returned" : "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(build->callee));
    for (unsigned position = LLVMAttributeReturnIndex; position <= count; position++)
        copy_passing(build, call, position);
    if (!has_result(build))
        return call;
    LLVMTypeRef wide = widened(build, LLVMTypeOf(call));
    LLVMValueRef result =
        wide == LLVMTypeOf(call) ? call : LLVMBuildZExt(build->builder, call, wide, "wide");
    LLVMSetAlignment(LLVMBuildStore(build->builder, result, LLVMGetParam(build->kernel, count)), 1);
    return call;
}

/* LLVM before 21 wants an intrinsic declared, and none takes it twice. */
static void build_copy(const CallerBuilder *build, const Symbol *symbol, LLVMValueRef buffer) {
    LLVMValueRef global = LLVMGetNamedGlobal(build->module, symbol->name);
    LLVMValueRef last = LLVMGetLastFunction(build->module);
    if (!global)
        return;
    LLVMBuildMemCpy(build->builder, buffer, 0, global, 0,
                    LLVMConstInt(LLVMInt64TypeInContext(build->context),
                                 ir_store_size(build->family, symbol->type), false));
    if (last == LLVMGetLastFunction(build->module))
        return;
    size_t length;
    text_printf(build->out, "\ndeclare void @%s(",
                LLVMGetValueName2(LLVMGetLastFunction(build->module), &length));
    append_message(build->out, LLVMPrintTypeToString(build->buffer));
    text_append(build->out, ", ");
    append_message(build->out, LLVMPrintTypeToString(LLVMTypeOf(global)));
    text_append(build->out, ", i64, i1)\n");
}

/* These decide which registers carry a vector, and what a subnormal means. */
static void print_shared_attributes(const CallerBuilder *build) {
    static const char *const keys[] = {
        "target-cpu",          "target-features",  "min-legal-vector-width",
        "prefer-vector-width", "denormal-fp-math", "denormal-fp-math-f32"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
            build->callee, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, keys[i],
            (unsigned)strlen(keys[i]));
        if (!attribute)
            continue;
        unsigned length;
        const char *value = LLVMGetStringAttributeValue(attribute, &length);
        text_printf(build->out, "\"%s\"=", keys[i]);
        ir_append_quoted(build->out, value, length);
        text_append_char(build->out, ' ');
    }
}

/* Line by line, as LLVM would print attributes as groups that the user's text lacks. */
static void print_kernel(const CallerBuilder *build, LLVMValueRef call) {
    char *whole = LLVMPrintValueToString(build->kernel);
    const char *header = whole + strspn(whole, "\n");
    text_printf(build->out, "\n%.*s", (int)(strcspn(header, "\n") - strlen("{")), header);
    LLVMDisposeMessage(whole);
    print_shared_attributes(build);
    text_append(build->out, "{\nentry:\n");
    for (LLVMValueRef instr = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(build->kernel)); instr;
         instr = LLVMGetNextInstruction(instr)) {
        append_message(build->out, LLVMPrintValueToString(instr));
        text_append(build->out, instr == call ? " noinline\n" : "\n");
    }
    text_append(build->out, "}\n");
}

static bool is_shader(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUCSCallConv) ||
           convention == LLVMAMDGPUHSCallConv || convention == LLVMAMDGPULSCallConv ||
           convention == LLVMAMDGPUESCallConv;
}

static bool append_caller(CallerBuilder *build, const IrCaller *caller, Error *err) {
    build->callee = LLVMGetNamedFunction(build->module, caller->callee);
    if (!build->callee)
        return FAIL(err, "a function without a name cannot be called; give it one");
    if (is_shader(build->callee))
        return FAIL(err,
                    "@%s is a graphics shader, which no kernel can call; take out its "
                    "calling convention to judge it as a function",
                    caller->callee);
    declare_kernel(build, caller);
    LLVMValueRef call = build_call(build);
    unsigned next = LLVMCountParams(build->kernel) - caller->globals.count;
    LIST_EACH(global, &caller->globals) {
        build_copy(build, *global, LLVMGetParam(build->kernel, next++));
    }
    LLVMBuildRetVoid(build->builder);
    print_kernel(build, call);
    return true;
}

bool ir_append_callers(Arena *arena, Bytes *text, ArchFamily family, const IrCallerList *callers,
                       Error *err) {
    Text out = {0};
    CallerBuilder build = {arena, LLVMContextCreate(), .family = family, .out = &out};
    build.module = ir_parse(build.context, &(Source){"", *text}, err);
    build.builder = LLVMCreateBuilderInContext(build.context);
    build.buffer = LLVMPointerTypeInContext(build.context, ir_address_space(family, SPACE_GLOBAL));
    text_printf(&out, "%s\n", text->data);
    bool ok = build.module;
    for (uint32_t i = 0; ok && i < callers->count; i++)
        ok = append_caller(&build, &callers->items[i], err);
    LLVMDisposeBuilder(build.builder);
    LLVMContextDispose(build.context);
    *text = text_finish(&out, arena);
    return ok;
}
