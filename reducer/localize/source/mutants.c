#include "reducer/localize/source/mutants.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHOICES = 5, MOST_PER_LINE = 32, LONGEST_STATEMENT = 6, NAME_REACH = 200 };

/* A lexeme, and which of a rule's choices for it is wanted. */
typedef struct Site {
    Arena *arena;
    const Lexemes *lexemes;
    const Lexeme *list;
    uint32_t at, choice;
} Site;

/* Lexemes `first` to `last`, both included. */
typedef struct Span {
    uint32_t first, last;
} Span;

static bool is(const Site *site, uint32_t index, const char *words) {
    return lexeme_is(site->lexemes, index, words);
}

static const char *spell(const Site *site, Span span) {
    uint32_t start = site->list[span.first].start;
    return arena_substring(site->arena, site->lexemes->text.data + start,
                           site->list[span.last].end - start);
}

static Mutant replace(const Site *site, Span span, const char *text, bool usually_builds) {
    return (Mutant){site->list[span.first].start, site->list[span.last].end, text, usually_builds};
}

/* The lexeme itself, or the end of the bracket that it opens. */
static uint32_t skip(const Site *site, uint32_t index) {
    return site->list[index].closer ? site->list[index].closer : index;
}

static bool starts_line(const Site *site, uint32_t index) {
    return site->list[index - 1].line != site->list[index].line;
}

static bool uses_words_for_logic(const Site *site) {
    return !lexemes_include(site->lexemes, "&&") && !lexemes_include(site->lexemes, "!");
}

/* Conditions */

static bool find_condition(const Site *site, Span *condition) {
    uint32_t first = site->at + 1, close = site->list[first].closer;
    if (!is(site, site->at, "if elif elseif while") || is(site, site->at - 1, "# ."))
        return false;
    *condition = (Span){first + 1, close - 1};
    if (is(site, first, "(") && close > first + 1 &&
        !is(site, close + 1, "and or && || == != ~= < > <= >= + - / % & |"))
        return true;
    for (uint32_t i = first; site->list[i].kind != LEXEME_EDGE &&
                             site->list[i].line < site->list[first].line + LONGEST_STATEMENT;
         i = skip(site, i) + 1) {
        *condition = (Span){first, i - 1};
        if (is(site, i, "then do {") || (is(site, i, ":") && starts_line(site, i + 1)))
            return i > first;
    }
    return false;
}

static Mutant change_condition(const Site *site) {
    enum { NEVER, ALWAYS, NEGATED, WITHOUT_FIRST, WITHOUT_LAST };
    Span whole, kept = {0};
    if (!find_condition(site, &whole))
        return (Mutant){0};
    if (site->choice == NEVER)
        return replace(site, whole, "0 == 1", true);
    if (site->choice == ALWAYS)
        return is(site, site->at, "while") ? (Mutant){0} : replace(site, whole, "0 == 0", true);
    if (site->choice == NEGATED) {
        const char *not =
            uses_words_for_logic(site) && !is(site, whole.first - 1, "(") ? "not " : "!";
        return replace(site, whole, arena_printf(site->arena, "%s(%s)", not, spell(site, whole)),
                       true);
    }
    for (uint32_t i = skip(site, whole.first) + 1; i < whole.last; i = skip(site, i) + 1) {
        if (is(site, i, "&& || and or") && site->choice == WITHOUT_LAST)
            kept = (Span){whole.first, i - 1};
        else if (is(site, i, "&& || and or") && !kept.first)
            kept = (Span){i + 1, whole.last};
    }
    return kept.first ? replace(site, whole, spell(site, kept), true) : (Mutant){0};
}

/* Statements */

/* From the start of a line to the end of the line where its brackets have closed. */
static bool find_statement(const Site *site, Span *statement, bool *assigns) {
    uint32_t last = site->at;
    for (;; last++) {
        *assigns |= is(site, last, "=");
        if (is(site, last, ") ] }") || (is(site, last, "( [ {") && !site->list[last].closer))
            return false;
        last = skip(site, last);
        if (starts_line(site, last + 1))
            break;
    }
    *statement = (Span){site->at, last};
    return site->list[last].line < site->list[site->at].line + LONGEST_STATEMENT;
}

