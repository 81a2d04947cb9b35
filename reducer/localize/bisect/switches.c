#include "reducer/localize/bisect/switches.h"

#include <string.h>

#include "runners/compilers/llvm.h"
#include "runners/compilers/ptxas.h"

/* Where a row applies. With no family, it does to all; likewise with no selector. */
enum {
    NVIDIA = 1 << ARCH_NVIDIA,
    AMD = 1 << ARCH_AMD,
    X86 = 1 << ARCH_X86,
    FAMILIES = NVIDIA | AMD | X86,
    DAG = 1 << 8,
    GISEL = 1 << 9,
    BROAD = 1 << 10,
};

typedef struct SwitchRow {
    const char *name, *arguments;
    unsigned flags;
    unsigned least_level;
    uint32_t least_major, least_arch;
} SwitchRow;

/* The first LLVM with -opt-disable and -combiner-disabled that lanesmith was tried on. */
enum { LLVM_22 = 22 };

#define TO_GISEL "-global-isel -global-isel-abort=2"
#define TO_DAG "-global-isel=false"
#define PASS(name, flags)                                                                          \
    { name, "-opt-disable=" name, flags, 1, LLVM_22 }

static const SwitchRow opt_rows[] = {
    PASS("instcombine", 0),
    PASS("instsimplify", 0),
    PASS("aggressive-instcombine", 0),
    PASS("vector-combine", 0),
    PASS("slp-vectorizer", 0),
    PASS("loop-vectorize", 0),
    PASS("reassociate", 0),
    PASS("correlated-propagation", 0),
    PASS("constraint-elimination", 0),
    PASS("bdce", 0),
    PASS("float2int", 0),
    PASS("gvn", 0),
    PASS("dse", 0),
    PASS("memcpyopt", 0),
    PASS("sroa", 0),
    PASS("jump-threading", 0),
    PASS("simplifycfg", 0),
    PASS("licm", 0),
    PASS("indvars", 0),
    PASS("loop-idiom", 0),
    PASS("amdgpu-uniform-intrinsic-combine", AMD),
    {NULL},
};

static const SwitchRow llc_rows[] = {
    {"O0", "-O0", BROAD, 1},
    {"dag-combiner", "-combiner-disabled", DAG | BROAD, 0, LLVM_22},
    {"global-isel", TO_GISEL, AMD | X86 | DAG | BROAD},
    {"selection-dag", TO_DAG, GISEL | BROAD},
    {"fast-isel", "-fast-isel=false", X86 | DAG},
    PASS("amdgpu-codegenprepare", AMD),
    {"mul24", "-amdgpu-codegenprepare-mul24=false", AMD},
    {"division-expansion", "-amdgpu-codegenprepare-disable-idiv-expansion", AMD},
    PASS("amdgpu-late-codegenprepare", AMD),
    {"codegenprepare", "-disable-cgp", NVIDIA | X86, 1},
    {"load-store-vectorizer", "-amdgpu-load-store-vectorizer=false", AMD, 2},
    {"load-store-vectorizer", "-disable-nvptx-load-store-vectorizer", NVIDIA, 1},
    {"atomic-optimizer", "-amdgpu-atomic-optimizer-strategy=None", AMD, 1},
    {"promote-alloca", "-disable-promote-alloca-to-vector -disable-promote-alloca-to-lds", AMD, 1},
    {"loop-reduce", "-disable-lsr", 0, 1},
    {"store-merging", "-combiner-store-merging=false", DAG, 1},
    {"dot-instructions", "-mattr=-dot1-insts,-dot7-insts,-dot10-insts", AMD},
    {"bitop3", "-mattr=-bitop3-insts", AMD, 0, 20, 0x950},
    {"fma-mix", "-mattr=-fma-mix-insts", AMD},
    {"packed-fp32", "-mattr=-packed-fp32-ops", AMD},
    {"ashr-pk", "-mattr=-ashr-pk-insts", AMD, 0, 20, 0x950},
    {"f16-math", "-nvptx-no-f16-math", NVIDIA},
    {"f32x2", "-nvptx-no-f32x2", NVIDIA, 0, LLVM_22},
    {"avx", "-mattr=-avx", X86},
    {"bmi", "-mattr=-bmi,-bmi2,-lzcnt", X86},
    {"si-peephole-sdwa", "-amdgpu-sdwa-peephole=false", AMD, 2},
    {"gcn-dpp-combine", "-amdgpu-dpp-combine=false", AMD, 1},
    PASS("si-fold-operands", AMD),
    PASS("si-load-store-opt", AMD),
    PASS("si-shrink-instructions", AMD),
    {"peephole-opt", "-disable-peephole", 0, 1},
    {"machine-cse", "-disable-machine-cse", 0, 1},
    {"machine-sink", "-disable-machine-sink", 0, 1},
    {"machine-licm", "-disable-machine-licm", 0, 1},
    {"machine-cp", "-disable-copyprop", AMD | X86, 1},
    {"machine-scheduler", "-enable-misched=false", AMD | X86, 1},
    {NULL},
};

static const SwitchRow ptxas_rows[] = {
    {"O0", "-O0", BROAD, 1},
    {"O1", "-O1", BROAD, 2},
    {"expensive-optimizations", "--allow-expensive-optimizations=false"},
    {"merge-basicblocks", "--dont-merge-basicblocks"},
    {"optimizer-constants", "--disable-optimizer-constants"},
    {NULL},
};

static const struct {
    const CompilerKind *kind;
    const SwitchRow *rows;
} tables[] = {{&opt_kind, opt_rows}, {&llc_kind, llc_rows}, {&ptxas_kind, ptxas_rows}};

static bool row_applies(const SwitchRow *row, const Compiler *compiler, const Target *target) {
    return (!(row->flags & FAMILIES) || row->flags & 1U << target->arch.family) &&
           !(row->flags & (target->gisel ? DAG : GISEL)) && target->level >= row->least_level &&
           compiler->major >= row->least_major && target->arch.number >= row->least_arch;
}

SwitchList switches_for(Arena *arena, const Stage *stage, const Target *target) {
    SwitchList switches = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (tables[i].kind != stage->compiler.kind)
            continue;
        for (const SwitchRow *row = tables[i].rows; row->name; row++)
            if (row_applies(row, &stage->compiler, target))
                LIST_PUSH(arena, &switches,
                          (Switch){row->name, row->arguments, row->flags & BROAD});
    }
    return switches;
}

bool switch_name_is_broad(const char *name) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const SwitchRow *row = tables[i].rows; row->name; row++)
            if (string_equal(row->name, name))
                return row->flags & BROAD;
    return false;
}

const char *switch_to_other_selector(const Target *target) {
    if (target->arch.family == ARCH_NVIDIA)
        return NULL;
    return target->gisel ? TO_DAG : TO_GISEL;
}

void arguments_add_words(Arena *arena, StringList *arguments, const char *words) {
    for (char *rest = arena_string(arena, words); rest;)
        LIST_PUSH(arena, arguments, strsep(&rest, " "));
}

Stage stage_with_arguments(Arena *arena, const Stage *stage, const char *words) {
    Stage copy = *stage;
    copy.arguments.capacity = copy.arguments.count;
    arguments_add_words(arena, &copy.arguments, words);
    return copy;
}
