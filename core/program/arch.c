#include "core/program/arch.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

#define DIGITS "0123456789"

enum { FIRST_WAVE32_CHIP = 0x1000 };

static bool parse_nvidia(Arch *arch) {
    if (!string_starts_with(arch->name, "sm_"))
        return false;
    const char *number = arch->name + strlen("sm_");
    size_t digits = strspn(number, DIGITS);
    const char *suffix = number + digits;
    arch->number = (uint32_t)strtoul(number, NULL, 10);
    arch->suffix = *suffix;
    arch->warp_size = 32;
    return digits >= 2 && digits <= 3 &&
           (!*suffix || string_equal(suffix, "a") || string_equal(suffix, "f"));
}

static bool parse_amd(Arch *arch) {
    if (!string_starts_with(arch->name, "gfx"))
        return false;
    const char *number = arch->name + strlen("gfx");
    size_t digits = strspn(number, DIGITS "abcdef");
    arch->number = (uint32_t)strtoul(number, NULL, 16);
    arch->warp_size = arch->number >= FIRST_WAVE32_CHIP ? 32 : 64;
    return digits >= 3 && digits <= 4 && !number[digits];
}

static bool parse_x86(Arch *arch) {
    static const char *const levels[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
    for (uint32_t i = 0; i < COUNT_OF(levels); i++)
        if (string_equal(arch->name, levels[i]))
            arch->number = i + 1;
    arch->warp_size = 1;
    const char *rest = arch->name + strspn(arch->name, DIGITS "abcdefghijklmnopqrstuvwxyz-_");
    return arch->name[0] >= 'a' && !*rest;
}

static const struct {
    bool (*parse)(Arch *arch);
    const char *expected;
} families[] = {
    [ARCH_NVIDIA] = {parse_nvidia, "an NVIDIA architecture, such as sm_90 or sm_100a"},
    [ARCH_AMD] = {parse_amd, "an AMD architecture, such as gfx942"},
    [ARCH_X86] = {parse_x86, "an x86 CPU, such as x86-64-v3"},
};

bool arch_parse(ArchFamily family, const char *name, Arch *arch, Error *err) {
    *arch = (Arch){.family = family};
    size_t size = strlen(name) + 1;
    if (size <= sizeof arch->name) {
        memcpy(arch->name, name, size);
        if (families[family].parse(arch))
            return true;
    }
    return FAIL(err, "'%s' is not %s", name, families[family].expected);
}