static bool is_whole_statement(const Site *site, Span statement) {
    uint32_t first = statement.first, last = statement.last;
    bool has_body = is(site, last + 1, "{") || is(site, last, "then do else") ||
                    (is(site, first, "if for while switch") && is(site, last, ")"));
    bool is_part = is(site, first, "# else elseif elif end until case default function") ||
                   is(site, first + 1, "function") ||
                   is(site, first - 1, "= + - && || ? , and or ..") ||
                   is(site, site->list[first].opener, "( [");
    return !has_body && !is_part &&
           (site->list[last].kind != LEXEME_SIGN || is(site, last, "; ) ] } ++ --"));
}

static Mutant delete_statement(const Site *site) {
    Span statement;
    bool assigns = false;
    uint32_t first = site->at;
    if (!starts_line(site, first) || !find_statement(site, &statement, &assigns))
        return (Mutant){0};
    bool is_row = is(site, statement.last, ",") && is(site, site->list[first].opener, "{ [");
    if (!is_row && !is_whole_statement(site, statement))
        return (Mutant){0};
    bool is_terminated = is(site, statement.last, ";");
    bool declares = site->list[first].kind == LEXEME_NAME && (assigns || is_terminated) &&
                    (site->list[first + 1].kind == LEXEME_NAME || is(site, first + 1, "* & :: <"));
    /* What a declaration names is nearly always used, so it comes last. */
    if (site->choice != (declares && !is(site, first, "return goto") ? MOST_CHOICES - 1 : 0))
        return (Mutant){0};
    bool is_directive = site->list[first].kind == LEXEME_SIGN &&
                        (is(site, first, ".") || is(site, first + 1, ". #"));
    bool is_body = is_terminated && is(site, first - 1, ") else :");
    return replace(site, statement, is_body ? ";" : "", !is_row && !declares && !is_directive);
}

/* Operators */

typedef enum Position {
    ANYWHERE,
    BETWEEN_OPERANDS,
    BETWEEN_SPACES, /* otherwise it is more likely a bracket, a pointer or a margin */
} Position;

typedef struct Substitution {
    const char *lexeme;
    Position position;
    bool usually_builds;
    const char *choices[MOST_CHOICES];
} Substitution;

static const Substitution substitutions[] = {
    {"+", BETWEEN_OPERANDS, true, {"-", "*"}},
    {"-", ANYWHERE, false, {"+"}},
    {"*", BETWEEN_OPERANDS, false, {"+", "/"}},
    {"/", BETWEEN_OPERANDS, true, {"*", "%"}},
    {"%", BETWEEN_SPACES, true, {"/", "*"}},
    {"&", BETWEEN_SPACES, true, {"|", "^"}},
    {"|", BETWEEN_SPACES, true, {"&", "^"}},
    {"^", BETWEEN_OPERANDS, false, {"|", "&"}},
    {"<<", BETWEEN_OPERANDS, false, {">>"}},
    {">>", BETWEEN_SPACES, false, {"<<"}},
    {"<", BETWEEN_SPACES, true, {"<=", ">", ">="}},
    {">", BETWEEN_SPACES, true, {">=", "<", "<="}},
    {"<=", ANYWHERE, true, {"<", ">", "==", ">="}},
    {">=", ANYWHERE, true, {">", "<", "==", "<="}},
    {"==", ANYWHERE, true, {"!=", "<=", ">="}},
    {"!= ~=", ANYWHERE, true, {"==", "<", ">"}},
    {"&&", BETWEEN_OPERANDS, true, {"||"}},
    {"||", BETWEEN_OPERANDS, true, {"&&"}},
    {"and", ANYWHERE, true, {"or"}},
    {"or", ANYWHERE, true, {"and"}},
    {"! not ~", ANYWHERE, false, {""}},
    {"++", ANYWHERE, true, {"--"}},
    {"--", ANYWHERE, true, {"++"}},
    {"+=", ANYWHERE, true, {"-=", "="}},
    {"-= *=", ANYWHERE, true, {"+=", "="}},
    {"&= ^=", ANYWHERE, true, {"|=", "="}},
    {"|=", ANYWHERE, true, {"&=", "="}},
    {"<<=", ANYWHERE, true, {">>="}},
    {">>=", ANYWHERE, true, {"<<="}},
    {"true", ANYWHERE, true, {"false"}},
    {"false", ANYWHERE, true, {"true"}},
    {"True", ANYWHERE, true, {"False"}},
    {"False", ANYWHERE, true, {"True"}},
    {"min", ANYWHERE, false, {"max"}},
    {"max", ANYWHERE, false, {"min"}},
    {"add", ANYWHERE, false, {"sub"}},
    {"sub", ANYWHERE, false, {"add"}},
    {"break", ANYWHERE, false, {"continue"}},
    {"continue", ANYWHERE, false, {"break"}},
};

