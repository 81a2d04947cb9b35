/* Loads, stores, asynchronous copies, and addresses between state spaces. */
#include "core/ptx/ops/ops.h"

#define LOADED RESULT(FIRST, VECTOR, .may_be_wider = true), ADDRESS(FIRST)
#define STORED ADDRESS(FIRST), SOURCE(FIRST, VECTOR, .may_be_wider = true)
static const PtxShape load = {{LOADED}, PTX_DO_LOAD};
static const PtxShape load_hinted = {{LOADED, POLICY}, PTX_DO_LOAD};
static const PtxShape store = {{STORED}, PTX_DO_STORE};
static const PtxShape store_hinted = {{STORED, POLICY}, PTX_DO_STORE};
static const PtxShape rare_load = {{LOADED}, PTX_DO_LOAD, .is_never_drawn = true};
static const PtxShape rare_load_hinted = {{LOADED, POLICY}, PTX_DO_LOAD, .is_never_drawn = true};
static const PtxShape rare_store = {{STORED}, PTX_DO_STORE, .is_never_drawn = true};
static const PtxShape rare_store_hinted = {{STORED, POLICY}, PTX_DO_STORE, .is_never_drawn = true};
static const PtxShape prefetch = {{ADDRESS(B32)}, PTX_DO_NOTHING};
static const PtxShape rare_prefetch = {{ADDRESS(B32)}, PTX_DO_NOTHING, .is_never_drawn = true};
static const PtxShape apply_priority = {
    {ADDRESS(B32), IMMEDIATE(128, 128)}, PTX_DO_NOTHING, .is_never_drawn = true};
static const PtxShape convert_address = {{RESULT(FIRST), SOURCE(FIRST, .may_be_named = true)},
                                         .unspecified_bits = ptx_all_bits_unspecified};
static const PtxShape convert_generic = {{RESULT(FIRST), REGISTER(FIRST)},
                                         .unspecified_bits = ptx_all_bits_unspecified};
static const PtxShape test_address = {{RESULT(PRED), REGISTER(B64)},
                                      .unspecified_bits = ptx_all_bits_unspecified};
static const PtxShape make_policy = {{RESULT(B64)}, .unspecified_bits = ptx_all_bits_unspecified};
static const PtxShape make_split_policy = {{RESULT(B64), REGISTER(F32)},
                                           .unspecified_bits = ptx_all_bits_unspecified};
static const PtxShape make_range_policy = {
    {RESULT(B64), ADDRESS(B32), REGISTER(U32), REGISTER(U32)},
    .unspecified_bits = ptx_all_bits_unspecified};
static const PtxShape convert_policy = {{RESULT(B64), REGISTER(B64)},
                                        .unspecified_bits = ptx_all_bits_unspecified};

/* After its size, a copy may say how many bytes to read, or whether to read none. */
#define COPIED(size) ADDRESS(B32), ADDRESS(B32), IMMEDIATE(size, size)
#define COPY_SHAPE(name, ...)                                                                      \
    static const PtxShape name = {{__VA_ARGS__}, PTX_DO_COPY_ASYNC},                               \
                          name##_hinted = {                                                        \
                              {__VA_ARGS__, POLICY}, PTX_DO_COPY_ASYNC, .is_never_drawn = true}
