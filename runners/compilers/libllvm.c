#include "runners/compilers/libllvm.h"

#include <stdlib.h>
#include <string.h>

#include "core/ir/reader/bitcode.h"
#include "runners/compilers/libllvm_api.h"
#include "runners/compilers/libllvm_options.h"

typedef enum Program { OPT, LLC } Program;
static const char *const program_names[] = {[OPT] = "opt", [LLC] = "llc"};

typedef struct Driver {
    const LibraryCall *call;
    Program program;
    LlvmApi llvm;
    LlvmOptions options;
    LlvmMachine *machine;
    LlvmModule *module;
    bool has_errors;
} Driver;

static void bind_api(Driver *driver) {
#define LIBLLVM_SYMBOL(result, name, ...) {"LLVM" #name, (void *)&driver->llvm.name},
    const LibrarySymbol symbols[] = {LIBLLVM_FUNCTIONS(LIBLLVM_SYMBOL)};
    const char *missing = library_bind(driver->call, symbols, COUNT_OF(symbols));
    if (missing)
        library_refuse("it lacks %s, so it is not a libLLVM of version 19 or later", missing);
}

/* All of them, as in the programs: each registers options, which the other stages are given too. */
static void initialize_back_ends(const Driver *driver) {
    static const char *const back_ends[] = {"AMDGPU", "NVPTX", "X86"};
    static const char *const parts[] = {"TargetInfo", "Target", "TargetMC", "AsmPrinter",
                                        "AsmParser"};
    for (size_t b = 0; b < COUNT_OF(back_ends); b++) {
        for (size_t p = 0; p < COUNT_OF(parts); p++) {
            void (*initialize)(void) = NULL;
            const char *name =
                arena_printf(driver->call->arena, "LLVMInitialize%s%s", back_ends[b], parts[p]);
            if (!library_bind(driver->call, &(LibrarySymbol){name, (void *)&initialize}, 1))
                initialize();
        }
    }
}

/* The number that LLVM-C gives `value`, which is its place in `names`, or 0 if it is NULL. */
static int choose(const char *option, const char *value, const char *const *names) {
    for (int i = 0; value && names[i]; i++)
        if (string_equal(value, names[i]))
            return i;
    if (value)
        library_refuse("%s%s is not a valid option", option, value);
    return 0;
}

#define CHOOSE(option, value, ...) choose(option, value, (const char *const[]){__VA_ARGS__, NULL})

static void create_machine(Driver *driver) {
    LlvmOptions *options = &driver->options;
    LlvmTarget *target = NULL;
    char *message = NULL;
    options->triple = driver->llvm.NormalizeTargetTriple(options->triple);
    if (driver->llvm.GetTargetFromTriple(options->triple, &target, &message))
        library_refuse("this LLVM was built without the back end for %s", options->triple);
    libllvm_apply_options(driver->call, options); /* only now: some are the back end's */
    /* opt's -O chooses passes, and leaves its target machine at level 0. */
    int level = driver->program == LLC ? CHOOSE("-O", options->level, "0", "1", "2", "3") : 0;
    driver->machine = driver->llvm.CreateTargetMachine(
        target, options->triple, options->cpu, options->features, level,
        CHOOSE("-relocation-model=", options->relocation_model, "", "static", "pic",
               "dynamic-no-pic"),
        CHOOSE("-code-model=", options->code_model, "", "", "tiny", "small", "kernel", "medium",
               "large"));
}

/* Blanks each `target KEY = "VALUE"` that starts a line, and returns the last VALUE or "". */
static const char *take_target_line(Arena *arena, char *text, const char *key) {
    const char *value = "";
    for (char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\r\n");
        if (!string_starts_with(line, "target"))
            continue;
        char *word = line + strlen("target"), *open = line + strcspn(line, "\"\n");
        char *close = *open == '"' ? open + 1 + strcspn(open + 1, "\"\n") : open;
        if (*close != '"' || !string_starts_with(word + strspn(word, " \t"), key))
            continue;
        value = arena_substring(arena, open + 1, (size_t)(close - open - 1));
        memset(line, ' ', (size_t)(close + 1 - line));
    }
    return value;
}