static bool is_in_position(const Site *site, Position position) {
    const Lexeme *lexeme = &site->list[site->at];
    bool space_before = lexeme[-1].end < lexeme->start, space_after = lexeme->end < lexeme[1].start;
    bool follows_operand = lexeme[-1].kind != LEXEME_SIGN || is(site, site->at - 1, ") ]");
    if (position == BETWEEN_SPACES)
        return follows_operand && space_before && space_after && !starts_line(site, site->at);
    return position == ANYWHERE || (follows_operand && space_before == space_after);
}

static Mutant change_operator(const Site *site) {
    for (size_t i = 0; i < COUNT_OF(substitutions); i++) {
        const Substitution *row = &substitutions[i];
        const char *text = row->choices[site->choice];
        if (!text || !is(site, site->at, row->lexeme) || !is_in_position(site, row->position))
            continue;
        if (string_equal(text, "!=") && lexemes_include(site->lexemes, "~="))
            text = "~=";
        return replace(site, (Span){site->at, site->at}, text, row->usually_builds);
    }
    return (Mutant){0};
}

/* Constants */

static Mutant change_constant(const Site *site) {
    if (site->list[site->at].kind != LEXEME_NUMBER)
        return (Mutant){0};
    Span span = {site->at, site->at};
    const char *text = spell(site, span);
    bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    char *suffix;
    uint64_t value = strtoull(text, &suffix, is_hex ? 16 : 10);
    const uint64_t choices[MOST_CHOICES] = {value + 1, value - (value > 0), 0, value * 2,
                                            value / 2};
    uint64_t chosen = choices[site->choice];
    text = is_hex ? arena_printf(site->arena, "0x%" PRIx64 "%s", chosen, suffix)
                  : arena_printf(site->arena, "%" PRIu64 "%s", chosen, suffix);
    return chosen == value ? (Mutant){0}
                           : replace(site, span, text, is(site, site->at - 1, "= ( return"));
}

/* Arguments */

/* Outside brackets, the list is taken for an instruction's operands, after its name. */
static bool find_list(const Site *site, Span *list) {
    const Lexeme *comma = &site->list[site->at];
    if (is(site, comma->opener, "( [") || site->list[comma->opener].line == comma->line) {
        *list = (Span){comma->opener + 1, site->list[comma->opener].closer - 1};
        return site->list[comma->opener].closer != 0;
    }
    const uint32_t *starts = &site->lexemes->line_starts[comma->line];
    *list = (Span){starts[0], starts[1] - 1};
    while (list->first < site->at && site->list[list->first].kind != LEXEME_NAME)
        list->first++;
    list->first++;
    return !is(site, list->last, "; ,");
}

