/* Tries checks from the most telling to the least, and takes the first that errs on no build. */
#include "campaign/report/lit_check.h"

enum { MOST_LINES = 8, MOST_DEPTH = 3 };

typedef unsigned Roles;
#define ROLE(role) (1U << (role))

typedef struct Chooser {
    Arena *arena;
    const LitBuilds *builds;
    Roles telling;
    LitCheck best;
    uint32_t errors; /* of the best */
} Chooser;

/* To pass with a cure matters more than to withstand every rearrangement. */
static uint32_t count_errors(const LitBuilds *builds, const FileCheck *check) {
    uint32_t errors = 0;
    LIST_EACH(code, &builds->rearranged) {
        errors += !filecheck_fails(check, code);
    }
    LIST_EACH(right, &builds->right) {
        errors += filecheck_fails(check, &right->code) ? 1 + builds->rearranged.count : 0;
    }
    return errors;
}

static void consider(Chooser *chooser, FileCheck check, const char *description) {
    if (!chooser->errors || !check.lines.count || !filecheck_fails(&check, &chooser->builds->wrong))
        return;
    uint32_t errors = count_errors(chooser->builds, &check);
    if (errors < chooser->errors) {
        chooser->best = (LitCheck){check, description};
        chooser->errors = errors;
    }
}

/* Linked lines say more, but FileCheck may link the wrong ones of several that are alike. */
static void consider_lines(Chooser *chooser, IndexList lines, const char *description) {
    const CodeLines *wrong = &chooser->builds->wrong;
    consider(chooser, (FileCheck){wrong, lines, .is_linked = true}, description);
    consider(chooser, (FileCheck){wrong, lines}, description);
}

static void mark_feeders(const CodeLines *code, uint32_t line, Roles roles, uint32_t depth,
                         bool *marks) {
    marks[line] = true;
    LIST_EACH(piece, &code->items[line].pieces) {
        if (depth && piece->producer != NO_INDEX && roles & ROLE(code->items[piece->producer].role))
            mark_feeders(code, piece->producer, roles, depth - 1, marks);
    }
}

static IndexList with_feeders(const Chooser *chooser, IndexList roots, Roles roles,
                              uint32_t depth) {
    const CodeLines *code = &chooser->builds->wrong;
    bool *marks = ARENA_ARRAY(chooser->arena, bool, code->count);
    IndexList lines = {0};
    LIST_EACH(root, &roots) {
        mark_feeders(code, *root, roles, depth, marks);
    }
    for (uint32_t i = 0; i < code->count; i++)
        if (marks[i])
            LIST_PUSH(chooser->arena, &lines, i);
    return lines;
}

/* A constant in a register is part of the instruction that reads it. */
static void consider_roots(Chooser *chooser, IndexList roots, const char *description) {
    consider_lines(chooser, with_feeders(chooser, roots, ROLE(CODE_CONSTANT), 1), description);
    consider_lines(chooser, roots, description);
    const char *fed = arena_printf(chooser->arena, "%s, with what feeds it", description);
    for (uint32_t depth = 1; depth <= MOST_DEPTH; depth++) {
        IndexList lines = with_feeders(chooser, roots, chooser->telling, depth);
        if (lines.count <= MOST_LINES)
            consider_lines(chooser, lines, fed);
    }
    consider_lines(chooser, with_feeders(chooser, roots, ~ROLE(CODE_ROUTINE), 1), fed);
}

static bool outlasts_rearranging(const LitBuilds *builds, const CodeLine *line) {
    LIST_EACH(code, &builds->rearranged) {
        if (!code_lines_have_shape(code, line->shape))
            return false;
    }
    return true;
}

/* The wrong build's lines in those roles that `other` lacks. */
static IndexList lines_not_in(const Chooser *chooser, const CodeLines *other, Roles roles) {
    const CodeLines *wrong = &chooser->builds->wrong;
    IndexList lines = {0};
    for (uint32_t i = 0; i < wrong->count; i++)
        if (roles & ROLE(wrong->items[i].role) &&
            !code_lines_have_shape(other, wrong->items[i].shape) &&
            outlasts_rearranging(chooser->builds, &wrong->items[i]))
            LIST_PUSH(chooser->arena, &lines, i);
    return lines;
}

/* The right build that has most of the wrong one's instructions, or NULL. */
static const RightBuild *nearest_right(const Chooser *chooser) {
    const RightBuild *nearest = NULL;
    uint32_t least = UINT32_MAX;
    LIST_EACH(right, &chooser->builds->right) {
        uint32_t distance = lines_not_in(chooser, &right->code, ~ROLE(CODE_ROUTINE)).count;
        nearest = distance < least ? right : nearest;
        least = MIN_OF(least, distance);
    }
    return nearest;
}

static void consider_difference(Chooser *chooser, const RightBuild *right, Roles roles) {
    IndexList lines = lines_not_in(chooser, &right->code, roles);
    if (lines.count <= MOST_LINES)
        consider_roots(chooser, lines,
                       arena_printf(chooser->arena, "code that is not there %s", right->name));
}

static void consider_slice(Chooser *chooser) {
    const LitBuilds *builds = chooser->builds;
    IndexList lines = {0};
    LIST_EACH(index, &builds->slice) {
        const CodeLine *line = &builds->wrong.items[*index];
        if (chooser->telling & ROLE(line->role) && outlasts_rearranging(builds, line))
            LIST_PUSH(chooser->arena, &lines, *index);
    }
    consider_lines(chooser, lines, "the instructions that compute the wrong value");
}

/* Where the bug drops an instruction, the wrong code may all be in the right. */
static void consider_missing(Chooser *chooser, const RightBuild *right) {
    const char *description =
        arena_printf(chooser->arena, "an instruction that is only there %s", right->name);
    for (uint32_t i = 0; i < right->code.count; i++) {
        IndexList line = {0};
        LIST_PUSH(chooser->arena, &line, i);
        if (right->code.items[i].role != CODE_ROUTINE)
            consider(chooser, (FileCheck){&right->code, line, .is_wanted = true}, description);
    }
}

LitCheck lit_check_choose(Arena *arena, const LitBuilds *builds, Verdict verdict) {
    static const char all[] = "the wrong code as a whole, since no one instruction could be blamed";
    Roles telling = verdict == VERDICT_ATOMICITY ? ROLE(CODE_MEMORY)
                                                 : ROLE(CODE_COMPUTES) | ROLE(CODE_CONSTANT);
    Chooser chooser = {arena, builds, telling, .errors = UINT32_MAX};
    consider_roots(&chooser, builds->culprits,
                   builds->is_traced ? "the first instruction whose value is wrong"
                                     : "what the faulty rewrite brings in");
    const RightBuild *nearest = nearest_right(&chooser);
    if (nearest) {
        consider_difference(&chooser, nearest, telling);
        consider_difference(&chooser, nearest, ~ROLE(CODE_ROUTINE));
    }
    consider_slice(&chooser);
    consider_lines(&chooser, lines_not_in(&chooser, &(CodeLines){0}, telling), all);
    consider_lines(&chooser, lines_not_in(&chooser, &(CodeLines){0}, ~ROLE(CODE_ROUTINE)), all);
    if (nearest)
        consider_missing(&chooser, nearest);
    consider_lines(&chooser, lines_not_in(&chooser, &(CodeLines){0}, ~0U), all);
    return chooser.best;
}
