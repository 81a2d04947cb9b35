/* object.h: the objects in a machine's memory, and their addresses.
 * An ended object's storage and address range go to a later one of like size. An
 * id holds a slot and a generation, so that the old addresses stay invalid. */
#ifndef LANESMITH_EXEC_OBJECT_H
#define LANESMITH_EXEC_OBJECT_H
#include "core/exec/contents.h"
#include "core/exec/race.h"

enum {
    OBJECT_SLOT_BITS = 20,
    OBJECT_LIMIT_BITS = 27, /* of the bytes in all objects but the arguments */
};
enum { STARTS_STORE = 0x80 };
#define NO_OWNER UINT32_MAX

struct MemoryObject {
    uint32_t id;
    bool live, read_only;
    bool is_output;
    bool is_removable; /* of an output: a compiler need not keep it, so a load is its only use */
    bool has_mixed_stores; /* of an output: they differ in size, as those to a struct do */
    uint32_t store_size;   /* of the last */
    uint8_t *written;      /* of an output: a ByteUse for each byte, perhaps with STARTS_STORE */
    Space space;
    uint64_t start;
    size_t size;
    uint32_t align;
    uint32_t owner;  /* a thread's id, or NO_OWNER */
    uint32_t buffer; /* the argument's index, or NO_BUFFER */
    const char *name;
    Contents contents;
    History history;
    Machine *machine;
    MemoryObject *next_spare;
};

typedef enum AddressHalf { ADDRESSES_LOW, ADDRESSES_HIGH, ADDRESS_HALVES } AddressHalf;

/* Zeroed but for its arena, it is empty. */
typedef struct ObjectTable {
    Arena *arena;
    LIST(MemoryObject *) slots;                                 /* slot n is at n - 1 */
    MemoryObject *spare[ADDRESS_HALVES][OBJECT_LIMIT_BITS + 1]; /* by the capacity's logarithm */
    uint64_t addresses_used[ADDRESS_HALVES];
    size_t bytes_used;
} ObjectTable;

/* An uninitialised object, or NULL past the limits. */
MemoryObject *object_create(ObjectTable *table, const ObjectSpec *spec);
/* An object of zeros that never ends, and that the limit on bytes leaves out. */
MemoryObject *object_create_permanent(ObjectTable *table, const ObjectSpec *spec);
void object_end(ObjectTable *table, MemoryObject *object);

/* For messages. */
const char *object_name(Arena *arena, const MemoryObject *object);

/* NULL if there is none, or its slot has been used again. It may have ended. */
static inline MemoryObject *object_with_id(const ObjectTable *table, uint32_t id) {
    uint32_t index = (uint32_t)(id & low_mask(OBJECT_SLOT_BITS)) - 1;
    MemoryObject *object = index < table->slots.count ? table->slots.items[index] : NULL;
    return object && object->id == id ? object : NULL;
}
/* The live object that holds an address, or NULL. It searches them all. */
MemoryObject *object_at_address(const ObjectTable *table, uint64_t address);

static inline Value object_address(const MemoryObject *object, uint64_t offset) {
    return (Value){.bits = object->start + offset,
                   .known = UINT64_MAX,
                   .object = object->id,
                   .bases = BASES_KNOWN};
}

#endif
