/* The shapes that compilers look for, in the notation of idioms.h. Each is a family: trees.c
 * shares operands between its parts, nests it in others and makes near misses of it. */
#include "generator/ir/idioms.h"

#define ANY ((IR_INTEGERS) & ~IR_I1)
#define REGULAR (IR_I16 | IR_I32 | IR_I64 | IR_SCALAR | IR_VECTOR)
#define WORDS (IR_I16 | IR_I32 | IR_I64 | IR_SCALAR)
#define WORD (IR_I32 | IR_SCALAR)
#define WIDE (IR_I32 | IR_I64 | IR_SCALAR)
#define VECTORS (ANY & ~IR_SCALAR)
#define SMALL_FLOATS (IR_F16 | IR_BF16 | IR_SCALAR | IR_VECTOR)

#define LOGIC "and|or|xor"
#define SUM "add|add|sub"
#define JOIN "or|or|or|add|xor"
#define RIGHT "ashr/lshr"
#define LEAST "smin/umin"
#define GREATEST "smax/umax"
#define EXTREME LEAST "|" GREATEST
#define BELOW "slt/ult"
#define DIVIDE "sdiv/udiv|srem/urem"
#define CARRYING "uadd.with.overflow|usub.with.overflow"
#define CHECKED                                                                                    \
    "sadd.with.overflow/uadd.with.overflow|ssub.with.overflow/usub.with.overflow|"                 \
    "smul.with.overflow/umul.with.overflow"
#define FLOAT_SUM "fadd|fsub"
#define FLOAT_LEAST "minnum|minimum|minimumnum"
#define FLOAT_GREATEST "maxnum|maximum|maximumnum"

