/* pattern.h: a few instructions and how they feed each other, to be found in other programs.
 * Copies are seen through, and the first two sources of an instruction may be swapped.
 * A pattern is a plain value, apart from its names. */
#ifndef LANESMITH_PROGRAM_PATTERN_H
#define LANESMITH_PROGRAM_PATTERN_H
#include "core/program/graph.h"

enum { PATTERN_MAX_NODES = 5, PATTERN_MAX_LINKS = 4, PATTERN_MAX_VALUES = 8 };

typedef enum LinkKind {
    LINK_NODE,     /* the result of node `target` */
    LINK_VALUE,    /* anything; links with the same `target` read one variable */
    LINK_CONSTANT, /* the constant `bits`, or a vector that starts with it */
    LINK_ANY_CONSTANT,
    LINK_KIND_COUNT
} LinkKind;

typedef struct PatternLink {
    LinkKind kind;
    uint32_t source; /* counted after the results; the guard comes last */
    uint32_t target;
    uint64_t bits;
} PatternLink;

typedef struct PatternNode {
    const char *operation; /* an instruction matches if its name has all these words; a first word
                              that ends in ".*" is a prefix */
    PatternLink links[PATTERN_MAX_LINKS];
    uint32_t link_count;
} PatternNode;

/* Node 0 is the root, which the others lead to. A root without links stands for an instruction
 * that is wrong whatever it is given. With no nodes, it stands for a loop that has two entries. */
typedef struct Pattern {
    PatternNode nodes[PATTERN_MAX_NODES];
    uint32_t node_count;
} Pattern;

typedef struct Match {
    uint32_t function;
    uint32_t nodes[PATTERN_MAX_NODES]; /* in that function's graph */
    bool is_swapped[PATTERN_MAX_NODES];
} Match;
typedef LIST(Match) MatchList;

/* A module, made ready for any number of searches. */
typedef struct MatchIndex {
    Arena *arena;
    Module *module;
    Graph *graphs;
    const char ***operations; /* by function, then by node */
} MatchIndex;

MatchIndex match_index_create(Arena *arena, Module *module);
/* Whether an instruction whose operation is `name` fits a node that has `wanted`. */
bool operation_matches(const char *name, const char *wanted);
bool operation_has_word(const char *words, const char *word, size_t length);
/* At most one for each root. */
MatchList pattern_find(const Pattern *pattern, const MatchIndex *match_index);
/* The instruction's source that a link stands for in a match. */
uint32_t match_source(const Match *match, uint32_t node, const PatternLink *link);
/* The same pattern with any constants in place of its own. */
Pattern pattern_with_any_constants(const Pattern *pattern);
/* The narrowest pattern that matches whatever either does; false if they differ in shape. */
bool pattern_merge(Arena *arena, const Pattern *a, const Pattern *b, Pattern *both);
bool pattern_equal(const Pattern *a, const Pattern *b);

/* Where a source comes from, behind any copies. */
typedef struct Origin {
    IndexList nodes;
    uint32_t variable; /* NO_INDEX if it is none, or a list of them */
    bool is_constant;
    uint64_t bits;
} Origin;

/* NULL if the instruction has no such source. */
Operand *instr_source(Instr *instr, uint32_t source);
Origin graph_origin(const Graph *graph, uint32_t node, uint32_t source);

#endif
