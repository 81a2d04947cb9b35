#include "runners/compilers/ptxas.h"

#include <stdlib.h>
#include <string.h>

#include "core/ptx/directive.h"
#include "core/ptx/reader/lexer.h"
#include "runners/compilers/nvcc.h"

enum { MAX_DECLARED_REGISTERS = 1 << 26 };

static const DiagnosticRule diagnostic_rules[] = {
    {"is not defined for option", BUILD_BAD_SETUP},
    {"Unknown option", BUILD_BAD_SETUP},
    {"Memory allocation failure", BUILD_OUT_OF_MEMORY},
    {"Internal compiler error", BUILD_CRASHED},
    {"internal compiler error", BUILD_CRASHED},
    {"Internal error", BUILD_CRASHED},
    {"; error", BUILD_REJECTED},
    {"; fatal", BUILD_REJECTED},
    {"ptxas error", BUILD_REJECTED},
    {"ptxas fatal", BUILD_REJECTED},
    {NULL},
};

/* ptxas sets memory aside for each register of `%r<N>`, used or not. */
static bool check_registers(Bytes ptx, Error *err) {
    Lexer lexer = {ptx.data, ptx.data + ptx.size, 1};
    uint64_t total = 0;
    for (Token token, last = {0}; (token = ptx_lexer_next(&lexer)).kind != TOKEN_END;
         last = token) {
        if (token.kind != TOKEN_NUMBER || !token_is(last, "<") ||
            lexer.next[strspn(lexer.next, " \t")] != '>')
            continue;
        total += MIN_OF(strtoull(token.text, NULL, 0), UINT32_MAX);
        if (total > MAX_DECLARED_REGISTERS)
            return FAIL(err, "line %u: the PTX declares more than the limit of %d registers",
                        token.line, MAX_DECLARED_REGISTERS);
    }
    return true;
}

const CompilerKind ptxas_kind = {.name = "ptxas",
                                 .version_marker = ", V",
                                 .diagnostic_rules = diagnostic_rules,
                                 .check_input = check_registers};

/* PTX's numbers follow CUDA's, but that 12.6 brought no new one, and there was no 12.7. */
uint32_t ptxas_newest_version(const Compiler *ptxas) {
    const char *dot = ptxas->major >= 11 ? strchr(ptxas->version, '.') : NULL;
    uint32_t minor = dot ? (uint32_t)strtoul(dot + 1, NULL, 10) : UINT32_MAX;
    if (minor > 9)
        return 0;
    return (ptxas->major - 4) * 10 + minor - (ptxas->major == 12 && minor >= 6);
}

const char *ptxas_lowered_version(Arena *arena, const Compiler *ptxas, const Compiler *writer) {
    if (ptxas->kind != &ptxas_kind || writer->kind != &nvcc_kind)
        return NULL;
    uint32_t newest = ptxas_newest_version(ptxas);
    return newest && newest < ptxas_newest_version(writer) ? ptx_version_name(arena, newest) : NULL;
}

Stage ptxas_stage(Arena *arena, const Compiler *ptxas, const Target *target) {
    /* Not /dev/stdout: a compiler may unlink its output when it fails. */
    static const char *const io_arguments[] = {"-o", "/proc/self/fd/1", "/proc/self/fd/0", NULL};
    Stage stage = {.compiler = *ptxas, .io_arguments = io_arguments};
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-arch=%s", target->arch.name));
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-O%u", target->level));
    LIST_EACH(option, &target->options) {
        LIST_PUSH(arena, &stage.arguments, *option);
    }
    return stage;
}