const Idiom ir_idioms[] = {
    {FEATURE_ARITHMETIC, ANY, "(" SUM " (" SUM " a b) c)"},
    {FEATURE_ARITHMETIC, ANY, "(" SUM "|or (shl|xor a n) b)"},
    {FEATURE_ARITHMETIC, ANY, "(" SUM " (sub (" GREATEST " a b) (" LEAST " a b)) c)"},
    {FEATURE_ARITHMETIC, ANY, "(" SUM " (select (" BELOW " a b) (sub b a) (sub a b)) c)"},
    {FEATURE_ARITHMETIC, ANY, "(add (abs (sub Narrow Narrow)) a)"},
    {FEATURE_ARITHMETIC, ANY, "(let t (ashr a (sub width 1)) (sub (xor a t) t))"},
    {FEATURE_ARITHMETIC, ANY, "(extend wide (" RIGHT " (add (add Half Half) Bit) 1))"},
    {FEATURE_ARITHMETIC, ANY, "(" SUM " (and|or a b) (" RIGHT " (xor a b) 1))"},
    {FEATURE_ARITHMETIC, ANY, "(let t (add a b) (select (ult t a) -1 t))"},
    {FEATURE_ARITHMETIC, ANY, "(select (ugt a b) (sub a b) 0)"},
    {FEATURE_ARITHMETIC, REGULAR, "(" SUM "|mul|" LOGIC "|" EXTREME " Part Part)"},
    {FEATURE_ARITHMETIC, REGULAR, "(extend narrow (" SUM "|mul|shl|" RIGHT " Part Part))"},

    {FEATURE_MULTIPLY, ANY, "(" SUM " (mul Narrow Narrow) a)"},
    {FEATURE_MULTIPLY, ANY, "(mul (" SUM " a Small) b)"},
    {FEATURE_MULTIPLY, ANY, "(mul a (" SUM " (shl 1 n) Small))"},
    {FEATURE_MULTIPLY, REGULAR, "(extend wide (" RIGHT " (mul Half Half) (lshr width 1)))"},
    {FEATURE_MULTIPLY, WIDE, "(extend i64 (" RIGHT " (" SUM " (mul Narrow Narrow) a) 32))"},
    {FEATURE_MULTIPLY, WIDE, "(" SUM " (mul (extend i24 a) (extend i24 b)) c)"},
    {FEATURE_MULTIPLY, WORD, "(add (mul Byte Byte) Products)"},
    {FEATURE_MULTIPLY, WORD, "(add (mul Byte Byte) (add (mul Byte Byte) Products))"},
    {FEATURE_MULTIPLY, WORD, "(add (mul Half Half) (add (mul Half Half) a))"},

    {FEATURE_DIVIDE, ANY, "(" DIVIDE " Narrow Narrow)"},
    {FEATURE_DIVIDE, WIDE, "(" DIVIDE " Narrow Narrow)"},
    {FEATURE_DIVIDE, WIDE, "(" DIVIDE " (" RIGHT " a n) (" RIGHT " b n))"},
    {FEATURE_DIVIDE, ANY, "(extend some (" DIVIDE " a b))"},
    {FEATURE_DIVIDE, ANY, "(" DIVIDE " a (shl 1 Count))"},
    {FEATURE_DIVIDE, ANY, "(" DIVIDE " (shl|mul Narrow n) k)"},
    {FEATURE_DIVIDE, ANY, "(sub a (mul (sdiv/udiv a k) k))"},
    {FEATURE_DIVIDE, ANY, "(select (eq|ne (srem/urem a k) Small) b c)"},

    {FEATURE_MIN_MAX, ANY, "(" EXTREME " (" EXTREME " a Any) Any)"},
    {FEATURE_MIN_MAX, ANY, "(" LEAST " (" GREATEST " a k) l)"},
    {FEATURE_MIN_MAX, ANY, "(" GREATEST " (" LEAST " a b) (" LEAST " (" GREATEST " a b) c))"},
    {FEATURE_MIN_MAX, ANY,
     "(extend wide (smax (smin (" SUM " Half Half) HalfMax) (xor HalfMax -1)))"},
    {FEATURE_MIN_MAX, ANY, "(unsigned wide (smin (smax a 0) (lshr -1 (lshr width 1))))"},
    {FEATURE_MIN_MAX, REGULAR, "(" JOIN " Saturated (shl Saturated (shl 8 Bit)))"},
    {FEATURE_MIN_MAX, ANY, "(select (icmp a k) k (select (icmp a l) l a))"},

    {FEATURE_LOGIC, ANY, "(" LOGIC " Logic Logic)"},
    {FEATURE_LOGIC, WORDS, "(" LOGIC " (" LOGIC " Logic a) (" LOGIC " a Logic))"},
    {FEATURE_LOGIC, WORDS, "(let t (" LOGIC " a b) (" LOGIC " (" LOGIC " t Logic) Logic))"},
    {FEATURE_LOGIC, ANY, "(" JOIN " (and a c) (and b (xor c -1)))"},
    {FEATURE_LOGIC, ANY, "(xor (and (xor a b) Any) b)"},
    {FEATURE_LOGIC, ANY, "(" LOGIC " a (add|sub|xor a Small))"},
    {FEATURE_LOGIC, ANY, "(" LOGIC " a (sub 0 a))"},
    {FEATURE_LOGIC, ANY, "(" LOGIC " (signed same Test) a)"},

    {FEATURE_SHIFTS, ANY, "(" JOIN " (shl a n) (lshr b (sub width n)))"},
    {FEATURE_SHIFTS, ANY, "(" JOIN " (shl a n) (lshr a (sub width n)))"},
    {FEATURE_SHIFTS, REGULAR, "(or (shl a b) (lshr a (sub 0 b)))"},
    {FEATURE_SHIFTS, REGULAR, "(or (shl a c) (lshr (lshr b 1) (xor c -1)))"},
    {FEATURE_SHIFTS, ANY, "(fshl|fshr a a Count)"},
    {FEATURE_SHIFTS, ANY, "(shl|" RIGHT " (shl|" RIGHT " a Count) Count)"},
    {FEATURE_SHIFTS, ANY, "(shl|" RIGHT " (" LOGIC "|add Narrow Any) Count)"},
    {FEATURE_SHIFTS, REGULAR, "(extend wide (shl|" RIGHT " Pair Count))"},

    {FEATURE_BIT_FIELDS, ANY, "(and (" RIGHT " a Count) Mask)"},
    {FEATURE_BIT_FIELDS, ANY, "(" RIGHT " (and a (shl Mask n)) n)"},
    {FEATURE_BIT_FIELDS, ANY, "(let t (sub width Count) (" RIGHT " (shl a t) t))"},
    {FEATURE_BIT_FIELDS, ANY, "(let t (shl Mask n) (or (and a (xor t -1)) (and (shl b n) t)))"},
    {FEATURE_BIT_FIELDS, ANY, "(" LOGIC " a (shl 1 Count))"},
    {FEATURE_BIT_FIELDS, ANY, "(select (eq|ne a 0) Small (ctlz|cttz a))"},
    {FEATURE_BIT_FIELDS, ANY, "(" SUM "|xor (ctlz|cttz|ctpop Narrow) Any)"},
    {FEATURE_BIT_FIELDS, ANY, "(ctlz (xor a (ashr a (sub width 1))))"},
    {FEATURE_BIT_FIELDS, REGULAR, "(shl|" RIGHT " (bswap|bitreverse Narrow) byte)"},
    {FEATURE_BIT_FIELDS, WORDS, "(or Placed Placed)"},
    {FEATURE_BIT_FIELDS, WORD, "(or (or Placed Placed) (or Placed Placed))"},
    {FEATURE_BIT_FIELDS, WORD, "(or (or Low (shl Low 8)) (or (shl Low 16) (shl Low 24)))"},
    {FEATURE_BIT_FIELDS, WORD, "(or (and Moved 0xffff) (shl Moved 16))"},
    {FEATURE_BIT_FIELDS, WORD, "(let t (shl 0xff byte) (or (and Moved t) (and Moved (xor t -1))))"},

    {FEATURE_COMPARE, ANY, "(select Test Any Any)"},
    {FEATURE_COMPARE, ANY, "(select (icmp a b) (select (icmp a b) Small Any) Small)"},
    {FEATURE_COMPARE, ANY, "(select (icmp a Any) (" SUM "|" LOGIC " a Any) a)"},
    {FEATURE_COMPARE, ANY, "(select (" LOGIC " Test Test) a Any)"},
    {FEATURE_COMPARE, ANY, "(" SUM "|mul|" LOGIC " (select Test Small k) Any)"},
    {FEATURE_COMPARE, ANY, "(sub Flag Flag)"},
    {FEATURE_COMPARE, ANY, "(icmp (select Test k l) k)"},
    {FEATURE_COMPARE, ANY, "(" LOGIC " (icmp a Any) (icmp a Any))"},

    {FEATURE_CONVERT, REGULAR, "Pair"},
    {FEATURE_CONVERT, IR_I16 | WORD, "(in wide Pair)"},
    {FEATURE_CONVERT, REGULAR, "Part"},
    {FEATURE_CONVERT, ANY, "(extend some (" SUM "|mul|" LOGIC "|" EXTREME " a Any))"},
    {FEATURE_CONVERT, ANY, "(extend wide (" SUM "|mul|shl|" RIGHT " Half Any))"},
    {FEATURE_CONVERT, WIDE, "(unsigned narrow (signed i8 (" SUM "|" LOGIC "|" RIGHT " a b)))"},

    {FEATURE_CARRY, ANY, "(" SUM " (" SUM " a b) Flag)"},
    {FEATURE_CARRY, ANY, "(" SUM " (" SUM " a Flag) b)"},
    {FEATURE_CARRY, ANY, "(let t (add a b) (" SUM " (" SUM " c d) (unsigned same (ult t a))))"},
    {FEATURE_CARRY, ANY,
     "(let t (" SUM " a Flag) (let u (add t b) (" SUM " u (extend same (ult u t)))))"},
    {FEATURE_CARRY, ANY, "(let t (" CHECKED " a Any) (select (flag t) Any (value t)))"},
    {FEATURE_CARRY, ANY,
     "(let t (" CHECKED " (" SUM " a Flag) b) (xor (value t) (extend same (flag t))))"},
    {FEATURE_CARRY, ANY,
     "(let t (" CARRYING " a b) (let u (" CARRYING " (value t) Flag) "
     "(" SUM " (value u) (unsigned same (or|xor (flag t) (flag u))))))"},
    {FEATURE_CARRY, REGULAR, "(unsigned wide (lshr (" SUM " Half Half) (lshr width 1)))"},

    {FEATURE_PACKED, VECTORS, "(lanes a b)"},
    {FEATURE_PACKED, VECTORS, "(lanes (lanes a Any) b)"},
    {FEATURE_PACKED, VECTORS, "(" SUM "|mul|" LOGIC "|" EXTREME " (lanes a b) (lanes a b))"},
    {FEATURE_PACKED, VECTORS, "(lanes (add a b) (sub a b))"},
    {FEATURE_PACKED, VECTORS, "(lane (" SUM "|mul|shl|" RIGHT " a Any))"},
    {FEATURE_PACKED, WORD,
     "(add (in v4same (vector.reduce.add (mul (extend i8 a) (extend i8 b)))) c)"},
    {FEATURE_PACKED, WORD,
     "(in v4same (vector.reduce.add (abs (sub (extend i8 a) (extend i8 b)))))"},
    {FEATURE_PACKED, WIDE,
     "(bits v2narrow (" SUM "|mul|" EXTREME "|shl|" RIGHT " (lanes a a) Any))"},
    {FEATURE_PACKED, WORD, "(bits v4i8 (lanes a Any))"},

    {FEATURE_F32, IR_FLOATS, "(" FLOAT_SUM " (fmul Real Real) Real)"},
    {FEATURE_F32, IR_FLOATS, "(fma Real Real Real)"},
    {FEATURE_F32, IR_FLOATS, "(fneg|fabs (" FLOAT_SUM "|fmul Real Real))"},
    {FEATURE_F32, IR_FLOATS, "(" FLOAT_SUM "|fmul Unit Real)"},
    {FEATURE_F32, IR_FLOATS, "(select (fcmp a b) a b)"},
    {FEATURE_F32, IR_FLOATS, "(select (fcmp a Unit) Real Real)"},
    {FEATURE_F32, IR_FLOATS, "(select (" LOGIC " (fcmp a Real) (fcmp (fabs a) k)) b c)"},
    {FEATURE_F32, IR_FLOATS, "(fmul a (select (fcmp b c) Unit Unit))"},
    {FEATURE_F32, IR_FLOATS, "(" FLOAT_LEAST " (" FLOAT_GREATEST " Real Unit) Unit)"},
    {FEATURE_F32, IR_FLOATS, "(" FLOAT_GREATEST " (" FLOAT_LEAST "|" FLOAT_GREATEST " a b) Real)"},
    {FEATURE_F32, IR_FLOATS, "(fsub a (floor|llvm.trunc a))"},
    {FEATURE_F32, IR_FLOATS, "(fdiv Unit Real)"},
    {FEATURE_F32, IR_FLOATS, "(copysign Real Real)"},
    {FEATURE_F32, IR_FLOATS, "(extend i32 Part)"},
    {FEATURE_F32, IR_FLOATS, "(fmul (extend i32 Narrow) Real)"},
    {FEATURE_F32, IR_FLOATS, "(in i32 (extend root (fmul|floor|rint a Unit)))"},
    {FEATURE_F32, IR_FLOATS, "(extend i32 (extend root a))"},
    {FEATURE_F32, IR_FLOATS, "(bits int (" LOGIC " (bits root Real) SignMask))"},
    {FEATURE_F32, IR_FLOATS & ~IR_SCALAR, "(" FLOAT_SUM "|fmul (lanes Real a) (lanes a b))"},
    {FEATURE_F32, SMALL_FLOATS, "(extend f32 (fma Mixed Mixed Mixed))"},
    {FEATURE_F32, SMALL_FLOATS, "(extend f32 (" FLOAT_SUM "|fmul|fmul|fdiv Mixed Mixed))"},
    {FEATURE_F32, SMALL_FLOATS, "(in f32 (" FLOAT_SUM " (fmul Mixed Mixed) Mixed))"},
    {FEATURE_F32, SMALL_FLOATS, "(in f32 (fma Mixed Mixed a))"},
    {FEATURE_F32, SMALL_FLOATS, "(in f32 (fcmp Mixed Mixed))"},
    {FEATURE_F32, SMALL_FLOATS | IR_F32, "(in int (in wide Pair))"},
};