/* llc always takes its target's datalayout, and opt only if the module has none. */
static const char *choose_layout(const Driver *driver, const char *own) {
    const LlvmApi *llvm = &driver->llvm;
    return driver->program == OPT && *own
               ? own
               : llvm->CopyStringRepOfTargetData(llvm->CreateTargetDataLayout(driver->machine));
}

/* The programs set the datalayout before they parse, since it gives an access its alignment if it
 * states none. LLVM-C has no such hook, so the text says it, in front of its first line. */
static Bytes retargeted_text(const Driver *driver) {
    Arena *arena = driver->call->arena;
    char *text = arena_substring(arena, driver->call->input.data, driver->call->input.size);
    const char *layout = choose_layout(driver, take_target_line(arena, text, "datalayout"));
    take_target_line(arena, text, "triple");
    return bytes_of_string(arena_printf(arena,
                                        "target datalayout = \"%s\" target triple = \"%s\" %s",
                                        layout, driver->options.triple, text));
}

/* After an error LLVM carries on, and writes code without what it refused. LLVM-C has no filter for
 * remarks, so they are all left out. */
static void handle_diagnostic(LlvmDiagnostic *diagnostic, void *context) {
    static const char *const labels[] = {
        [LLVM_ERROR] = "error", [LLVM_WARNING] = "warning", [LLVM_NOTE] = "note"};
    Driver *driver = context;
    LlvmSeverity severity = driver->llvm.GetDiagInfoSeverity(diagnostic);
    if (severity == LLVM_REMARK)
        return;
    driver->has_errors |= severity == LLVM_ERROR;
    library_write_message("%s: %s\n", labels[severity],
                          driver->llvm.GetDiagInfoDescription(diagnostic));
}

static bool read_module(Driver *driver) {
    static const char *const complaints[] = {
        [OPT] = "input module is broken!", [LLC] = "input module cannot be verified"};
    const LlvmApi *llvm = &driver->llvm;
    const char *name = program_names[driver->program];
    Bytes input = driver->call->input;
    bool is_bitcode = input.size && ir_is_bitcode(input);
    if (driver->machine && !is_bitcode)
        input = retargeted_text(driver);
    LlvmBuffer *buffer =
        llvm->CreateMemoryBufferWithMemoryRangeCopy(input.data, input.size, "<stdin>");
    char *message = NULL;
    LlvmContext *context = llvm->ContextCreate();
    llvm->ContextSetDiagnosticHandler(context, handle_diagnostic, driver);
    if (llvm->ParseIRInContext(context, buffer, &driver->module, &message)) {
        library_write_message("%s: %s", name, message);
        return false;
    }
    if (driver->machine && is_bitcode) {
        llvm->SetTarget(driver->module, driver->options.triple);
        llvm->SetDataLayout(driver->module,
                            choose_layout(driver, llvm->GetDataLayoutStr(driver->module)));
    }
    if (!driver->options.disable_verify &&
        llvm->VerifyModule(driver->module, LLVM_VERIFIER_RETURNS_STATUS, &message)) {
        library_write_message("%s%s: error: %s\n", message, name, complaints[driver->program]);
        return false;
    }
    return true;
}

