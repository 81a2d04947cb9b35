#include "runners/target.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/ir.h"
#include "core/ptx/ptx.h"

/* clang-format off */
const TargetKind target_kinds[] = {
    /* name    compiler     language       family       default      level, all triple                      hardware      emulator      C++    oldest */
    {"ptxas",  TESTS_PTXAS, &ptx_language, ARCH_NVIDIA, "sm_90",     3, "0123", NULL,                       &cuda_runner, &sass_runner, true},
    {"amdgpu", TESTS_LLVM,  &ir_language,  ARCH_AMD,    "gfx950",    2, "0123", "amdgcn-amd-amdhsa",        &hip_runner,  &gcn_runner,  true},
    {"x86",    TESTS_LLVM,  &ir_language,  ARCH_X86,    "x86-64-v3", 2, "0123", "x86_64-unknown-linux-gnu", &x86_runner,  NULL,         false},
    {"nvptx",  TESTS_LLVM,  &ir_language,  ARCH_NVIDIA, "sm_90",     2, "0123", "nvptx64-nvidia-cuda",      NULL,         NULL,         true},
    {"nvvm",   TESTS_NVVM,  &ir_language,  ARCH_NVIDIA, "sm_100",    3, "03",   NULL,                       NULL,         NULL,         false, 100},
};
/* clang-format on */
const size_t target_kind_count = COUNT_OF(target_kinds);

Target target_default(const TargetKind *kind, const Arch *arch) {
    Target target = {.kind = kind, .level = kind->default_level, .arch_given = arch != NULL};
    if (arch) {
        target.arch = *arch;
        return target;
    }
    UNUSED bool parsed = arch_parse(kind->family, kind->default_arch, &target.arch, &(Error){""});
    assert(parsed);
    return target;
}

const TargetKind *target_kind_for(const Language *language, ArchFamily family) {
    size_t i = 0;
    while (target_kinds[i].language != language || target_kinds[i].family != family) {
        i++;
        assert(i < COUNT_OF(target_kinds));
    }
    return &target_kinds[i];
}

bool target_has_level(const TargetKind *kind, unsigned level) {
    return strchr(kind->levels, (int)('0' + level)) != NULL;
}

const Language *target_language(const Target *target) {
    return target->as_cxx ? &ir_language : target->kind->language;
}

const Language *target_input_language(const Target *target, const Language *language) {
    return target->as_cxx && language == &ir_language ? &cxx_language : language;
}

bool target_use_cxx(Target *target, Error *err) {
    target->as_cxx = true;
    return target->kind->has_frontend ||
           FAIL(err, "%s compiles no C++; use ptxas or nvptx for CUDA, and amdgpu for HIP",
                target->kind->name);
}

static bool runs_on_gpu(const TargetKind *kind) {
    return kind->hardware && kind->hardware->find_gpus;
}

/* nvptx has no runner of its own to ask. NULL for a family of CPUs. */
static const GpuList *find_family_gpus(ArchFamily family) {
    for (size_t i = 0; i < COUNT_OF(target_kinds); i++)
        if (target_kinds[i].family == family && runs_on_gpu(&target_kinds[i]))
            return target_kinds[i].hardware->find_gpus(family);
    return NULL;
}

void target_prefer_gpu(Target *target) {
    if (target->arch_given || !runs_on_gpu(target->kind))
        return;
    const GpuList *found = target->kind->hardware->find_gpus(target->kind->family);
    if (found->gpus.count)
        target->arch = gpu_native_arch(&found->gpus.items[0]);
}

/* A level, never -mcpu=native: a finding must mean the same on the next machine. */
static const char *host_x86_level(void) {
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
        return "x86-64";
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return "x86-64-v2";
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return "x86-64-v3";
    return "x86-64-v4";
}

static bool parse_arch(const char *field, Target *target, Error *err) {
    ArchFamily family = target->kind->family;
    target->arch_given = true;
    if (!string_equal(field, "native"))
        return arch_parse(family, field, &target->arch, err);
    const GpuList *found = find_family_gpus(family);
    if (!found)
        return arch_parse(family, host_x86_level(), &target->arch, err);
    if (!found->gpus.count)
        return FAIL(err, "'native' needs a GPU: %s", found->problem);
    target->arch = gpu_native_arch(&found->gpus.items[0]);
    return true;
}

