/* cp.async. A copy accesses both ends when it starts and again when it is waited for, so that
 * any access in between by another thread is a race. Until then, its target is unspecified. */
#include "oracle/reference/ptx/run.h"

static bool access_end(Run *run, const Thread *thread, const PendingCopy *copy, AccessKind kind,
                       MemoryRef *ref) {
    bool reads = kind == ACCESS_LOAD;
    MemoryRequest request = {
        .access = {kind, .size = reads ? copy->read_size : copy->size,
                   .where = copy->op->instr->line},
        .address = reads ? copy->from : copy->to,
        .space = reads ? SPACE_GLOBAL : SPACE_SHARED,
        .align = copy->size,
    };
    return !request.access.size || ptx_access_memory(run, thread, &request, ref);
}

static bool access_both_ends(Run *run, const Thread *thread, const PendingCopy *copy,
                             bool completes) {
    MemoryRef to = {0}, from = {0};
    if (!access_end(run, thread, copy, ACCESS_LOAD, &from) ||
        !access_end(run, thread, copy, ACCESS_STORE, &to))
        return false;
    Value filler = completes ? value_exact(0) : value_unspecified(32, copy->op->instr->line);
    for (size_t at = 0; at < copy->size; at += sizeof(uint32_t))
        memory_write(to, at, sizeof(uint32_t), filler);
    if (completes)
        ptx_copy_bytes(to, from, copy->read_size);
    return true;
}

bool ptx_do_copy_async(Run *run, Thread *thread, const Op *op) {
    enum { TO, FROM, SIZE, READ_SIZE };
    ThreadState *state = state_of(thread);
    Value sources[PTX_MAX_SOURCES];
    ptx_read_sources(run, state->frame, op, sources);
    uint32_t size = (uint32_t)sources[SIZE].bits;
    PendingCopy copy = {op, sources[TO], sources[FROM], size, size, state->copy_groups};
    if (op->source_count > READ_SIZE) {
        if (!ptx_require_plain(run, thread, op, sources[READ_SIZE], "the size of the copy"))
            return false;
        uint32_t given = (uint32_t)sources[READ_SIZE].bits;
        copy.read_size = op->sources[READ_SIZE].width > 1 ? given : given ? 0 : size;
    }
    if (copy.read_size > size) {
        machine_stop(run->machine, RUN_UNDEFINED, thread, op->instr->line,
                     "a copy of %u bytes cannot read %u", size, copy.read_size);
        return false;
    }
    LIST_PUSH(run->block_arena, &state->copies, copy);
    return access_both_ends(run, thread, &copy, false);
}

bool ptx_do_commit_copies(UNUSED Run *run, Thread *thread, UNUSED const Op *op) {
    state_of(thread)->copy_groups++;
    return true;
}

/* wait_all is a commit, and a wait that leaves no group pending. */
bool ptx_do_wait_copies(Run *run, Thread *thread, const Op *op) {
    ThreadState *state = state_of(thread);
    uint64_t left = op->source_count ? read_slot(run, state->frame, &op->sources[0], op).bits : 0;
    state->copy_groups += !op->source_count;
    uint32_t kept = 0;
    LIST_EACH(copy, &state->copies) {
        if (copy->group + left >= state->copy_groups)
            state->copies.items[kept++] = *copy;
        else if (!access_both_ends(run, thread, copy, true))
            return false;
    }
    state->copies.count = kept;
    return true;
}
