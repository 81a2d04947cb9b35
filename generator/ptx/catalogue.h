/* catalogue.h: the instruction table, sorted by what the generator asks for.
 * It is built on first use for each architecture and ptxas, and lasts as long as the process. */
#ifndef LANESMITH_GENERATOR_PTX_CATALOGUE_H
#define LANESMITH_GENERATOR_PTX_CATALOGUE_H
#include "core/base/map.h"
#include "core/ptx/table.h"
#include "generator/context.h"

/* Rows with one opcode. */
typedef struct Group {
    LIST(const PtxOp *) rows;
    uint32_t weight;
    uint32_t cost; /* about how many plain instructions ptxas compiles in the same time */
} Group;

typedef LIST(Group) GroupList;

typedef struct FormIndex {
    const PtxOp *row;
    uint32_t index;
} FormIndex;

typedef LIST(FormIndex) FormList;

/* What an access does. It has no padding, since its bytes are hashed. */
typedef struct AccessKey {
    uint32_t op;       /* an AtomicOp; ATOMIC_LOAD or ATOMIC_STORE for plain accesses too */
    uint32_t is_plain; /* not atomic */
    uint32_t space, size;
    uint32_t format; /* the FloatFormat of a float atomic, else 0 */
} AccessKey;

typedef struct Catalogue {
    Arch arch;
    uint32_t newest_ptx; /* as in GeneratorOptions */
    GroupList groups[FEATURE_COUNT];
    Map keys; /* to indices in `forms` */
    LIST(FormList) forms;
    LIST(const PtxOp *) hints;  /* fences and prefetches, which change no value */
    LIST(const PtxOp *) copies; /* asynchronous */
} Catalogue;

RETURNS_NONNULL const Catalogue *catalogue_for(const Arch *arch, uint32_t newest_ptx);
/* Whether both the architecture and ptxas have it. */
bool catalogue_has_form(const Catalogue *catalogue, const Instr *form);
/* Such a form of one of the catalogue's rows. */
Instr catalogue_draw_form(const Catalogue *catalogue, const PtxOp *row, Random *random);
/* NULL if the architecture has none. */
const FormList *catalogue_accesses(const Catalogue *catalogue, AccessKey key);
/* Those of an opcode whose first source has this float type; NULL if there are none. */
const FormList *catalogue_float_forms(const Catalogue *catalogue, const char *opcode,
                                      const Type *source);
/* The straight-line or cooperative feature of a form; FEATURE_COUNT if it has none. */
Feature form_feature(const Instr *form);
/* The index of its first operand with that role, or NO_INDEX. */
uint32_t form_find_role(const Instr *form, PtxRole role);

#endif