/* What rocminfo prints after the name. Code for "any" setting suits both. */
static bool is_amd_feature(const char *field) {
    static const char *const features[] = {"sramecc+", "sramecc-", "xnack+", "xnack-"};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (string_equal(field, features[i]))
            return true;
    return false;
}

static bool parse_field(Arena *arena, const char *field, bool first, Target *target, Error *err) {
    bool is_llvm = target_uses_llvm(target);
    if (!*field || (target->kind->family == ARCH_AMD && is_amd_feature(field)))
        return true;
    if (*field == 'O' || string_equal(field, "noopt") || string_equal(field, "gisel") ||
        string_equal(field, "shipped"))
        target->level_given = true;
    if (field[0] == 'O' && field[1] >= '0' && field[1] <= '3' && !field[2])
        target->level = (unsigned)(field[1] - '0');
    else if ((is_llvm || target->kind->has_frontend) && string_equal(field, "noopt"))
        target->noopt = true;
    else if (is_llvm && string_equal(field, "gisel"))
        target->gisel = true;
    else if (target->kind->emulator && string_equal(field, "shipped"))
        target->shipped = true;
    else if (string_equal(field, "c++"))
        return target_use_cxx(target, err);
    else if (*field == '-')
        LIST_PUSH(arena, &target->options, field);
    else if (first)
        return parse_arch(field, target, err);
    else
        return FAIL(err,
                    "'%s' is neither a level (O0 to O3)%s nor an option that starts with a dash",
                    field, is_llvm ? ", noopt, gisel" : "");
    return true;
}

static bool parse_location(Arena *arena, const char *location, Target *target, Error *err) {
    if (!*location)
        return FAIL(err, "a folder must follow the @");
    target->location = path_expand_home(arena, location);
    return true;
}

/* "a, b or c" */
static const char *kind_names(Arena *arena) {
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(target_kinds); i++) {
        if (i)
            text_append(&names, i + 1 < COUNT_OF(target_kinds) ? ", " : " or ");
        text_append(&names, target_kinds[i].name);
    }
    return text_finish(&names, arena).data;
}

static bool parse_fields(Arena *arena, const char *text, Target *target, Error *err) {
    char *location = arena_string(arena, text);
    char *fields = strsep(&location, "@");
    const char *name = strsep(&fields, ":");
    const TargetKind *kind = NULL;
    for (size_t i = 0; i < COUNT_OF(target_kinds); i++)
        if (string_equal(name, target_kinds[i].name))
            kind = &target_kinds[i];
    if (!kind)
        return FAIL(err, "it must start with %s, as in ptxas:sm_90:O3", kind_names(arena));
    *target = target_default(kind, NULL);
    for (bool first = true; fields; first = false)
        if (!parse_field(arena, strsep(&fields, ":"), first, target, err))
            return false;
    if (!target_has_level(kind, target->level))
        return FAIL(err, "%s has no level O%u; use O0 or O%u", kind->name, target->level,
                    kind->default_level);
    return !location || parse_location(arena, location, target, err);
}

bool target_parse(Arena *arena, const char *text, Target *target, Error *err) {
    if (parse_fields(arena, text, target, err))
        return true;
    error_prefix(err, "target '%.200s': ", text);
    return false;
}

const char *target_comment_name(Arena *arena, const Target *target) {
    if (target->shipped)
        return arena_printf(arena, "%s:%s:shipped", target->kind->name, target->arch.name);
    return arena_printf(arena, "%s:%s:O%u%s%s%s", target->kind->name, target->arch.name,
                        target->level, target->noopt ? ":noopt" : "", target->gisel ? ":gisel" : "",
                        target->as_cxx ? ":c++" : "");
}

const char *target_portable_name(Arena *arena, const Target *target) {
    const char *name = target_comment_name(arena, target);
    LIST_EACH(option, &target->options) {
        name = arena_printf(arena, "%s:%s", name, *option);
    }
    return name;
}

const char *target_name(Arena *arena, const Target *target) {
    const char *name = target_portable_name(arena, target);
    return target->location ? arena_printf(arena, "%s@%s", name, target->location) : name;
}
