#include "oracle/judge/source_accesses.h"

#include <string.h>

#include "core/base/map.h"
#include "core/exec/object.h"
#include "oracle/judge/outputs.h"

/* The line of the last store to each byte of an object. */
typedef struct Stores {
    uint32_t object, buffer;
    const char *name;
    size_t size;
    uint32_t *lines;
} Stores;

typedef struct Tracer {
    Arena arena;
    StringList types; /* by line */
    Map slots;        /* from an object's slot to `stores` */
    LIST(Stores) stores;
    uint32_t load_line, store_line; /* of the first pun */
} Tracer;

/* A character may reach anything, and the names of pointers form a tree. */
static bool is_strict(const char *type) {
    return type && !string_equal(type, "omnipotent char") && !string_ends_with(type, "pointer") &&
           !(type[0] == 'p' && type[1] >= '1' && type[1] <= '9');
}

static const char *type_on(const Tracer *tracer, uint32_t line) {
    return line < tracer->types.count ? tracer->types.items[line] : NULL;
}

/* A slot's next object takes over its record. */
static Stores *stores_to(Tracer *tracer, const MemoryObject *object) {
    Arena *arena = &tracer->arena;
    uint32_t slot = object->id & (uint32_t)low_mask(OBJECT_SLOT_BITS), index = tracer->stores.count;
    if (!map_find(&tracer->slots, (const char *)&slot, sizeof slot, &index)) {
        map_put(arena, &tracer->slots, arena_copy(arena, &slot, sizeof slot), sizeof slot, index);
        LIST_PUSH(arena, &tracer->stores, (Stores){0});
    }
    Stores *stores = &tracer->stores.items[index];
    if (stores->object == object->id && stores->size == object->size)
        return stores;
    uint32_t *lines = stores->lines && stores->size >= object->size
                          ? memset(stores->lines, 0, object->size * sizeof *lines)
                          : ARENA_ARRAY(arena, uint32_t, object->size);
    *stores = (Stores){object->id, object->buffer,
                       object->is_output && object->name ? arena_string(arena, object->name) : "",
                       object->size, lines};
    return stores;
}

static void observe(void *context, const Access *access, MemoryRef bytes) {
    Tracer *tracer = context;
    Stores *stores = stores_to(tracer, bytes.object);
    const char *type = type_on(tracer, access->where);
    for (size_t at = bytes.offset; at < MIN_OF(bytes.offset + access->size, stores->size); at++) {
        const char *stored = type_on(tracer, stores->lines[at]);
        if (access_writes(access)) {
            stores->lines[at] = access->where;
        } else if (!tracer->load_line && is_strict(type) && is_strict(stored) &&
                   !string_equal(type, stored)) {
            tracer->load_line = access->where;
            tracer->store_line = stores->lines[at];
        }
    }
}

static void trace(const SourceCase *source, const SourceBuild *build, uint32_t launch,
                  Tracer *tracer) {
    *tracer = (Tracer){0};
    tracer->types = frontend_access_types(&tracer->arena, build->output);
    source_build_observe(source, build, launch,
                         (ReferenceOptions){.observe_access = observe, .context = tracer});
}

static bool may_be_uninitialised(const Outcome *outcome, uint8_t use) {
    return use == BYTE_PADDING || (use == BYTE_LEFT_OUT && outcome->output_uninitialised);
}

static bool has_such_bytes(const Outcome *outcome) {
    for (uint32_t i = 0; i < outcome->buffer_count; i++)
        if (outcome->buffers[i].written &&
            memchr(outcome->buffers[i].written, BYTE_PADDING, outcome->buffers[i].size))
            return true;
    return outcome->output_uninitialised;
}

static const char *find_in_output(Arena *arena, const Tracer *tracer, const Outcome *outcome,
                                  uint32_t output) {
    const Buffer *buffer = &outcome->buffers[output];
    LIST_EACH(stores, &tracer->stores) {
        if (buffer->variable ? !string_equal(stores->name, buffer->variable)
                             : stores->buffer != output)
            continue;
        for (size_t at = 0; buffer->written && at < MIN_OF(buffer->size, stores->size); at++)
            if (may_be_uninitialised(outcome, buffer->written[at]) &&
                type_on(tracer, stores->lines[at]))
                return arena_printf(arena,
                                    "line %u: an uninitialised value is stored at offset %zu of %s",
                                    stores->lines[at], at, output_name(arena, outcome, output));
    }
    return NULL;
}

const char *source_find_uninitialised_result(const SourceCase *source, const SourceBuild *build,
                                             uint32_t launch, const Outcome *outcome) {
    if (outcome->status != RUN_OK || !has_such_bytes(outcome))
        return NULL;
    Tracer tracer;
    trace(source, build, launch, &tracer);
    const char *found = NULL;
    for (uint32_t i = 0; i < outcome->buffer_count && !found; i++)
        found = find_in_output(source->arena, &tracer, outcome, i);
    arena_free(&tracer.arena);
    return found;
}

const char *source_find_type_pun(const SourceCase *source, const SourceBuild *build,
                                 uint32_t launch) {
    Tracer tracer;
    trace(source, build, launch, &tracer);
    const char *found =
        tracer.load_line
            ? arena_printf(source->arena,
                           "line %u: this loads as %s what line %u stored as %s, which breaks the "
                           "rule of strict aliasing",
                           tracer.load_line, type_on(&tracer, tracer.load_line), tracer.store_line,
                           type_on(&tracer, tracer.store_line))
            : NULL;
    arena_free(&tracer.arena);
    return found;
}