static Mutant swap_arguments(const Site *site) {
    Span list;
    if (site->choice || !is(site, site->at, ",") || !find_list(site, &list))
        return (Mutant){0};
    Span left = {list.first, site->at - 1}, right = {site->at + 1, site->at};
    for (uint32_t i = list.first; i < site->at; i = skip(site, i) + 1)
        if (is(site, i, ", ="))
            left.first = i + 1;
    while (right.last < list.last && !is(site, right.last + 1, ", ="))
        right.last = skip(site, right.last + 1);
    if (left.first > left.last || right.first > right.last)
        return (Mutant){0};
    return replace(site, (Span){left.first, right.last},
                   arena_printf(site->arena, "%s, %s", spell(site, right), spell(site, left)),
                   false);
}

/* Names */

/* One character changed, added or removed, as in op1 and op2, or je and jne. */
static bool are_alike(const Site *site, const Lexeme *a, const Lexeme *b) {
    const char *text = site->lexemes->text.data;
    uint32_t a_size = a->end - a->start, b_size = b->end - b->start, same = 0;
    uint32_t shorter = MIN_OF(a_size, b_size);
    while (same < shorter && text[a->start + same] == text[b->start + same])
        same++;
    for (uint32_t i = 1; same < shorter && text[a->end - i] == text[b->end - i]; i++)
        same++;
    return same + 1 == MAX_OF(a_size, b_size);
}

/* Whether two names have the same sign on that side, or no sign on their line. */
static bool are_flanked_alike(const Site *site, const Lexeme *a, const Lexeme *b, int side) {
    const char *text = site->lexemes->text.data;
    bool a_has_sign = a[side].kind == LEXEME_SIGN && a[side].line == a->line;
    bool b_has_sign = b[side].kind == LEXEME_SIGN && b[side].line == b->line;
    return a_has_sign == b_has_sign && (!a_has_sign || text[a[side].start] == text[b[side].start]);
}

/* Types, keywords and what is being declared stand next to other names. */
static bool looks_like_value(const Site *site) {
    uint32_t at = site->at;
    return (site->list[at + 1].kind == LEXEME_SIGN || starts_line(site, at + 1)) &&
           (site->list[at - 1].kind != LEXEME_NAME || starts_line(site, at) ||
            is(site, at - 1, "return") || is(site, at + 1, ","));
}

/* The nearest names that stand in the same kind of place: first two that look alike, then any. */
static Mutant change_name(const Site *site) {
    enum { LOOKALIKES = 2 };
    const Lexeme *name = &site->list[site->at];
    if (name->kind != LEXEME_NAME || is(site, site->at, "if then else end return local const"))
        return (Mutant){0};
    bool wants_lookalike = site->choice < LOOKALIKES;
    if (!wants_lookalike && !looks_like_value(site))
        return (Mutant){0};
    uint32_t to_pass = wants_lookalike ? site->choice : site->choice - LOOKALIKES;
    const char *passed = spell(site, (Span){site->at, site->at});
    for (uint32_t step = 2; step < 2 * NAME_REACH; step++) {
        uint32_t index = step % 2 ? site->at + step / 2 : site->at - step / 2;
        if (index >= site->lexemes->list.count)
            continue;
        const Lexeme *other = &site->list[index];
        if (other->kind != LEXEME_NAME || !are_flanked_alike(site, name, other, -1) ||
            !are_flanked_alike(site, name, other, 1) ||
            are_alike(site, name, other) != wants_lookalike || is(site, index, passed))
            continue;
        const char *text = spell(site, (Span){index, index});
        if (!to_pass--)
            return replace(site, (Span){site->at, site->at}, text, false);
        passed = arena_printf(site->arena, "%s %s", passed, text);
    }
    return (Mutant){0};
}

/* A rule that does not apply gives a mutant without text. The bluntest come first, and from
 * swap_arguments on they often fail to build. */
static Mutant (*const rules[])(const Site *site) = {
    change_condition, delete_statement, change_operator,
    change_constant,  swap_arguments,   change_name,
};

