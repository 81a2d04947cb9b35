#include "generator/known_bugs.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/ir/table.h"
#include "core/ptx/ptx.h"

#define PINNED_CUDA "13.0.88"
#define PINNED_LLVM "22.1.8"

#define SHAPES (IR_SCALAR | IR_VECTOR)
#define NEVER_AT(type_set, on, fixed, ...)                                                         \
    { CONSTRUCT_ROW_AT_TYPE, on, 0, fixed, .rows = {__VA_ARGS__}, .types = (type_set) }

const Workaround workarounds[] = {
    /* Such a loop often never ends, and a hang costs far more to judge than a wrong value. */
    {CONSTRUCT_TWO_ENTRY_LOOP, ON_PTXAS, 1, NULL, "ptxas/two-entry-loop-counter.ptx"},
    /* No such bug is known in LLVM, but on a GPU the PTX that it writes goes through ptxas. Its
     * other targets share the rate. */
    {CONSTRUCT_TWO_ENTRY_LOOP, ON_LLVM | ON_NVVM, 1},
    /* ptxas rejects it. */
    {CONSTRUCT_WIDENED_BF16_CONVERT, ON_PTXAS, 0},

    {CONSTRUCT_ORDERED_RMW, ON_NVPTX, 1, "23", "nvptx/nvptx-rmw-ordering-lost.ll"},
    {CONSTRUCT_ATOMIC_LOAD_OF_INPUT, ON_NVPTX, 1, NULL, "nvptx/nvptx-unordered-load-crashes.ll"},
    {CONSTRUCT_NONTEMPORAL_ACCESS, ON_X86, 2, "23", "x86/nontemporal-half-load-crashes.ll"},
    /* The bug is NVPTX's, and the other targets share the weight. */
    {CONSTRUCT_FREM, ON_LLVM, 1, NULL, "nvptx/nvptx-remainder-inexact.ll"},
    {CONSTRUCT_FREM, ON_NVVM, 1, NULL, "nvvm/nvvm-remainder-inexact.ll"},
    {CONSTRUCT_BF16_EXTREME_WITH_NNAN, ON_AMDGPU, 2, "23", "amdgpu/bf16-maximum-not-selected.ll"},
    /* NVPTX negates with an instruction that makes a NaN of its own. */
    {CONSTRUCT_BITS_OF_NEGATED_NAN, ON_NVPTX | ON_NVVM, 0},

    /* What a backend has no code for, at least at some of these types. */
    {CONSTRUCT_ORDERING_OR_SCOPE, ON_NVPTX, 0, "21"},
    {CONSTRUCT_128_BIT_ATOMIC, ON_NVPTX, 0, "22"},
    {CONSTRUCT_64_BIT_WAVE_REDUCTION, ON_AMDGPU, 0, "22"},
    {CONSTRUCT_WIDE_FLOAT_CONVERSION, ON_NVPTX | ON_NVVM | ON_AMDGPU, 0},
    NEVER_AT(IR_I1 | SHAPES, ON_AMDGPU, NULL, "fptoui", "fptosi", "uitofp", "sitofp",
             "llvm.fptoui.sat", "llvm.fptosi.sat"),
    NEVER_AT(IR_BF16 | SHAPES, ON_AMDGPU, NULL, "frem", "llvm.lround", "llvm.llround", "llvm.lrint",
             "llvm.llrint"),
    NEVER_AT(IR_INTEGERS & ~IR_I32, ON_LLVM, NULL, "llvm.ldexp"),
    NEVER_AT(IR_I16 | SHAPES, ON_LLVM, NULL, "llvm.frexp"),
    NEVER_AT(IR_F16 | IR_BF16 | IR_VECTOR, ON_LLVM, NULL, "llvm.frexp"),
    NEVER_AT(IR_FLOAT | IR_VECTOR, ON_X86, "22", "llvm.frexp"),
    NEVER_AT(IR_FLOAT | IR_VECTOR, ON_NVPTX | ON_X86, NULL, "llvm.canonicalize"),
    NEVER_AT(IR_BF16 | IR_SCALAR, ON_NVPTX, NULL, "llvm.canonicalize"),
    NEVER_AT(IR_I16 | IR_I32 | IR_SCALAR, ON_NVVM_AT_O0, NULL, "llvm.smul.with.overflow",
             "llvm.umul.with.overflow"),
};

const uint32_t workaround_count = COUNT_OF(workarounds);
static_assert(COUNT_OF(workarounds) <= 8 * sizeof(WorkaroundSet), "a set needs a bit for each");

static WorkaroundTargets target_of(const GeneratorOptions *options) {
    static const WorkaroundTargets backends[] = {
        [ARCH_NVIDIA] = ON_NVPTX, [ARCH_AMD] = ON_AMDGPU, [ARCH_X86] = ON_X86};
    if (options->for_nvvm)
        return options->is_unoptimised ? ON_NVVM | ON_NVVM_AT_O0 : ON_NVVM;
    return options->language == &ptx_language ? ON_PTXAS : backends[options->arch.family];
}

static bool is_at_least(const GeneratorOptions *options, const char *least) {
    char major[sizeof "4294967295"];
    const char *version = options->compiler_version;
    if (version && isdigit((unsigned char)*version))
        return strverscmp(version, least) >= 0;
    if (target_of(options) & (ON_PTXAS | ON_NVVM))
        return strverscmp(PINNED_CUDA, least) >= 0;
    snprintf(major, sizeof major, "%u", options->compiler_major);
    return strverscmp(options->compiler_major ? major : PINNED_LLVM, least) >= 0;
}

bool workaround_applies(const Workaround *workaround, const GeneratorOptions *options) {
    return (workaround->targets & target_of(options)) &&
           !(workaround->fixed_in && is_at_least(options, workaround->fixed_in));
}

WorkaroundSet workarounds_for(const GeneratorOptions *options) {
    WorkaroundSet set = 0;
    for (uint32_t i = 0; i < COUNT_OF(workarounds); i++)
        set |= (WorkaroundSet)workaround_applies(&workarounds[i], options) << i;
    return set;
}

uint32_t workarounds_rate(WorkaroundSet set, Construct construct, uint32_t full_rate) {
    assert(construct != CONSTRUCT_ROW_AT_TYPE);
    for (const Workaround *each = workarounds; set; each++, set >>= 1)
        if ((set & 1) && each->construct == construct)
            return each->rate;
    return full_rate;
}

static bool excludes(const Workaround *workaround, const Opcode *row, const Type *type) {
    for (uint32_t i = 0; type && i < WORKAROUND_ROWS && workaround->rows[i]; i++)
        if (ir_type_in(type, workaround->types) && string_equal(workaround->rows[i], row->name))
            return true;
    return false;
}

bool workarounds_exclude_row(WorkaroundSet set, const Opcode *row, const Type *t, const Type *u) {
    for (const Workaround *each = workarounds; set; each++, set >>= 1)
        if ((set & 1) && (excludes(each, row, t) || excludes(each, row, u)))
            return true;
    return false;
}
