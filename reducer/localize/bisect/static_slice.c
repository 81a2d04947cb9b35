/* slice_lines: a static slice, by a search backwards along each path of a listing. */
#include <string.h>

#include "core/base/map.h"
#include "reducer/localize/bisect/slice.h"

/* A register whose value matters just before a line. */
typedef struct Need {
    uint32_t line;
    const char *name;
} Need;

typedef struct Slicer {
    Arena arena;
    const AssemblyLines *lines;
    bool follows_addresses;
    IndexList *jumps_to; /* for each line, the branches that lead there */
    bool *taken;
    Map seen;
    LIST(Need) pending;
} Slicer;

static void need(Slicer *slicer, uint32_t line, const char *name) {
    const char *key = arena_printf(&slicer->arena, "%u %s", line, name);
    uint32_t unused;
    if (map_find(&slicer->seen, key, strlen(key), &unused))
        return;
    map_put(&slicer->arena, &slicer->seen, key, strlen(key), 0);
    LIST_PUSH(&slicer->arena, &slicer->pending, (Need){line, name});
}

static void take(Slicer *slicer, uint32_t index) {
    const AssemblyLine *line = &slicer->lines->items[index];
    slicer->taken[index] = true;
    LIST_EACH(name, &line->reads) {
        need(slicer, index, *name);
    }
    for (uint32_t i = 0; slicer->follows_addresses && i < line->address_reads.count; i++)
        need(slicer, index, line->address_reads.items[i]);
}

static void need_after(Slicer *slicer, uint32_t index, const char *name) {
    const AssemblyLine *line = &slicer->lines->items[index];
    bool needs_all = string_equal(name, EVERY_REGISTER), writes = false;
    LIST_EACH(written, &line->writes) {
        writes |= needs_all || string_equal(*written, name);
    }
    if (writes && !slicer->taken[index])
        take(slicer, index);
    if (!writes || needs_all || line->keeps_some)
        need(slicer, index, name);
}

/* SASS ends with a branch to itself, which nothing reaches. */
static bool is_padding(const Slicer *slicer, uint32_t branch, uint32_t label) {
    const AssemblyLine *lines = slicer->lines->items;
    return label + 1 == branch && !lines[label].opcode && label > 0 &&
           lines[label - 1].never_falls && !slicer->jumps_to[label].count;
}

/* Where a jump to a computed address may land. A return may also be a tail call. */
static bool may_land_at(const AssemblyLines *lines, ControlFlow flow, uint32_t to) {
    const AssemblyLine *line = &lines->items[to];
    switch (flow) {
    case FLOW_BRANCH: return !line->opcode;
    case FLOW_CALL: return line->is_entry;
    case FLOW_RETURN: return line->is_entry || (to > 0 && line[-1].flow == FLOW_CALL);
    default: return false;
    }
}

static void take_outputs_and_branches(Slicer *slicer) {
    const AssemblyLines *lines = slicer->lines;
    Map labels = {0};
    for (uint32_t i = 0; i < lines->count; i++)
        if (lines->items[i].label)
            map_put(&slicer->arena, &labels, lines->items[i].label, strlen(lines->items[i].label),
                    i);
    for (uint32_t i = 0, to; i < lines->count; i++) {
        const AssemblyLine *line = &lines->items[i];
        bool is_direct = line->target && map_find(&labels, line->target, strlen(line->target), &to);
        if (is_direct && is_padding(slicer, i, to))
            continue;
        if (is_direct) {
            LIST_PUSH(&slicer->arena, &slicer->jumps_to[to], i);
            slicer->taken[to] |= !lines->items[to].opcode;
        }
        for (to = 0; !is_direct && line->flow != FLOW_NEXT && to < lines->count; to++)
            if (may_land_at(lines, line->flow, to))
                LIST_PUSH(&slicer->arena, &slicer->jumps_to[to], i);
        bool only_leaves =
            line->never_falls && (line->flow == FLOW_RETURN || line->flow == FLOW_EXIT);
        if (is_direct || line->is_output || (line->flow != FLOW_NEXT && !only_leaves))
            take(slicer, i);
    }
}

Slice slice_lines(Arena *arena, const AssemblyLines *lines, bool follows_addresses) {
    Slicer slicer = {.lines = lines, .follows_addresses = follows_addresses};
    slicer.jumps_to = ARENA_ARRAY(&slicer.arena, IndexList, lines->count);
    slicer.taken = ARENA_ARRAY(&slicer.arena, bool, lines->count);
    take_outputs_and_branches(&slicer);
    while (slicer.pending.count) {
        Need next = slicer.pending.items[--slicer.pending.count];
        if (next.line > 0 && !lines->items[next.line - 1].never_falls)
            need_after(&slicer, next.line - 1, next.name);
        LIST_EACH(branch, &slicer.jumps_to[next.line]) {
            need_after(&slicer, *branch, next.name);
        }
    }
    Slice slice = {.follows_addresses = follows_addresses};
    for (uint32_t i = 0; i < lines->count; i++) {
        const AssemblyLine *line = &lines->items[i];
        bool counts = line->opcode && !string_equal(line->opcode, "NOP");
        slice.listed += counts;
        slice.instructions += counts && slicer.taken[i];
        if (slicer.taken[i])
            LIST_PUSH(arena, &slice.lines, line->text);
    }
    if (!slice.instructions)
        slice.problem = "the code stores nothing";
    arena_free(&slicer.arena);
    return slice;
}
