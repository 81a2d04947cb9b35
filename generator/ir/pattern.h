/* pattern.h: the notation of idioms, and its parsed form.
 *
 * A pattern is a word, or a head and its operands in brackets. It is expanded in a type, which
 * its operands inherit.
 *   a to d            values, each the same throughout one pattern
 *   t, u              what (let t PATTERN BODY) has bound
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
#ifndef LANESMITH_GENERATOR_IR_PATTERN_H
#define LANESMITH_GENERATOR_IR_PATTERN_H
#include "core/ir/table.h"
#include "generator/features.h"

typedef enum PatternKind {
    PATTERN_LETTER,
    PATTERN_INTEGER,
    PATTERN_REAL,
    PATTERN_WIDTH,
    PATTERN_MAX,
    PATTERN_MIN,
    PATTERN_BYTE,
    PATTERN_RULE,
    PATTERN_ROW,
    PATTERN_LET,
    PATTERN_IN,
    PATTERN_SIGNED,
    PATTERN_UNSIGNED,
    PATTERN_EXTEND,
    PATTERN_BITS,
    PATTERN_VALUE,
    PATTERN_FLAG,
    PATTERN_LANE,
    PATTERN_LANES,
} PatternKind;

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

typedef struct Pattern Pattern;
struct Pattern {
    PatternKind kind;
    char letter; /* also of PATTERN_LET */
    int64_t integer;
    double real;
    const char *rule;
    LIST(RowChoice) rows;
    TypeWord type;
    LIST(Pattern) operands;
};

/* The text is the program's own, and is asserted to be well formed. */
Pattern pattern_parse(Arena *arena, const char *text);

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
