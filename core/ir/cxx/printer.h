/* printer.h: the C++ printer's state, and its parts. Private to the printer.
 * Each IR value becomes a CxxValue, whose text is pure and free of undefined behaviour. So it may
 * be evaluated later, twice or never. Whatever has an effect becomes a line at once. */
#ifndef LANESMITH_IR_CXX_PRINTER_H
#define LANESMITH_IR_CXX_PRINTER_H
#include "core/base/map.h"
#include "core/ir/known_bits.h"
#include "core/ir/layout.h"
#include "core/program/graph.h"

/* A variable in memory, whose members can be named. */
typedef struct CxxObject {
    const char *name;
    const Type *type;
    const Type *members; /* of a union: a struct with a field for each; else NULL */
} CxxObject;

/* An integer's text has the IR's bits, read with a sign or without. After promotion, its type is
 * int up to 16 bits, and above that the narrowest standard type of that sign that holds it. */
typedef struct CxxValue CxxValue;
struct CxxValue {
    const Type *type;
    const char *text; /* NULL if it has only `items` */
    CxxValue *items;  /* the elements or fields of a value that no variable holds yet */
    bool is_signed;
    bool is_typed;        /* before promotion too, its type is cxx_type_name's */
    bool is_constant;     /* a number, in `bits` */
    bool is_reusable;     /* a variable that only its one user will read */
    const char *low_bits; /* a simpler text that a cast turns into it, or NULL */
    Uint128 bits;
    KnownBits known;
    bool is_magnitude; /* a float from 0 up to, but without, the bound in `known` */
    /* A pointer is `text`, a char *, plus these. They are added only where it is used, since C++
     * allows no pointer outside its object. */
    const char *offset;
    int64_t displacement;
    bool may_be_far;         /* adding to the offset might overflow */
    const CxxObject *object; /* that `text` points to, or NULL */
};

typedef struct CxxLine {
    const char *text; /* of a declaration: its initialiser, or NULL */
    uint32_t depth;
    uint32_t variable; /* that it declares, or NO_INDEX */
    uint32_t label;    /* the block that it starts or jumps to, or NO_INDEX */
} CxxLine;

typedef struct CxxUses {
    uint32_t count;
    uint32_t block; /* of the last use; a phi's is in the predecessor */
    bool wants_sign;
    bool shows_nan_bits; /* if it is a NaN, its bits may reach a result */
    const Instr *definition;
} CxxUses;

/* What lasts while one function is printed. */
typedef struct CxxBody {
    const Function *function;
    Graph graph;
    CxxValue *values; /* these two by IR variable */
    CxxUses *uses;
    StringList variable_types; /* of v0, v1 and so on */
    LIST(CxxLine) lines;
    bool *is_goto_target; /* by block */
    uint32_t depth;
    uint32_t block; /* whose instructions are being printed */
} CxxBody;

/* Which float operations are written with an operator. nvcc fuses such a product into such a sum,
 * so the others are written with intrinsics. */
typedef enum CxxOperators {
    CXX_OPERATORS_FOR_SUMS,
    CXX_OPERATORS_FOR_CONTRACTED, /* those that have the flag `contract` */
    CXX_OPERATORS_FOR_ALL,
} CxxOperators;

typedef struct CxxPrinter {
    Arena *arena;
    const Arch *arch;
    Error *refusal; /* set by the first thing that has no spelling */
    bool is_refused;
    Text *types; /* definitions, which all modules share */
    Map defined;
    const Module *module;
    const char *prefix; /* for the names that the module defines */
    LIST(const Type *) structs, unions;
    CxxOperators operators;
    CxxBody body;
} CxxPrinter;

static inline bool cxx_is_hip(const CxxPrinter *printer) {
    return printer->arch->family == ARCH_AMD;
}
static inline bool cxx_is_aggregate(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
}
static inline const Type *cxx_member_type(const Type *type, uint32_t index) {
    return type->kind == TYPE_STRUCT ? type->fields[index] : type->element;
}
static inline bool cxx_is_same_variable(const Operand *a, const Operand *b) {
    return a->kind == OPERAND_VARIABLE && b->kind == OPERAND_VARIABLE && a->index == b->index;
}
#define CXX_TEXT(printer, ...) arena_printf((printer)->arena, __VA_ARGS__)

/* cxx.c */
PRINTF_LIKE(2, 3) void cxx_refuse(CxxPrinter *printer, const char *format, ...);
const char *cxx_symbol_name(CxxPrinter *printer, uint32_t index);
const char *cxx_function_name(CxxPrinter *printer, uint32_t index);

/* support.c: appends the includes and helper functions that `code` and `types` use. */
void cxx_print_support(const Arch *arch, const char *types, const char *code, Text *out);

/* uses.c */
void cxx_find_uses(CxxBody *body);
/* The instruction that gives `value`, if it is of that row; else NULL. */
const Instr *cxx_definition_as(const CxxBody *body, const Operand *value, const char *row);

/* Whether the current block is reached only when `value` is less than something, with a sign. */
bool cxx_is_below_greatest(const CxxBody *body, const Operand *value);

