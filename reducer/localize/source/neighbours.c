#include "reducer/localize/source/neighbours.h"

#include "reducer/candidate.h"
#include "reducer/history.h"

enum { MOST_CANDIDATES = 48, MOST_NEIGHBOURS = 12 };

static bool is_among(const Neighbours *kernels, const Kernel *kernel) {
    uint64_t fingerprint = kernel_fingerprint(kernel);
    LIST_EACH(other, kernels) {
        if (kernel_fingerprint(other) == fingerprint)
            return true;
    }
    return false;
}

/* The reducer's candidates, taken evenly from all its passes. */
static Neighbours build_candidates(Arena *arena, const CandidateBuilder *builder) {
    Neighbours candidates = {0};
    ProposedEdits proposals = passes_propose(builder->state, arena);
    uint32_t count = proposals.list.count, stride = count / MOST_CANDIDATES + 1;
    for (uint32_t start = 0; start < stride; start++) {
        for (uint32_t i = start; i < count && candidates.count < MOST_CANDIDATES; i += stride) {
            Arena scratch = {0};
            EditList edit = {&proposals.list.items[i].edit, 1, 1};
            Kernel candidate;
            Size size;
            if (candidate_build(builder, &edit, &scratch, &candidate, &size) &&
                interestingness_admits(builder->criteria, &candidate) &&
                !is_among(&candidates, &candidate))
                LIST_PUSH(arena, &candidates, kernel_copy(arena, &candidate));
            arena_free(&scratch);
        }
    }
    return candidates;
}

/* The smallest have lost the most of the kernel, and so tell the least. */
static void drop_smallest(Neighbours *kernels) {
    uint32_t smallest = 0;
    for (uint32_t i = 1; i < kernels->count; i++) {
        Size size = size_of_kernel(&kernels->items[i]);
        Size least = size_of_kernel(&kernels->items[smallest]);
        smallest = size_compare(&size, &least) < 0 ? i : smallest;
    }
    LIST_REMOVE(kernels, smallest);
}

/* Mutants get them one at a time, and a kernel's code can differ in a batch. */
static bool keep_those_that_agree_alone(Judge *judge, Arena *arena, Neighbours *kernels,
                                        Error *err) {
    for (uint32_t i = kernels->count; i-- > 0;) {
        Judgement alone;
        if (!judge_kernels(judge, arena, &kernels->items[i], 1, JUDGE_ORDERS, &alone, err))
            return false;
        if (!verdict_matches(alone.verdict))
            LIST_REMOVE(kernels, i);
    }
    return true;
}

bool neighbours_find(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                     Neighbours *neighbours, Error *err) {
    ReduceOptions options = {.judge = judge};
    Kernel numbered = kernel_copy(arena, kernel);
    numbered.original = (Bytes){0}; /* or the compiler would get that instead of an edited kernel */
    numbered.module->arch = judge_target(judge)->arch;
    Judgement original = *judgement;
    Interestingness criteria;
    if (!interestingness_init(arena, &options, &numbered, &original, &criteria, err))
        return false;
    uint32_t last_id = 0;
    module_number_instrs(numbered.module, &last_id);
    ReduceState state = reduce_state_analyse(arena, &numbered, &original, criteria.max_steps);
    Neighbours candidates = build_candidates(arena, &(CandidateBuilder){&state, &criteria});
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, candidates.count);
    if (!judge_kernels(judge, arena, candidates.items, candidates.count, JUDGE_ORDERS, judgements,
                       err))
        return false;
    for (uint32_t i = 0; i < candidates.count; i++)
        if (verdict_matches(judgements[i].verdict))
            LIST_PUSH(arena, neighbours, candidates.items[i]);
    while (neighbours->count > MOST_NEIGHBOURS)
        drop_smallest(neighbours);
    return keep_those_that_agree_alone(judge, arena, neighbours, err);
}
