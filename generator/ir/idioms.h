/* idioms.h: the IR idioms, their notation, and its parsed form.
 *
 * An idiom is a small tree of instructions of the kind that compilers match.
 * A node is a word, or a head and its operands in brackets. It is expanded in a type, which
 * its operands inherit.
 *   a to d            values, each the same throughout one idiom or rule
 *   t, u              what (let t NODE BODY) has bound
 *   k, l and n, m     constants: edge values, and bit positions
 *   7, -0x80, 0.5     themselves; `width`, `max` and `min` are the type's, `max` being signed
 *   byte              the position of any byte
 *   Name              any rule of that name
 *   (ROW ...)         a row of the IR table, without "llvm." or "icmp "; `icmp` and `fcmp`
 *                     stand for any predicate. x|y is either. x/y is x in a signed tree, else y
 *   (in TYPE x)       x, expanded in another type
 *   (signed TYPE x)   the same, converted back; likewise `unsigned`, and `extend` for the
 *                     tree's own signedness
 *   (bits TYPE x)     the same, reinterpreted
 *   (value x), (flag x)   the fields of a pair
 *   (lane x), (lanes x y) an element, and a shuffle
 * A TYPE is iN or f32; `same`, `narrow` or `wide` (half or twice the width); `some` (narrower);
 * `int`, or `real` if the mix has such a float (as wide); or `root`. It keeps the number of
 * elements unless it starts with vN. */
#ifndef LANESMITH_GENERATOR_IR_IDIOMS_H
#define LANESMITH_GENERATOR_IR_IDIOMS_H
#include "core/ir/table.h"
#include "generator/features.h"

typedef enum IdiomNodeKind {
    IDIOM_LETTER,
    IDIOM_INTEGER,
    IDIOM_REAL,
    IDIOM_WIDTH,
    IDIOM_MAX,
    IDIOM_MIN,
    IDIOM_BYTE,
    IDIOM_RULE,
    IDIOM_ROW,
    IDIOM_LET,
    IDIOM_IN,
    IDIOM_SIGNED,
    IDIOM_UNSIGNED,
    IDIOM_EXTEND,
    IDIOM_BITS,
    IDIOM_VALUE,
    IDIOM_FLAG,
    IDIOM_LANE,
    IDIOM_LANES,
} IdiomNodeKind;

typedef enum Retype {
    RETYPE_FIXED,
    RETYPE_SAME,
    RETYPE_NARROW,
    RETYPE_WIDE,
    RETYPE_SOME,
    RETYPE_INTEGER,
    RETYPE_REAL,
    RETYPE_ROOT,
} Retype;

typedef struct TypeWord {
    Retype retype;
    const Type *element; /* of RETYPE_FIXED */
    uint32_t lanes;      /* 0 to keep them */
} TypeWord;

typedef struct RowChoice {
    const IrOp *if_signed, *if_unsigned;
} RowChoice;

typedef struct IdiomNode IdiomNode;
struct IdiomNode {
    IdiomNodeKind kind;
    char letter; /* also of IDIOM_LET */
    int64_t integer;
    double real;
    const char *rule;
    LIST(RowChoice) rows;
    TypeWord type;
    LIST(IdiomNode) operands;
};

/* The text is the program's own, and is asserted to be well formed. */
IdiomNode idiom_parse(Arena *arena, const char *text);

/* What a tree may start from, under a feature of its own and under FEATURE_IDIOMS. */
typedef struct Idiom {
    Feature feature; /* FEATURE_F32 stands for every float format */
    IrTypeSet types;
    const char *text;
} Idiom;

/* One of the things that a name may stand for. */
typedef struct IdiomRule {
    const char *name, *text;
} IdiomRule;

extern const Idiom ir_idioms[];
extern const IdiomRule ir_idiom_rules[];
extern const uint32_t ir_idiom_count, ir_idiom_rule_count;

#endif
