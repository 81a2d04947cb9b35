/* program.h: the skeleton that PTX and LLVM IR share.
 * A module owns nothing: all of it lives in the arena that it names. Parts refer
 * to each other by index, so a copy is a plain deep copy. What an instruction
 * means is its language's business; what it reads, writes and jumps to can be
 * seen here, so that editing, slicing and matching are written once. */
#ifndef LANESMITH_PROGRAM_PROGRAM_H
#define LANESMITH_PROGRAM_PROGRAM_H
#include "core/base/list.h"
#include "core/program/arch.h"
#include "core/program/type.h"

typedef struct Language Language;

#define NO_INDEX UINT32_MAX

typedef enum OperandKind {
    OPERAND_NONE,     /* no guard, no initialiser, or PTX's `_` */
    OPERAND_VARIABLE, /* index: Function.variables */
    OPERAND_CONSTANT, /* bits */
    OPERAND_ZERO,     /* all zeros, of any type */
    OPERAND_UNDEF,
    OPERAND_POISON,
    OPERAND_BLOCK,    /* index: Function.blocks */
    OPERAND_SYMBOL,   /* index: Module.symbols; its address, plus offset */
    OPERAND_FUNCTION, /* index: Module.functions */
    OPERAND_SPECIAL,  /* index: the language's special registers */
    OPERAND_LIST,     /* items: a vector, an aggregate, call arguments, a jump table */
    OPERAND_ADDRESS,  /* PTX's [items[0] + offset]; always read, never written */
    OPERAND_TEXT,     /* not modelled; printed unchanged */
} OperandKind;

typedef struct Operand Operand;
struct Operand {
    OperandKind kind;
    bool negated;      /* PTX's !p and -a */
    uint16_t selector; /* PTX's .b0, .h10 and the like; 0 for none */
    const Type *type;  /* always set on constants, and everywhere in IR */
    union {
        Uint128 bits;
        const char *text;
        struct {
            Operand *items;
            int64_t offset;
        };
    };
    uint32_t index;
    uint32_t count; /* of items */
};

/* What an instruction may do besides computing its results from its operands. */
typedef enum Effect {
    EFFECT_READS_MEMORY = 1 << 0,
    EFFECT_WRITES_MEMORY = 1 << 1,
    EFFECT_SYNCHRONISES = 1 << 2, /* barriers, fences, atomics and warp operations */
    EFFECT_CALLS = 1 << 3,
    EFFECT_BRANCHES = 1 << 4, /* to its OPERAND_BLOCK operands */
    EFFECT_LEAVES = 1 << 5,   /* returns, exits or traps */
    EFFECT_READS_CARRY = 1 << 6,
    EFFECT_WRITES_CARRY = 1 << 7,
    EFFECT_PHI = 1 << 8,     /* its sources are pairs: value, predecessor block */
    EFFECT_UNKNOWN = 1 << 9, /* not modelled */
} Effect;
typedef uint32_t Effects;

/* The first member of a row in a language's instruction table. */
typedef struct Opcode {
    const char *name;
} Opcode;

enum { INSTR_TYPES = 4, INSTR_CHOICES = 16 };

typedef struct Instr {
    const Opcode *opcode;
    /* The language gives these three their meaning; shared code copies and compares them. */
    uint64_t flags;
    uint8_t choices[INSTR_CHOICES];
    const Type *types[INSTR_TYPES];
    Operand *operands; /* results first, then sources */
    uint32_t operand_count;
    uint32_t result_count;
    Operand guard;    /* PTX's @p: when false, nothing happens */
    const char *text; /* what is not modelled, to be printed unchanged; or NULL */
    uint32_t line;    /* in the source text; 0 if it was never read from one */
    uint32_t id;      /* the same in each copy of the module, once module_number_instrs has run */
    bool is_io;       /* an edit added it, only to bring a value in or to take one out */
} Instr;

/* Only the last instruction may branch or leave. Unless it does so without a
 * guard, control falls into the next block, which only PTX allows. */
typedef struct Block {
    const char *name; /* NULL: the printer makes one */
    LIST(Instr) instrs;
} Block;

