#include "runners/ptxas/ptxas.h"

static const Symptom symptoms[] = {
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

const CompilerKind ptxas_kind = {.name = "ptxas", .version_marker = ", V", .symptoms = symptoms};

Stage ptxas_stage(Arena *arena, const Compiler *ptxas, const Target *target) {
    /* Not /dev/stdout: a compiler may unlink its output when it fails. */
    static const char *const plumbing[] = {"-o", "/proc/self/fd/1", "/proc/self/fd/0", NULL};
    Stage stage = {.compiler = *ptxas, .plumbing = plumbing};
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-arch=%s", target->arch.name));
    LIST_PUSH(arena, &stage.arguments, arena_printf(arena, "-O%u", target->level));
    LIST_EACH(option, &target->options) {
        LIST_PUSH(arena, &stage.arguments, *option);
    }
    return stage;
}
