#include "tests/core/ir/ir_support.h"

#include <string.h>

#include "core/base/process.h"

Module *test_read_ir(Bytes text) {
    Error err;
    Module *module = ir_language.read(test_arena(), &(Source){"test.ll", text, NULL}, &err);
    REQUIRE_OK(module, err);
    return module;
}

Bytes test_print_ir(const Module *module, uint32_t llvm_major) {
    Text text = {0};
    ir_language.print(module, &(PrintOptions){.compiler_major = llvm_major}, &text);
    return text_finish(&text, test_arena());
}

Arch test_ir_arch(const char *name) {
    ArchFamily family = *name == 'g' ? ARCH_AMD : *name == 's' ? ARCH_NVIDIA : ARCH_X86;
    Arch arch;
    Error err;
    REQUIRE_OK(arch_parse(family, name, &arch, &err), err);
    return arch;
}

Bytes test_run_llvm(uint32_t llvm_major, const char *command, Bytes input) {
    char *rest = arena_printf(test_arena(), "/usr/lib/llvm-%u/bin/%s", llvm_major, command);
    StringList words = {0};
    do
        LIST_PUSH(test_arena(), &words, strsep(&rest, " "));
    while (words.items[words.count - 1]);
    ProcessResult result;
    Error err;
    REQUIRE_OK(process_run(test_arena(), &(ProcessSpec){words.items, input}, &result, &err), err);
    if (!process_succeeded(&result))
        fail_msg("LLVM %u's %s: %.900s", llvm_major, command, result.errors.data);
    return result.output;
}

IrBuilder test_add_function(Module *module, const char *name, const Type *result) {
    IrBuilder builder = {module, module_add_function(module, name), 0};
    Function *function = ir_function(&builder);
    if (result->kind != TYPE_VOID)
        LIST_PUSH(module->arena, &function->results, (Param){.value = {.type = result}});
    function_add_block(module, function, NULL);
    return builder;
}
