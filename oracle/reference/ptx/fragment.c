/* Runs fragments of PTX on threads that belong to another interpreter. */
#include "oracle/reference/ptx/run.h"
#include "oracle/reference/ptx_fragment.h"

struct PtxFragment {
    Code code;
    bool is_volatile;
    uint32_t turn; /* steps: enough for any path but a loop, which must let other threads run */
};

typedef struct BorrowedThread {
    void *other_state; /* whichever interpreter's is not in Thread.state just now */
    PtxCarry carry;
} BorrowedThread;

struct PtxFragments {
    Run run;
    ReferenceOptions options;
    Interpreter interpreter;
    BorrowedThread *threads; /* of the block */
};

PtxFragments *ptx_fragments_create(Arena *arena, Machine *machine, const Arch *arch,
                                   const Launch *launch, const ReferenceOptions *options) {
    PtxFragments *fragments = ARENA_NEW(arena, PtxFragments);
    fragments->options = *options;
    fragments->options.observe = NULL;
    fragments->options.alter = NULL;
    fragments->options.alternatives = NULL;
    fragments->run = (Run){.arena = arena,
                           .module = module_create(arena, &ptx_language, arch),
                           .launch = launch,
                           .options = &fragments->options,
                           .machine = machine,
                           .bounds = machine_bounds_pool(machine),
                           .runs_fragments = true};
    fragments->interpreter = ptx_interpreter(&fragments->run);
    return fragments;
}

PtxFragment *ptx_fragments_add(PtxFragments *fragments, const Function *function,
                               bool is_volatile) {
    PtxFragment *fragment = ARENA_NEW(fragments->run.arena, PtxFragment);
    *fragment = (PtxFragment){{.function = function}, is_volatile, 1};
    LIST_EACH(block, &function->blocks) {
        fragment->turn += block->instrs.count;
    }
    ptx_decode_function(&fragments->run, &fragment->code);
    return fragment;
}

void ptx_fragments_begin_block(PtxFragments *fragments, Arena *arena) {
    fragments->threads =
        ARENA_ARRAY(arena, BorrowedThread, dim3_volume(fragments->run.launch->block));
    fragments->interpreter.begin_block(&fragments->run, arena);
}

/* Lends the thread to the PTX interpreter, or gives it back. */
static void swap_states(PtxFragments *fragments, Thread *thread) {
    void **other = &fragments->threads[thread->index].other_state, *state = thread->state;
    thread->state = *other;
    *other = state;
    if (!thread->state)
        fragments->interpreter.begin_thread(&fragments->run, fragments->run.block_arena, thread);
}

void ptx_fragment_start(PtxFragments *fragments, PtxFragment *fragment, Thread *thread,
                        const Value *registers) {
    swap_states(fragments, thread);
    fragments->run.kernel = &fragment->code;
    if (ptx_enter_kernel(&fragments->run, thread)) {
        Frame *frame = state_of(thread)->frame;
        frame->carry =
            fragment->is_volatile ? fragments->threads[thread->index].carry : (PtxCarry){0};
        LIST_EACH(param, &fragment->code.params) {
            frame->slots[param->slot.index] = *registers++;
        }
    }
    swap_states(fragments, thread);
}

bool ptx_fragment_resume(PtxFragments *fragments, const PtxFragment *fragment, Thread *thread,
                         Value *registers) {
    Run *run = &fragments->run;
    if (machine_stopped(run->machine))
        return false;
    swap_states(fragments, thread);
    ptx_resume_thread(run, thread, fragment->turn);
    const Frame *frame = state_of(thread)->frame;
    bool has_ended = frame && !frame->next;
    if (has_ended) {
        LIST_EACH(param, &fragment->code.params) {
            *registers++ = frame->slots[param->slot.index];
        }
        fragments->threads[thread->index].carry =
            fragment->is_volatile ? frame->carry : (PtxCarry){0};
        ptx_pop_frame(run, state_of(thread));
    }
    swap_states(fragments, thread);
    return has_ended;
}

static void swap_lanes(PtxFragments *fragments, Thread *const *lanes, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        swap_states(fragments, lanes[count_trailing_zeros(mask, PTX_WARP_SIZE)]);
}

void ptx_fragments_warp_arrived(PtxFragments *fragments, Thread *const *lanes, uint64_t mask) {
    swap_lanes(fragments, lanes, mask);
    ptx_warp_arrived(&fragments->run, lanes, mask);
    swap_lanes(fragments, lanes, mask);
}

static void swap_threads(PtxFragments *fragments, Thread *const *threads, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        swap_states(fragments, threads[i]);
}

void ptx_fragments_barrier_arrived(PtxFragments *fragments, Thread *const *threads,
                                   uint32_t count) {
    swap_threads(fragments, threads, count);
    ptx_barrier_arrived(&fragments->run, threads, count);
    swap_threads(fragments, threads, count);
}
