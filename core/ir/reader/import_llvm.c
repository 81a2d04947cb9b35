/* Has LLVM parse and verify a module, and imports its target and globals. */
#include "core/ir/reader/import.h"

#include <stdio.h>
#include <string.h>

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>

#include "core/base/process.h"
#include "core/ir/reader/importer.h"

enum { REHEARSAL_CPU_SECONDS = 60, REFUSED_STATUS = 2 };

static void declare_symbol(Importer *importer, LLVMValueRef global) {
    Module *module = importer->module;
    const char *name = import_name(importer, global);
    const Type *pointer = import_type(importer, LLVMTypeOf(global));
    if ((name && string_starts_with(name, "llvm.")) || pointer->kind != TYPE_POINTER)
        return;
    Symbol symbol = {
        .name = name ? name : arena_printf(module->arena, "global.%u", module->symbols.count),
        .type = import_type(importer, LLVMGlobalGetValueType(global)),
        .space = pointer->space,
        .align = LLVMGetAlignment(global),
        .function = NO_INDEX,
        .flags = (import_is_internal(global) ? IR_INTERNAL : 0) | (name ? 0 : IR_UNNAMED) |
                 (LLVMIsGlobalConstant(global) ? IR_CONSTANT : 0),
    };
    import_remember(importer, global, module_add_symbol(module, symbol));
}

static void import_globals(Importer *importer, LLVMModuleRef source) {
    Module *module = importer->module;
    for (LLVMValueRef global = LLVMGetFirstGlobal(source); global;
         global = LLVMGetNextGlobal(global))
        declare_symbol(importer, global);
    for (LLVMValueRef function = LLVMGetFirstFunction(source); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        uint32_t index = import_declare(importer, function);
        /* x86 has no mark for a kernel. */
        if (module->arch.family == ARCH_X86 && !import_is_internal(function) &&
            !LLVMGetFirstUse(function))
            module->functions.items[index].is_kernel = true;
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(source); global;
         global = LLVMGetNextGlobal(global)) {
        uint32_t index = import_recall(importer, global);
        if (index == NO_INDEX || LLVMIsDeclaration(global))
            continue;
        module->symbols.items[index].initialiser =
            import_value(importer, LLVMGetInitializer(global));
        import_limit_variable(importer, &module->symbols.items[index]);
    }
    for (LLVMValueRef function = LLVMGetFirstFunction(source); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            import_body(importer, function);
}

static Module *import_module(Arena *arena, const Source *source, LLVMModuleRef parsed, Error *err) {
    Arch arch;
    if (!import_arch(arena, parsed, source->arch, &arch, err)) {
        error_prefix(err, "%s: ", source->path);
        return NULL;
    }
    Importer importer = {.context = LLVMGetModuleContext(parsed),
                         .module = module_create(arena, &ir_language, &arch),
                         .builder.function = NO_INDEX,
                         .source_size = source->text.size,
                         .lines = {ir_is_bitcode(source->text) ? "" : source->text.data, 1}};
    import_globals(&importer, parsed);
    arena_free(&importer.scratch);
    if (importer.problem)
        error_set(err, "%s: %s", source->path, importer.problem);
    return importer.problem ? NULL : importer.module;
}

/* The verifier gives a cause, and then the instructions at fault. The last is the user. */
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

LLVMModuleRef import_parse(LLVMContextRef context, const Source *source, Error *err) {
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
        source->text.data, source->text.size, source->path);
    LLVMModuleRef parsed = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext2(context, buffer, &parsed, &message))
        error_set(err, "%s", message);
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(buffer);
    return parsed;
}

static Module *parse(Arena *arena, const Source *source, bool must_verify, Error *err) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef parsed = import_parse(context, source, err);
    Module *module = NULL;
    if (parsed && (!must_verify || verify(source, parsed, err)))
        module = import_module(arena, source, parsed, err);
    LLVMContextDispose(context);
    return module;
}

Bytes ir_text_of(Arena *arena, Bytes module) {
    if (!ir_is_bitcode(module))
        return module;
    LLVMContextRef context = LLVMContextCreate();
    Error ignored;
    LLVMModuleRef parsed = import_parse(context, &(Source){"bitcode", module}, &ignored);
    char *text = parsed ? LLVMPrintModuleToString(parsed) : NULL;
    Bytes kept = text ? bytes_of_string(arena_string(arena, text)) : module;
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
    return kept;
}

static int rehearse(void *context) {
    Arena arena = {0};
    Error err;
    bool is_readable = parse(&arena, context, true, &err);
    arena_free(&arena);
    if (!is_readable)
        fputs(err.message, stderr);
    return is_readable ? 0 : REFUSED_STATUS;
}

/* LLVM can abort on bad input. So a child reads it first, and only then this process. */
Module *ir_import(Arena *arena, const Source *source, Error *err) {
    if (!ir_is_bitcode(source->text) && !import_check_vector_lengths(source, err))
        return NULL;
    Arena scratch = {0};
    Source own = *source;
    ProcessSpec spec = {.argv = (const char *const[]){"LLVM's parser", NULL},
                        .cpu_seconds = REHEARSAL_CPU_SECONDS,
                        .function = rehearse,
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
