/* Has LLVM parse and verify a module, and reads its target and globals. */
#include "core/ir/reader/bitcode.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>

#include "core/base/process.h"
#include "core/ir/reader/debug_info.h"
#include "core/ir/reader/downgrade.h"
#include "core/ir/reader/reader.h"

enum { CHILD_CPU_SECONDS = 60, REFUSED_STATUS = 2 };

static void declare_symbol(IrReader *reader, LLVMValueRef global) {
    Module *module = reader->module;
    const char *name = reader_keep_name(reader, global);
    const Type *pointer = ir_read_type(reader, LLVMTypeOf(global));
    if ((name && string_starts_with(name, "llvm.")) || pointer->kind != TYPE_POINTER)
        return;
    Symbol symbol = {
        .name = name ? name : arena_printf(module->arena, "global.%u", module->symbols.count),
        .type = ir_read_type(reader, LLVMGlobalGetValueType(global)),
        .space = pointer->space,
        .align = LLVMGetAlignment(global),
        .function = NO_INDEX,
        .flags = (ir_global_is_internal(global) ? IR_INTERNAL : 0) | (name ? 0 : IR_UNNAMED) |
                 (LLVMIsGlobalConstant(global) ? IR_CONSTANT : 0),
    };
    reader_check_memory_type(reader, symbol.type);
    reader_remember(reader, global, module_add_symbol(module, symbol));
}

static void read_globals(IrReader *reader, LLVMModuleRef source) {
    Module *module = reader->module;
    for (LLVMValueRef global = LLVMGetFirstGlobal(source); global;
         global = LLVMGetNextGlobal(global))
        declare_symbol(reader, global);
    for (LLVMValueRef function = LLVMGetFirstFunction(source); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        uint32_t index = ir_declare_function(reader, function);
        /* x86 has no mark for a kernel. */
        if (module->arch.family == ARCH_X86 && !ir_global_is_internal(function) &&
            !LLVMGetFirstUse(function))
            module->functions.items[index].is_kernel = true;
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(source); global;
         global = LLVMGetNextGlobal(global)) {
        uint32_t index = reader_recall(reader, global);
        if (index == NO_INDEX || LLVMIsDeclaration(global))
            continue;
        module->symbols.items[index].initialiser =
            ir_read_value(reader, LLVMGetInitializer(global));
        reader_limit_variable(reader, &module->symbols.items[index]);
    }
    for (LLVMValueRef function = LLVMGetFirstFunction(source); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            ir_read_body(reader, function);
}

static Module *read_module(Arena *arena, const Source *source, LLVMModuleRef parsed, Error *err) {
    Arch arch;
    if (!ir_read_arch(arena, parsed, source->arch, &arch, err)) {
        error_prefix(err, "%s: ", source->path);
        return NULL;
    }
    IrReader reader = {.context = LLVMGetModuleContext(parsed),
                       .module = module_create(arena, &ir_language, &arch),
                       .builder.function = NO_INDEX,
                       .source_size = source->text.size,
                       .lines = {ir_is_bitcode(source->text) ? "" : source->text.data, 1}};
    reader.module->flags = ir_has_short_pointers(parsed, arch.family) ? IR_SHORT_POINTERS : 0;
    if (string_equal(ir_triple_cpu(arena, LLVMGetTarget(parsed)), arch.name))
        reader.module->flags |= IR_CPU_IN_TRIPLE;
    ir_answer_reflection(&reader, parsed);
    read_globals(&reader, parsed);
    arena_free(&reader.scratch);
    if (reader.problem)
        error_set(err, "%s: %s", source->path, reader.problem);
    return reader.problem ? NULL : reader.module;
}

/* The verifier gives a cause, and then the instructions involved. The last of them is the use. */
static bool verify(const Source *source, LLVMModuleRef parsed, Error *err) {
    char *message = NULL;
    bool is_valid = !LLVMVerifyModule(parsed, LLVMReturnStatusAction, &message);
    int cause = (int)strcspn(message, "\n");
    const char *place = NULL;
    for (const char *line = message + cause;
         !ir_is_bitcode(source->text) && string_starts_with(line, "\n ");) {
        line += strspn(line, "\n ");
        size_t length = strcspn(line, "\n");
        const char *found = memmem(source->text.data, source->text.size, line, length);
        place = found ? found : place;
        line += length;
    }
    if (place)
        error_set_at(err, source->path, source->text.data, place, "invalid IR: %.*s", cause,
                     message);
    else if (!is_valid)
        error_set(err, "%s: invalid IR: %s", source->path, message);
    LLVMDisposeMessage(message);
    return is_valid;
}

static void ignore_diagnostic(UNUSED LLVMDiagnosticInfoRef diagnostic, UNUSED void *context) {
}

LLVMModuleRef ir_parse(LLVMContextRef context, const Source *source, Error *err) {
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    Arena scratch = {0};
    Downgrade older = ir_downgrade(&scratch, ir_find_debug_info(&scratch, source->text).stripped,
                                   LLVM_VERSION_MAJOR);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(older.text.data, older.text.size, source->path);
    LLVMModuleRef parsed = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext2(context, buffer, &parsed, &message))
        error_set(err, "%s", message);
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(buffer);
    if (parsed && older.triple)
        LLVMSetTarget(parsed, older.triple); /* it names the processor */
    arena_free(&scratch);
    return parsed;
}