/* A name's earlier rules end sooner; the first names no rule that could lead back to it. */
const IdiomRule ir_idiom_rules[] = {
    {"Any", "a"},
    {"Any", "a"},
    {"Any", "k"},
    {"Bit", "0"},
    {"Bit", "1"},
    {"Small", "0"},
    {"Small", "1"},
    {"Small", "-1"},
    {"Small", "width"},
    {"Mask", "(lshr -1 n)"},
    {"Mask", "(sub (shl 1 Count) 1)"},
    {"SignMask", "min"},
    {"SignMask", "max"},
    {"SignMask", "(and a min)"},
    {"HalfMax", "(lshr max (lshr width 1))"},
    {"Count", "n"},
    {"Count", "n"},
    {"Count", "a"},
    {"Count", "(or|add|sub|xor a n)"},

    /* Values with fewer significant bits than their type has. */
    {"Half", "(extend narrow a)"},
    {"Narrow", "(extend some a)"},
    {"Narrow", "(extend some a)"},
    {"Narrow", "(" RIGHT " a n)"},
    {"Narrow", "(and a (lshr -1 n))"},
    {"Narrow", "Part"},
    {"Part", "Byte"},
    {"Part", "Half"},
    {"Part", "(" RIGHT " a (lshr width 1))"},
    {"Byte", "(extend i8 a)"},
    {"Byte", "(extend i8 (unsigned i32 (lshr a byte)))"},
    {"Byte", "(extend i8 (unsigned i32 (lshr a byte)))"},
    {"Byte", "(" RIGHT " (shl a byte) (sub width 8))"},
    {"Saturated", "(smin (smax (ashr a n) 0) 255)"},
    {"Saturated", "(and (smax (smin (ashr a n) 127) -128) 255)"},
    {"Bits", "a"},
    {"Bits", "a"},
    {"Bits", "(bits real a)"},
    {"Bits", "(bits real (" FLOAT_SUM "|fmul a Any))"},
    {"Pair", "(" JOIN " (unsigned narrow Bits) (shl (unsigned narrow Bits) (lshr width 1)))"},
    {"Pair", "(" JOIN " (unsigned narrow Any) (shl Part (lshr width 1)))"},
    {"Products", "a"},
    {"Products", "(mul Byte Byte)"},
    {"Products", "(add (mul Byte Byte) Products)"},
    {"Products", "(" SUM "|" LOGIC " Products Any)"},

    /* Whole bytes on the move. */
    {"Moved", "a"},
    {"Moved", "(shl|lshr|ashr a byte)"},
    {"Moved", "(shl|lshr|ashr Part byte)"},
    {"Moved", "(fshl|fshr a b byte)"},
    {"Moved", "(bswap a)"},
    {"Moved", "(extend narrow (shl|lshr|ashr Moved byte))"},
    {"Moved", "Part"},
    {"Low", "(and Moved 0xff)"},
    {"Placed", "(and Moved (shl 0xff byte))"},
    {"Placed", "(shl Low byte)"},
    {"Placed", "(shl|lshr Moved byte)"},

    {"Logic", "a"},
    {"Logic", "(xor a -1)"},
    {"Logic", "(" LOGIC " a Any)"},
    {"Logic", "(" LOGIC " Logic Logic)"},
    {"Test", "(icmp a Any)"},
    {"Test", "(icmp a Any)"},
    {"Test", "(slt|sgt a Small)"},
    {"Test", "(eq|ne (and a (shl 1 Count)) 0)"},
    {"Test", "(icmp Narrow Narrow)"},
    {"Test", "(ult|ugt (add a k) l)"},
    {"Test", "(icmp (" SUM "|" LOGIC " a b) a)"},
    {"Flag", "(extend same Test)"},
    {"Flag", "(unsigned same (flag (" CARRYING " a b)))"},

    {"Unit", "0.0"},
    {"Unit", "-0.0"},
    {"Unit", "1.0"},
    {"Unit", "-1.0"},
    {"Unit", "2.0"},
    {"Unit", "0.5"},
    {"Real", "a"},
    {"Real", "a"},
    {"Real", "a"},
    {"Real", "k"},
    {"Real", "(fneg|fabs a)"},
    {"Real", "(fneg|fabs Real)"},
    {"Mixed", "(extend root Real)"},
    {"Mixed", "(extend root a)"},
    {"Mixed", "Real"},
};

const uint32_t ir_idiom_count = COUNT_OF(ir_idioms);
const uint32_t ir_idiom_rule_count = COUNT_OF(ir_idiom_rules);
