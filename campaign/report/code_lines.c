/* Reads LLVM's output as lines of pieces; filecheck.h declares it. */
#include <assert.h>
#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "campaign/report/filecheck.h"
#include "core/program/program.h"
#include "runners/machine/listing/assembly.h"

enum { MOST_WILDCARDS = 8 };

typedef struct Wildcard {
    const char *regex;
    bool is_register;
    bool is_suffix; /* it may start within a word */
} Wildcard;

struct CodeSyntax {
    Wildcard wildcards[MOST_WILDCARDS]; /* the first that matches counts */
    bool writes_last;                   /* of its registers, and not the first */
    /* Opcodes, as for assembly_matches. Of the moves, those of a constant are not routine. */
    const char *moves, *routine, *loads, *stores, *data;
};

static const CodeSyntax ir_syntax = {
    {{"%[^ ,)]+", true}, {"[!#][0-9]+"}},
    .moves = "",
    .routine = "unreachable",
    .loads = "load getelementptr alloca atomicrmw cmpxchg",
    .stores = "store br switch ret",
    .data = "",
};

static const CodeSyntax ptx_syntax = {
    {{"%[a-z]+[0-9]+", true}, {"[$]L__BB[0-9_]+"}},
    .moves = "",
    .routine = "ret ld.param* cvta.*",
    .loads = "ld.* atom.*",
    .stores = "st.* red.* fence* membar* bra* @*",
    .data = "",
};

/* Where the allocator puts a mask decides between the two encodings. */
#define AMD_SYNTAX(scalar, scalars)                                                                \
    {                                                                                              \
        {{"v[0-9]+", true}, {"v\\[[0-9:]+\\]", true},         {"a[0-9]+", true}, {scalar, true},   \
         {scalars, true},   {"_e(32|64)", .is_suffix = true}, {"[.]LBB[0-9_]+"}},                  \
            .moves = "v_mov_b32* v_mov_b64* s_mov_b* s_movk_* v_accvgpr_*",                        \
            .routine =                                                                             \
                "s_wait* s_nop s_endpgm s_delay_alu s_clause s_code_end s_load_* s_sendmsg",       \
            .loads = "*_load_* *_atomic_* ds_read*",                                               \
            .stores = "*_store_* ds_write* s_cbranch* s_branch s_cmp*", .data = "",                \
    }

static const CodeSyntax wave64_syntax = AMD_SYNTAX("s[0-9]+", "vcc|s\\[[0-9:]+\\]");
static const CodeSyntax wave32_syntax = AMD_SYNTAX("s[0-9]+|vcc_lo", "s\\[[0-9:]+\\]");

static const CodeSyntax x86_syntax = {
    {{"-?[0-9]*[(]%r[sb]p[)]"},
     {"[.]L[A-Z]+[0-9_]+"},
     {"%xmm[0-9]+", true},
     {"%ymm[0-9]+", true},
     {"%zmm[0-9]+", true},
     {"%[a-z0-9]+", true}},
    .writes_last = true,
    .moves = "movb movw movl movq movabsq movaps movdqa vmovaps vmovdqa",
    .routine = "ret* push* popq vzeroupper nop*",
    .loads = "",
    .stores = "cmp* test* j* call*",
    .data = ".byte .short .long .quad .zero",
};

const CodeSyntax *code_syntax_of_ir(void) {
    return &ir_syntax;
}

const CodeSyntax *code_syntax_of_assembly(const Arch *arch) {
    if (arch->family == ARCH_AMD)
        return arch->warp_size == 32 ? &wave32_syntax : &wave64_syntax;
    return arch->family == ARCH_X86 ? &x86_syntax : &ptx_syntax;
}

typedef struct Reader {
    Arena *arena;
    const CodeSyntax *syntax;
    regex_t wildcards[MOST_WILDCARDS];
    uint32_t wildcard_count;
    CodeLines lines;
} Reader;

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The length of the wildcard that starts at `at`, or 0. */
static size_t match_wildcard(const Reader *reader, const char *line, const char *at,
                             const Wildcard **wildcard) {
    for (uint32_t i = 0; i < reader->wildcard_count; i++) {
        regmatch_t match;
        *wildcard = &reader->syntax->wildcards[i];
        if (((*wildcard)->is_suffix || at == line || !is_word(at[-1])) &&
            regexec(&reader->wildcards[i], at, 1, &match, 0) == 0 && !is_word(at[match.rm_eo]))
            return (size_t)match.rm_eo;
    }
    return 0;
}