/* A PTX register, which is written any number of times, or an IR value. */
typedef struct Variable {
    const char *name; /* NULL: the printer makes one */
    const Type *type;
} Variable;

/* A parameter or result. PTX's .param is a symbol; all others are variables. */
typedef struct Param {
    Operand value;
    const Type *pointee; /* IR's byval or byref type, or NULL */
    uint64_t flags;      /* the language's attributes */
    uint32_t align;
    uint64_t dereferenceable; /* bytes that IR promises behind a pointer that is not null */
    Operand range;            /* IR's range attribute: a list of two constants, or none */
} Param;

typedef LIST(Param) ParamList;

typedef struct Function {
    const char *name;
    bool is_kernel;
    ParamList params, results;
    LIST(Variable) variables;
    LIST(Block) blocks;   /* the entry first; none in a declaration */
    uint64_t flags;       /* the language's linkage and attributes */
    uint32_t max_threads; /* a promise about the block size; 0 for none */
    /* More such promises, which are checked. Only `attributes` prints them. */
    uint32_t min_threads, required_block[3];
    uint32_t max_registers; /* 0 for no limit */
    StringList attributes;  /* those not modelled, printed unchanged */
    uint32_t line;
} Function;

/* A named piece of memory. */
typedef struct Symbol {
    const char *name;
    const Type *type;
    Space space;
    uint32_t align;
    uint32_t function; /* the one that declares it, or NO_INDEX for the module */
    uint64_t flags;    /* the language's linkage and attributes */
    Operand initialiser;
    uint32_t line;
} Symbol;

typedef struct Module {
    Arena *arena;
    const Language *language;
    Arch arch;
    uint32_t version; /* PTX's .version as 88 for 8.8; 0 for the least that serves */
    uint64_t flags;   /* the language's */
    LIST(Symbol) symbols;
    LIST(Function) functions;
    StringList directives; /* those not modelled, printed unchanged */
} Module;

RETURNS_NONNULL Module *module_create(Arena *arena, const Language *language, const Arch *arch);
/* A deep copy that shares no memory with the original. */
RETURNS_NONNULL Module *module_copy(Arena *arena, const Module *module);
uint32_t module_add_function(Module *module, const char *name);
uint32_t module_add_symbol(Module *module, Symbol symbol);
/* NO_INDEX if there is none of that name. */
uint32_t module_find_function(const Module *module, const char *name);
/* Whether that is its name; or, if no function has that name, its name in C++. */
bool function_is_named(const Module *module, const Function *function, const char *name);
bool module_has_function_named(const Module *module, const char *name);
/* The function named, or with NULL the only kernel; NO_INDEX and an error otherwise. */
uint32_t module_find_kernel(const Module *module, const char *name, Error *err);
uint32_t module_instr_count(const Module *module);
/* Gives the next id to each instruction that has none; while `last_id` is 0, to all. */
void module_number_instrs(Module *module, uint32_t *last_id);

uint32_t function_add_variable(Module *module, Function *function, const Type *type,
                               const char *name);
/* Sets required_block from "X[,Y[,Z]]". */
void function_require_block(Function *function, const char *sizes);
uint32_t function_add_block(Module *module, Function *function, const char *name);

/* An instruction with a copy of `operands`, the first `result_count` being results. */
Instr instr_create(Arena *arena, const Opcode *opcode, const Operand *operands,
                   uint32_t operand_count, uint32_t result_count);
Instr instr_copy(Arena *arena, const Instr *instr);
Operand operand_copy(Arena *arena, const Operand *operand);

static inline Operand operand_variable(uint32_t index, const Type *type) {
    return (Operand){.kind = OPERAND_VARIABLE, .index = index, .type = type};
}
static inline Operand operand_constant(const Type *type, Uint128 bits) {
    return (Operand){
        .kind = OPERAND_CONSTANT, .type = type, .bits = bits & low_mask128(type->bits)};
}
static inline Operand operand_block(uint32_t index) {
    return (Operand){.kind = OPERAND_BLOCK, .index = index};
}
Operand operand_list(Arena *arena, const Type *type, const Operand *items, uint32_t count);
Operand operand_address(Arena *arena, Operand base, int64_t offset);

#endif
