#include "runners/ptxas/ptxas.h"

#include <stdlib.h>
#include <string.h>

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

/* PTX's numbers follow CUDA's, but that 12.6 brought no new one, and there was no 12.7. */
uint32_t ptxas_newest_version(const Compiler *ptxas) {
    const char *dot = ptxas->major >= 11 ? strchr(ptxas->version, '.') : NULL;
    uint32_t minor = dot ? (uint32_t)strtoul(dot + 1, NULL, 10) : UINT32_MAX;
    if (minor > 9)
        return 0;
    return (ptxas->major - 4) * 10 + minor - (ptxas->major == 12 && minor >= 6);
}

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