static void split_into_pieces(const Reader *reader, CodeLine *line) {
    Arena *arena = reader->arena;
    Text shape = {0};
    for (const char *at = line->text, *literal = at; *literal;) {
        const Wildcard *wildcard;
        size_t length = *at ? match_wildcard(reader, line->text, at, &wildcard) : 0;
        if (*at && !length) {
            text_append_char(&shape, *at++);
            continue;
        }
        if (at > literal)
            LIST_PUSH(arena, &line->pieces,
                      (CodePiece){arena_substring(arena, literal, (size_t)(at - literal)),
                                  .producer = NO_INDEX});
        if (length) {
            LIST_PUSH(arena, &line->pieces,
                      (CodePiece){arena_substring(arena, at, length), wildcard->regex,
                                  wildcard->is_register, NO_INDEX});
            text_append(&shape, wildcard->regex);
        }
        literal = at += length;
    }
    line->shape = text_finish(&shape, arena).data;
}

static const char *opcode_of(Arena *arena, const char *text) {
    const char *assigned = *text == '%' ? strstr(text, " = ") : NULL;
    text = assigned ? assigned + strlen(" = ") : text;
    return arena_substring(arena, text, strcspn(text, " ;"));
}

static uint32_t find_result(const CodeSyntax *syntax, const CodeLine *line, const char *opcode) {
    if (assembly_matches(opcode, syntax->stores))
        return NO_INDEX;
    for (uint32_t i = syntax->writes_last ? line->pieces.count - 1 : 0; i < line->pieces.count; i++)
        if (line->pieces.items[i].is_register)
            return i;
    return NO_INDEX;
}

/* The nearest earlier line whose result is spelt so. */
static uint32_t find_producer(const CodeLines *lines, const char *name) {
    for (uint32_t i = lines->count; i-- > 0;) {
        const CodeLine *line = &lines->items[i];
        if (line->result != NO_INDEX && string_equal(line->pieces.items[line->result].text, name))
            return i;
    }
    return NO_INDEX;
}

static CodeRole role_of(const CodeSyntax *syntax, const CodeLine *line, const char *opcode,
                        uint32_t sources) {
    if (assembly_matches(opcode, syntax->routine))
        return CODE_ROUTINE;
    if (assembly_matches(opcode, syntax->data))
        return CODE_CONSTANT;
    bool is_move = assembly_matches(opcode, syntax->moves) && !strstr(opcode, "dpp") &&
                   !strstr(opcode, "sdwa");
    if (is_move && strchr(line->text, '('))
        return CODE_MEMORY;
    if (is_move)
        return sources ? CODE_ROUTINE : CODE_CONSTANT;
    bool is_memory =
        assembly_matches(opcode, syntax->loads) || assembly_matches(opcode, syntax->stores);
    return is_memory ? CODE_MEMORY : CODE_COMPUTES;
}

static void add_line(Reader *reader, const char *text, const char *opcode) {
    CodeLine line = {text};
    uint32_t sources = 0;
    split_into_pieces(reader, &line);
    line.result = find_result(reader->syntax, &line, opcode);
    for (uint32_t i = 0; i < line.pieces.count; i++) {
        CodePiece *piece = &line.pieces.items[i];
        if (!piece->is_register || i == line.result)
            continue;
        piece->producer = find_producer(&reader->lines, piece->text);
        sources++;
    }
    line.role = role_of(reader->syntax, &line, opcode, sources);
    LIST_PUSH(reader->arena, &reader->lines, line);
}

static const char *with_single_spaces(Arena *arena, char *line) {
    Text text = {0};
    for (char *word; (word = strsep(&line, " \t\r"));)
        if (*word)
            text_printf(&text, "%s%s", text.size ? " " : "", word);
    return text_finish(&text, arena).data;
}

CodeLines code_lines_read(Arena *arena, const CodeSyntax *syntax, const char *output) {
    Reader reader = {arena, syntax};
    for (; reader.wildcard_count < MOST_WILDCARDS && syntax->wildcards[reader.wildcard_count].regex;
         reader.wildcard_count++) {
        const char *regex = syntax->wildcards[reader.wildcard_count].regex;
        UNUSED int problem = regcomp(&reader.wildcards[reader.wildcard_count],
                                     arena_printf(arena, "^(%s)", regex), REG_EXTENDED);
        assert(!problem);
    }
    for (char *rest = arena_string(arena, output); rest;) {
        char *line = strsep(&rest, "\n");
        bool is_indented = *line == ' ' || *line == '\t';
        const char *text = with_single_spaces(arena, line), *opcode = opcode_of(arena, text);
        if (string_equal(opcode, ".amdgpu_metadata"))
            break;
        if (is_indented && *text &&
            (!strchr(".;#/{}", *text) || assembly_matches(opcode, syntax->data)))
            add_line(&reader, text, opcode);
    }
    while (reader.wildcard_count)
        regfree(&reader.wildcards[--reader.wildcard_count]);
    return reader.lines;
}

bool code_lines_have_shape(const CodeLines *lines, const char *shape) {
    LIST_EACH(line, lines) {
        if (string_equal(line->shape, shape))
            return true;
    }
    return false;
}