/* types.c. Naming a type defines it. */
uint32_t cxx_container_bits(uint32_t width);
const char *cxx_type_name(CxxPrinter *printer, const Type *type, bool is_signed);
/* The same type, but exempt from strict aliasing. A vector of CUDA is its member `v`. */
const char *cxx_alias_name(CxxPrinter *printer, const Type *type, bool is_signed);
const char *cxx_union_name(CxxPrinter *printer, const Type *members);
/* "int x" or "char *x". */
const char *cxx_declarator(CxxPrinter *printer, const char *type, const char *name);
/* Whether it is one of CUDA's vector types, or of clang's ext_vector_type. */
bool cxx_is_native_vector(const Arch *arch, const Type *type);
/* Whether C++ lays it out as the IR does, and may copy its bytes. */
bool cxx_has_ir_layout(const Arch *arch, const Type *type);
bool cxx_member_is_signed(const Type *type, uint32_t index);
bool cxx_is_bit_field(const Type *type, uint32_t index);
/* ".x", "[2]" or ".f1". */
const char *cxx_member_suffix(CxxPrinter *printer, const Type *type, uint32_t index);

/* lines.c */
PRINTF_LIKE(2, 3) void cxx_line(CxxPrinter *printer, const char *format, ...);
void cxx_label(CxxPrinter *printer, uint32_t block);
void cxx_goto(CxxPrinter *printer, uint32_t block);
/* These return the new variable's name. The first has no line: it is a parameter. */
const char *cxx_add_variable(CxxPrinter *printer, const char *type);
const char *cxx_declare(CxxPrinter *printer, const char *type, const char *initialiser);
bool cxx_mentions(const char *text, const char *name);
void cxx_print_lines(CxxPrinter *printer, Text *out);

/* value.c */
CxxValue cxx_number(CxxPrinter *printer, const Type *type, Uint128 bits, bool is_signed);
CxxValue cxx_operand(CxxPrinter *printer, const Operand *operand);
CxxValue cxx_variable(const Type *type, const char *name, bool is_signed);
/* In parentheses, unless it binds as tightly as a cast. */
const char *cxx_tight(CxxPrinter *printer, const char *text);
/* Without any parentheses around the whole. */
const char *cxx_loose(CxxPrinter *printer, const char *text);
const char *cxx_cast(CxxPrinter *printer, const char *type, const char *text);
/* The integer that has the low bits of `text`, which is of any integer type. */
CxxValue cxx_wrap(CxxPrinter *printer, const Type *type, const char *text, bool is_signed);
CxxValue cxx_with_sign(CxxPrinter *printer, CxxValue value, bool is_signed);
/* One expression for it, whatever it is made of. */
const char *cxx_text(CxxPrinter *printer, CxxValue value);
/* The same, to be assigned to a variable of that sign. */
const char *cxx_assigned(CxxPrinter *printer, CxxValue value, bool is_signed);
CxxValue cxx_in_variable(CxxPrinter *printer, CxxValue value, bool is_signed);
/* The same value in a form that is short to repeat. */
CxxValue cxx_stable(CxxPrinter *printer, CxxValue value);
/* The same value, in a variable if its text is long. */
CxxValue cxx_shortened(CxxPrinter *printer, CxxValue value);
/* A vector or aggregate, whose items the caller fills. */
CxxValue cxx_of_items(CxxPrinter *printer, const Type *type);
/* An element or field. It may put `whole` into a variable. */
CxxValue cxx_member(CxxPrinter *printer, CxxValue *whole, uint32_t index);

/* compute.c: a row that spellings.c has. `instr` gives its flags and choices, and may be NULL. */
CxxValue cxx_apply(CxxPrinter *printer, const char *row, const Instr *instr, const Type *result,
                   CxxValue *sources, uint32_t count);

/* Each of these prints one kind of instruction, and returns its result. */
typedef CxxValue CxxHandler(CxxPrinter *printer, const Instr *instr, CxxValue *sources);

/* data.c */
CxxValue cxx_reinterpret(CxxPrinter *printer, CxxValue value, const Type *to);
CxxHandler cxx_resize, cxx_bitcast, cxx_first_source, cxx_select, cxx_extract_element,
    cxx_insert_element, cxx_shuffle, cxx_reverse, cxx_reduce, cxx_extract_value, cxx_insert_value;

/* memory.c */
CxxValue cxx_address_of(CxxPrinter *printer, CxxObject object, const Type *pointer);
CxxHandler cxx_address, cxx_alloca, cxx_load, cxx_store, cxx_copy, cxx_atomic;

/* unions.c: as CxxObject.members, for an alloca or a byval parameter of `type`. */
const Type *cxx_union_members(CxxPrinter *printer, const Type *type);

/* instruction.c: all but the phis and the terminator. */
void cxx_print_block(CxxPrinter *printer, uint32_t block);
/* flow.c */
void cxx_print_blocks(CxxPrinter *printer);
/* function.c */
bool cxx_is_method(const Function *function);
const char *cxx_prototype(CxxPrinter *printer, uint32_t index, const char *scope);
void cxx_print_function(CxxPrinter *printer, uint32_t index, Text *out);

#endif