/* NULL if the function lacks it. */
static const char *attribute_of(const Driver *driver, LlvmFunction *function, const char *key) {
    LlvmAttribute *attribute = driver->llvm.GetStringAttributeAtIndex(function, LLVM_FUNCTION_INDEX,
                                                                      key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *value = attribute ? driver->llvm.GetStringAttributeValue(attribute, &length) : NULL;
    return attribute ? arena_substring(driver->call->arena, length ? value : "", length) : NULL;
}

/* A function's own chip wins over the command's, but the command's features win over its own. */
static void set_function_attributes(const Driver *driver) {
    const LlvmApi *llvm = &driver->llvm;
    const LlvmOptions *options = &driver->options;
    for (LlvmFunction *function = llvm->GetFirstFunction(driver->module); function;
         function = llvm->GetNextFunction(function)) {
        if (*options->cpu && !attribute_of(driver, function, "target-cpu"))
            llvm->AddTargetDependentFunctionAttr(function, "target-cpu", options->cpu);
        if (options->frame_pointer && !attribute_of(driver, function, "frame-pointer"))
            llvm->AddTargetDependentFunctionAttr(function, "frame-pointer", options->frame_pointer);
        const char *own = attribute_of(driver, function, "target-features");
        if (*options->features)
            llvm->AddTargetDependentFunctionAttr(
                function, "target-features",
                own && *own ? arena_printf(driver->call->arena, "%s,%s", own, options->features)
                            : options->features);
    }
}

static void optimise(const Driver *driver) {
    const LlvmApi *llvm = &driver->llvm;
    const LlvmOptions *options = &driver->options;
    Arena *arena = driver->call->arena;
    if (options->passes && options->level)
        library_refuse("-O%s and -passes cannot be given together", options->level);
    const char *passes = options->level    ? arena_printf(arena, "default<O%s>", options->level)
                         : options->passes ? options->passes
                                           : "no-op-module";
    LlvmPassOptions *settings = llvm->CreatePassBuilderOptions();
    llvm->PassBuilderOptionsSetVerifyEach(settings, options->verify_each != NULL);
    LlvmError *error = llvm->RunPasses(driver->module, passes, driver->machine, settings);
    if (!error && !options->disable_verify)
        error = llvm->RunPasses(driver->module, "verify", driver->machine, settings);
    if (error)
        library_refuse("%s", llvm->GetErrorMessage(error));
    library_write_output(bytes_of_string(llvm->PrintModuleToString(driver->module)));
}

/* llc verifies the IR once more after its last IR pass. LLVM-C leaves that out, but the module is
 * still as that pass left it. */
static void verify_lowered_module(const Driver *driver) {
    char *message = NULL;
    if (driver->options.disable_verify ||
        !driver->llvm.VerifyModule(driver->module, LLVM_VERIFIER_RETURNS_STATUS, &message))
        return;
    library_write_message("%sLLVM ERROR: Broken function found, compilation aborted!\n", message);
    abort();
}

static bool generate_code(const Driver *driver) {
    const LlvmApi *llvm = &driver->llvm;
    int file_type = CHOOSE("-filetype=", driver->options.file_type, "asm", "obj");
    char *message = NULL;
    LlvmBuffer *code = NULL;
    llvm->SetTargetMachineAsmVerbosity(driver->machine, true);
    if (llvm->TargetMachineEmitToMemoryBuffer(driver->machine, driver->module, file_type, &message,
                                              &code)) {
        library_write_message("llc: error: target does not support generation of this file type\n");
        return false;
    }
    verify_lowered_module(driver);
    library_write_output((Bytes){llvm->GetBufferStart(code), llvm->GetBufferSize(code)});
    return true;
}

static void write_version(const Driver *driver) {
    unsigned major = 0, minor = 0, patch = 0;
    driver->llvm.GetVersion(&major, &minor, &patch);
    library_write_output(bytes_of_string(
        arena_printf(driver->call->arena, "LLVM version %u.%u.%u\n", major, minor, patch)));
}

static int run(const LibraryCall *call, Program program) {
    Driver driver = {call, program};
    bind_api(&driver);
    if (call->arguments[0] && string_equal(call->arguments[0], "--version")) {
        write_version(&driver);
        return 0;
    }
    driver.llvm.EnablePrettyStackTrace();
    initialize_back_ends(&driver);
    driver.options = libllvm_read_options(call, program_names[program]);
    /* Without a triple, opt only disassembles. */
    if (program == LLC || *driver.options.triple)
        create_machine(&driver);
    if (!read_module(&driver))
        return 1;
    set_function_attributes(&driver);
    if (program == OPT)
        optimise(&driver);
    else if (!generate_code(&driver))
        return 1;
    return driver.has_errors ? 1 : 0;
}

static int opt_main(const LibraryCall *call) {
    return run(call, OPT);
}

static int llc_main(const LibraryCall *call) {
    return run(call, LLC);
}

static const char *const folders[] = {"lib", "lib64", "lib/julia", "llvm/lib", NULL};

const LibraryDriver libllvm_opt = {"libLLVM[-.]*so*", folders, opt_main};
const LibraryDriver libllvm_llc = {"libLLVM[-.]*so*", folders, llc_main};
