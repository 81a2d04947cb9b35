/* Checks noalias, which is C's restrict. While its call lasts, bytes that are written may be
 * reached through pointers that are based on the parameter, or through others, but not through
 * both. */
#include "core/program/pointer_table.h"
#include "oracle/reference/ir/run.h"

/* Each access is held against the other side's, so past this many a check gives up. */
enum { MOST_SPANS_SEARCHED = 1 << 14 };

typedef struct Span {
    uint64_t start, end;
    uint32_t line;
} Span;

typedef struct Footprint {
    LIST(Span) spans;
    Span hull;
} Footprint;

/* One noalias parameter of one call. */
struct Restriction {
    Arena *arena;
    uint32_t object;
    Footprint footprints[2][2]; /* by whether they are based on it, and whether they write */
};

static bool points_elsewhere(const Arg *arg) {
    bool points = arg->kind == ARG_POINTER;
    for (uint32_t i = 0; i < arg_field_count(arg); i++)
        points |= points_elsewhere(&arg->fields[i]);
    return points;
}

/* Otherwise each buffer has one parameter, and a kernel cannot break the promise. */
static bool may_alias(const Launch *launch) {
    LIST_EACH(arg, &launch->args) {
        if (points_elsewhere(arg))
            return true;
    }
    return false;
}

static Restriction *restriction_at(Arena *arena, RestrictionList *list, uint32_t index) {
    if (index == list->count) {
        LIST_PUSH(arena, list, ARENA_NEW(arena, Restriction));
        list->items[index]->arena = arena;
    }
    return list->items[index];
}

static void add_restriction(Run *run, Frame *frame, IrValue *pointer) {
    RestrictionList *own = &run_thread(run)->restrictions;
    uint32_t index = frame->restriction_count++;
    pointer->bases |= (Bases)(1U << index);
    if (!frame->caller && run->family != ARCH_X86) {
        LIST_PUSH(run->block_arena, own,
                  restriction_at(&run->arena, &run->kernel_restrictions, index));
    } else {
        Restriction *restriction = restriction_at(run->block_arena, own, index);
        for (size_t i = 0; i < 4; i++)
            restriction->footprints[i / 2][i % 2].spans.count = 0;
    }
    own->items[index]->object = pointer->object;
}

void ir_add_restrictions(Run *run, Frame *frame) {
    Bases outer = (Bases)(BASES_KNOWN | low_mask(frame->restriction_count));
    LIST_EACH(param, &frame->code->function->params) {
        if (param->value.type->kind != TYPE_POINTER)
            continue;
        IrValue *pointer = param_values(frame, param);
        pointer->bases &= outer;
        if (param->flags & IR_NOALIAS && !(param->flags & IR_SRET) &&
            pointer->object != NO_OBJECT && frame->restriction_count < BASES_TRACKED &&
            (frame->caller || may_alias(run->env.launch)))
            add_restriction(run, frame, pointer);
    }
}

void ir_inherit_bases(const IrStep *step) {
    uint32_t count = 0;
    Bases bases = 0;
    for (uint32_t i = 0; i < step->arity; i++) {
        if (step->sources[i]->object == step->results->object) {
            bases = step->sources[i]->bases;
            count += step->shapes[i].count;
        }
    }
    step->results->bases = count == 1 ? bases : 0;
}

static bool overlap(Span a, Span b) {
    return a.start < b.end && b.start < a.end;
}

static Span hull_of(Span a, Span b) {
    return (Span){MIN_OF(a.start, b.start), MAX_OF(a.end, b.end), b.line};
}

static void add_span(Arena *arena, Footprint *footprint, Span span) {
    uint32_t count = footprint->spans.count;
    Span *last = count ? &footprint->spans.items[count - 1] : NULL;
    footprint->hull = last ? hull_of(footprint->hull, span) : span;
    if (last && last->line == span.line && span.start <= last->end && last->start <= span.end)
        *last = hull_of(*last, span);
    else
        LIST_PUSH(arena, &footprint->spans, span);
}

static bool check_footprint(const Run *run, const Footprint *footprint, Span span) {
    if (!footprint->spans.count || !overlap(footprint->hull, span))
        return true;
    if (footprint->spans.count > MOST_SPANS_SEARCHED)
        return ir_stop(run, RUN_UNSUPPORTED, span.line,
                       "a noalias parameter shares its object with another pointer, in too many "
                       "accesses to check");
    LIST_EACH(other, &footprint->spans) {
        if (overlap(*other, span))
            return ir_stop(run, RUN_UNDEFINED, span.line,
                           "this access and the one on line %u reach the same bytes, and one "
                           "writes them, but only one goes through a noalias (__restrict__) "
                           "parameter",
                           other->line);
    }
    return true;
}

bool ir_check_restrictions(Run *run, const MemoryRequest *request) {
    const ThreadState *thread = run_thread(run);
    const Value *address = &request->address;
    bool writes = access_writes(&request->access);
    Span span = {address->bits, address->bits + request->access.size, request->access.where};
    for (uint32_t i = 0; address->bases & BASES_KNOWN && i < thread->frame->restriction_count;
         i++) {
        Restriction *restriction = thread->restrictions.items[i];
        if (restriction->object != address->object)
            continue;
        bool is_based = address->bases >> i & 1;
        const Footprint *others = restriction->footprints[!is_based];
        if (!check_footprint(run, &others[true], span) ||
            (writes && !check_footprint(run, &others[false], span)))
            return false;
        add_span(restriction->arena, &restriction->footprints[is_based][writes], span);
    }
    return true;
}