static bool is_new(const Lexemes *lexemes, const MutantList *mutants, const Mutant *mutant) {
    LIST_EACH(other, mutants) {
        if (other->start == mutant->start && other->end == mutant->end &&
            string_equal(other->text, mutant->text))
            return false;
    }
    size_t size = mutant->end - mutant->start;
    return strlen(mutant->text) != size ||
           memcmp(mutant->text, lexemes->text.data + mutant->start, size) != 0;
}

MutantList mutants_of_line(Arena *arena, const Lexemes *lexemes, uint32_t line) {
    MutantList mutants = {0};
    Site site = {arena, lexemes, lexemes->list.items};
    for (site.choice = 0; site.choice < MOST_CHOICES; site.choice++) {
        for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
            for (site.at = lexemes->line_starts[line];
                 site.at < lexemes->line_starts[line + 1] && mutants.count < MOST_PER_LINE;
                 site.at++) {
                Mutant mutant = rules[rule](&site);
                if (mutant.text && is_new(lexemes, &mutants, &mutant))
                    LIST_PUSH(arena, &mutants, mutant);
            }
        }
    }
    return mutants;
}

Mutant safe_mutant_of_line(Arena *arena, const Lexemes *lexemes, uint32_t line) {
    Site site = {arena, lexemes, lexemes->list.items};
    for (size_t rule = 0; rules[rule] != swap_arguments; rule++) {
        for (site.at = lexemes->line_starts[line]; site.at < lexemes->line_starts[line + 1];
             site.at++) {
            Mutant mutant = rules[rule](&site);
            if (mutant.usually_builds)
                return mutant;
        }
    }
    return (Mutant){0};
}

Bytes mutants_apply(Arena *arena, Bytes text, const MutantList *mutants) {
    Text out = {0};
    size_t done = 0;
    LIST_EACH(mutant, mutants) {
        text_append_bytes(&out, text.data + done, mutant->start - done);
        text_append(&out, mutant->text);
        done = mutant->end;
    }
    text_append_bytes(&out, text.data + done, text.size - done);
    return text_finish(&out, arena);
}

/* Runs of space become one, and what a terminal might act on becomes a question mark. */
static void append_printable(Text *out, const char *text, size_t size) {
    enum { LONGEST = 60 };
    size_t start = out->size, i = 0;
    for (; i < size && out->size - start < LONGEST; i++) {
        unsigned char c = (unsigned char)text[i];
        if (!isspace(c))
            text_append_char(out, isprint(c) ? text[i] : '?');
        else if (!out->size || out->data[out->size - 1] != ' ')
            text_append_char(out, ' ');
    }
    text_append(out, i < size ? "..." : "");
}

/* Takes in one neighbouring word on its line, in the direction of `step`. */
static size_t widen(Bytes text, size_t edge, size_t step) {
    enum { MOST_BYTES = 16 };
    size_t ahead = step == 1 ? 0 : step, reached = edge;
    for (size_t at = edge, n = 0; n < MOST_BYTES && at + ahead < text.size; at += step, n++) {
        char c = text.data[at + ahead];
        if (c == '\n' || (isspace((unsigned char)c) && reached != edge))
            break;
        if (!isspace((unsigned char)c))
            reached = at + step;
    }
    return reached;
}

const char *mutant_describe(Arena *arena, Bytes text, const Mutant *mutant) {
    size_t start = widen(text, mutant->start, SIZE_MAX), end = widen(text, mutant->end, 1);
    const char *after =
        arena_printf(arena, "%.*s%s%.*s", (int)(mutant->start - start), text.data + start,
                     mutant->text, (int)(end - mutant->end), text.data + mutant->end);
    Text out = {0};
    append_printable(&out, text.data + start, end - start);
    text_append(&out, "  =>  ");
    after = *after && !string_equal(after, ";") ? after : "(deleted)";
    append_printable(&out, after, strlen(after));
    return text_finish(&out, arena).data;
}