#define COPY_SHAPES(size)                                                                          \
    COPY_SHAPE(copy_##size, COPIED(size));                                                         \
    COPY_SHAPE(copy_##size##_partly, COPIED(size), UP_TO(size));                                   \
    COPY_SHAPE(copy_##size##_unless, COPIED(size), REGISTER(PRED))
COPY_SHAPES(4);
COPY_SHAPES(8);
COPY_SHAPES(16);
static const PtxShape commit_copies = {.action = PTX_DO_COMMIT_COPIES};
static const PtxShape wait_for_all = {.action = PTX_DO_WAIT_COPIES};
static const PtxShape wait_for_groups = {{IMMEDIATE(0, 63)}, PTX_DO_WAIT_COPIES};

static Value eval_cvta(PtxStep *step) {
    Value address = step->originals[0];
    uint64_t window = ptx_window(ptx_space(step->instr));
    if (window && address.object == NO_OBJECT)
        return ptx_unknown(step);
    address.bits += step_has(step, PTX_TO) ? -window : window;
    return address;
}

static Value eval_isspacep(PtxStep *step) {
    Value address = step->originals[0];
    Space space = ptx_space(step->instr), actual = (Space)(address.bits >> PTX_WINDOW_AT);
    /* Kernel parameters and constants may also lie within the global window. */
    bool overlaps = space == SPACE_GLOBAL && (actual == SPACE_PARAM || actual == SPACE_CONSTANT);
    if (address.object == NO_OBJECT || address.object & PTX_NEGATED_OBJECT || overlaps)
        return ptx_unknown(step);
    return value_exact(ptx_window(space) == ptx_window(actual));
}

static Value eval_createpolicy(PtxStep *step) {
    return ptx_unknown(step);
}

#define UP_TO_32 "b8|s8|u8|b16|s16|u16|b32|s32|u32|f32"
#define OF_64 "b64|s64|u64|f64"
#define SHARED "shared|shared::cta"
#define EVICTION                                                                                   \
    "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"
#define PREFETCH_SIZE "L2::64B|L2::128B|L2::256B"
#define PREFETCH PREFETCH_SIZE "?"
#define PRIORITIES                                                                                 \
    "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "                         \
    "L2::evict_first|L2::evict_unchanged? b64"
#define L2_EVICTION "L2::evict_normal|L2::evict_first|L2::evict_last"
#define LOAD_CACHE "ca|cg|cs|lu|cv"
#define STORE_CACHE "wb|cg|cs|wt"

/* An access moves at most 128 bits, or from sm_100 on 256 in global memory. */
#define ACCESS(name, suffixes, shape, family)                                                      \
    ROW(name, suffixes " v2|v4? " UP_TO_32, shape, family, NULL),                                  \
        ROW(name, suffixes " v2? " OF_64, shape, family, NULL),                                    \
        ROW(name, suffixes " b128", shape, family, NULL)
#define VOLATILE_LOCAL(name, shape)                                                                \
    ROW(name, "volatile local v2|v4? " UP_TO_32, shape, MEMORY, NULL, SM(0, 91)),                  \
        ROW(name, "volatile local v2? " OF_64, shape, MEMORY, NULL, SM(0, 91))
#define WIDE_ACCESS(name, suffixes, shape)                                                         \
    ROW(name, suffixes " v8 b32|s32|u32|f32", shape, MEMORY, NULL, SM(100, 88)),                   \
        ROW(name, suffixes " v4 " OF_64, shape, MEMORY, NULL, SM(100, 88))

#define COPY_ROWS(cache, shape, version)                                                           \
    ROW("cp", "async " cache " " SHARED " global " PREFETCH, shape, ASYNC, NULL, SM(80, version)), \
        ROW("cp", "async " cache " " SHARED " global L2::cache_hint " PREFETCH, shape##_hinted,    \
            ASYNC, NULL, SM(80, version))
#define COPY(cache, size)                                                                          \
    COPY_ROWS(cache, copy_##size, 70), COPY_ROWS(cache, copy_##size##_partly, 70),                 \
        COPY_ROWS(cache, copy_##size##_unless, 75)

const PtxOp ptx_memory_ops[] = {
    ACCESS("ld", "weak? global? " LOAD_CACHE "|" EVICTION "? " PREFETCH, load, MEMORY),
    ACCESS("ld", "weak? const|local|" SHARED " " LOAD_CACHE "?", load, MEMORY),
    ACCESS("ld", "param|param::entry|param::func", load, MEMORY),
    ACCESS("ld", "global ca|cg|cs|" EVICTION "? nc " PREFETCH, load, MEMORY),
    ACCESS("ld", "global? " EVICTION "? L2::cache_hint " PREFETCH, load_hinted, MEMORY),
    ACCESS("ld", "global " EVICTION "? nc L2::cache_hint " PREFETCH, load_hinted, MEMORY),
    ACCESS("ld", "volatile global|" SHARED "?", load, MEMORY),
    ACCESS("ld", "relaxed|acquire " SCOPED " global|" SHARED "?", load, ATOMIC),
    ROW("ld", "mmio relaxed sys global? " UP_TO_32 "|" OF_64, load, ATOMIC, NULL),
    WIDE_ACCESS("ld", "global ca|cg|cs|" EVICTION "? nc?", load),
    ACCESS("ld", "global? " LOAD_CACHE " L2::cache_hint " PREFETCH, rare_load_hinted, MEMORY),
    ACCESS("ld", "global ca|cg|cs nc L2::cache_hint " PREFETCH, rare_load_hinted, MEMORY),
    ACCESS("ld", "volatile global? " PREFETCH_SIZE, rare_load, MEMORY),
    ACCESS("ld", "relaxed|acquire " SCOPED " global? " EVICTION " " PREFETCH, rare_load, ATOMIC),
    ACCESS("ld", "relaxed|acquire " SCOPED " global? " PREFETCH_SIZE, rare_load, ATOMIC),
    ACCESS("ld", "relaxed|acquire " SCOPED " global? " EVICTION "? L2::cache_hint " PREFETCH,
           rare_load_hinted, ATOMIC),
    WIDE_ACCESS("ld", "global nc? " EVICTION "? " L2_EVICTION " " PREFETCH, rare_load),
    WIDE_ACCESS("ld", "global nc? " EVICTION "? L2::cache_hint " PREFETCH, rare_load_hinted),
    VOLATILE_LOCAL("ld", rare_load),
    ACCESS("ldu", "global?", rare_load, MEMORY),

    ACCESS("st", "weak? global? " STORE_CACHE "|" EVICTION "?", store, MEMORY),
    ACCESS("st", "weak? local|" SHARED " " STORE_CACHE "?", store, MEMORY),
    ACCESS("st", "param|param::func", store, MEMORY),
    ACCESS("st", "global? " EVICTION "? L2::cache_hint", store_hinted, MEMORY),
    ACCESS("st", "volatile global|" SHARED "?", store, MEMORY),
    ACCESS("st", "relaxed|release " SCOPED " global|" SHARED "?", store, ATOMIC),
    ROW("st", "mmio relaxed sys global? " UP_TO_32 "|" OF_64, store, ATOMIC, NULL),
    WIDE_ACCESS("st", "global " STORE_CACHE "|" EVICTION "?", store),
    ACCESS("st", "global? " STORE_CACHE " L2::cache_hint", rare_store_hinted, MEMORY),
    ACCESS("st", "relaxed|release " SCOPED " global? " EVICTION, rare_store, ATOMIC),
    ACCESS("st", "relaxed|release " SCOPED " global? " EVICTION "? L2::cache_hint",
           rare_store_hinted, ATOMIC),
    VOLATILE_LOCAL("st", rare_store),
    WIDE_ACCESS("st", "global " EVICTION "? " L2_EVICTION, rare_store),
    WIDE_ACCESS("st", "global " EVICTION "? L2::cache_hint", rare_store_hinted),

    ROW("cvta", "global|const|local|" SHARED " u64", convert_address, MEMORY, eval_cvta),
    ROW("cvta", "to global|const|local|" SHARED " u64", convert_generic, MEMORY, eval_cvta),
    ROW("cvta", "param u64", convert_address, MEMORY, eval_cvta, SM(0, 77)),
    ROW("cvta", "to param u64", convert_generic, MEMORY, eval_cvta, SM(0, 77)),
    ROW("isspacep", "global|const|local|" SHARED, test_address, MEMORY, eval_isspacep),
    ROW("prefetch", "global|local? L1|L2", prefetch, MEMORY, NULL),
    ROW("prefetch", "global L2::evict_last|L2::evict_normal", rare_prefetch, MEMORY, NULL),
    ROW("prefetchu", "L1", rare_prefetch, MEMORY, NULL),
    ROW("applypriority", "global? L2::evict_normal", apply_priority, MEMORY, NULL),
    ROW("createpolicy", "range global? " PRIORITIES, make_range_policy, MEMORY, eval_createpolicy),
    ROW("createpolicy", "cvt L2 b64", convert_policy, MEMORY, eval_createpolicy, SM(80, 74)),
    ROW("createpolicy", "fractional " PRIORITIES, make_policy, MEMORY, eval_createpolicy),
    ROW("createpolicy", "fractional " PRIORITIES, make_split_policy, MEMORY, eval_createpolicy),

    COPY("ca", 4),
    COPY("ca", 8),
    COPY("ca|cg", 16),
    ROW("cp", "async commit_group", commit_copies, ASYNC, NULL, SM(80, 70)),
    ROW("cp", "async wait_group", wait_for_groups, ASYNC, NULL, SM(80, 70)),
    ROW("cp", "async wait_all", wait_for_all, ASYNC, NULL, SM(80, 70)),
    {{0}},
};