static Module *parse(Arena *arena, const Source *source, bool must_verify, Error *err) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef parsed = ir_parse(context, source, err);
    Module *module = NULL;
    if (parsed && (!must_verify || verify(source, parsed, err)))
        module = read_module(arena, source, parsed, err);
    LLVMContextDispose(context);
    return module;
}

Bytes ir_text_of(Arena *arena, Bytes module) {
    if (!ir_is_bitcode(module))
        return module;
    LLVMContextRef context = LLVMContextCreate();
    Error ignored;
    LLVMModuleRef parsed = ir_parse(context, &(Source){"bitcode", module}, &ignored);
    char *text = parsed ? LLVMPrintModuleToString(parsed) : NULL;
    Bytes kept = text ? bytes_of_string(arena_string(arena, text)) : module;
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
    return kept;
}

static int parse_in_child(void *context) {
    Arena arena = {0};
    Error err;
    bool is_readable = parse(&arena, context, true, &err);
    arena_free(&arena);
    if (!is_readable)
        fputs(err.message, stderr);
    return is_readable ? 0 : REFUSED_STATUS;
}

/* LLVM can abort on bad input. So a child reads it first, and only then this process. */
Module *ir_read(Arena *arena, const Source *source, Error *err) {
    assert(source->text.data[source->text.size] == '\0');
    if (!ir_is_bitcode(source->text) && !ir_check_vector_lengths(source, err))
        return NULL;
    Arena scratch = {0};
    Source own = *source;
    ProcessSpec spec = {.argv = (const char *const[]){"LLVM's parser", NULL},
                        .cpu_seconds = CHILD_CPU_SECONDS,
                        .function = parse_in_child,
                        .context = &own};
    ProcessResult result;
    bool has_run = process_run(&scratch, &spec, &result, err);
    bool is_readable = has_run && process_succeeded(&result);
    if (has_run && !is_readable) {
        int length = (int)result.errors.size;
        while (length && result.errors.data[length - 1] == '\n')
            length--;
        if (result.end == PROCESS_EXITED && result.code == REFUSED_STATUS)
            error_set(err, "%.*s", length, result.errors.data);
        else
            error_set(err, "%s: LLVM's parser ended with %s%s%.*s", source->path,
                      process_describe_end(&scratch, &result), length ? ": " : "", length,
                      result.errors.data);
    }
    arena_free(&scratch);
    return is_readable ? parse(arena, source, false, err) : NULL;
}
