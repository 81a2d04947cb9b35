#include "core/ir/reader/downgrade.h"

#include <stdlib.h>
#include <string.h>

#include "core/ir/float_literal.h"
#include "core/ir/reader/bitcode.h"
#include "core/ir/reader/debug_info.h"
#include "core/ir/spelling.h"
#include "core/ir/table.h"
#include "core/ir/tokens.h"

enum { NEW_FLOATS_SINCE = 23, BYTE_TYPES_SINCE = 23, BLOCK_COMMENTS_SINCE = 21 };

enum { MOST_ARGUMENTS = 4 };

typedef struct Edit {
    const char *start, *end, *text, *change;
} Edit;

typedef struct Rewriter {
    Arena *arena;
    uint32_t llvm;
    Downgrade result;
    Text out;
    const char *copied;      /* `out` stands for the input up to here */
    const char *word, *end;  /* the token at hand */
    const char *declaration; /* the `declare` on this line, or NULL */
    FloatFormat format;      /* the float type named last, which is a literal's */
    Edit in_arguments;       /* made when the reading gets there, so that no token is passed over */
} Rewriter;

typedef struct Spelling Spelling;
struct Spelling {
    uint32_t since;   /* the first LLVM that reads it */
    const char *word; /* an intrinsic's name may go on with its types */
    void (*rewrite)(Rewriter *rewriter, const Spelling *spelling);
    const char *older;
    const char *change; /* for the user; NULL for the word itself */
};

/* The end of the parentheses that open at `at` and close on its line; `at` if there are none. */
static const char *skip_parentheses(const char *at) {
    int depth = 0;
    for (const char *end = at; *at == '(' && *end && *end != '\n'; end++)
        if (!(depth += (*end == '(') - (*end == ')')))
            return end + 1;
    return at;
}

/* Puts `text` in place of the input from `start` to `end`, and goes on reading after it. */
static void replace(Rewriter *rewriter, const char *start, const char *end, const char *text,
                    const char *change) {
    text_append_bytes(&rewriter->out, rewriter->copied, (size_t)(start - rewriter->copied));
    text_append(&rewriter->out, text);
    rewriter->copied = rewriter->end = end;
    LIST_EACH(known, &rewriter->result.changes) {
        if (string_equal(*known, change))
            return;
    }
    LIST_PUSH(rewriter->arena, &rewriter->result.changes, change);
}

static const char *change_of(const Spelling *spelling) {
    return spelling->change ? spelling->change : spelling->word + (*spelling->word == '@');
}

static void replace_up_to(Rewriter *rewriter, const Spelling *spelling, const char *end,
                          const char *text) {
    replace(rewriter, rewriter->word, end, text, change_of(spelling));
}

/* An attribute or a flag, with its arguments. */
static void rewrite_word(Rewriter *rewriter, const Spelling *spelling) {
    replace_up_to(rewriter, spelling, skip_parentheses(rewriter->end), spelling->older);
}

static void rename_word(Rewriter *rewriter, const Spelling *spelling) {
    replace_up_to(rewriter, spelling, rewriter->end, spelling->older);
}

/* An attribute that had no arguments before. */
static void drop_if_parameterised(Rewriter *rewriter, const Spelling *spelling) {
    if (*rewriter->end == '(')
        rewrite_word(rewriter, spelling);
}

/* An instruction that is followed by the flag `older`. */
static void drop_flag(Rewriter *rewriter, const Spelling *spelling) {
    const char *flag = ir_skip_blanks(rewriter->end);
    if (ir_is_word(flag, spelling->older))
        replace(rewriter, flag, ir_word_end(flag), "", change_of(spelling));
}

static void rewrite_captures(Rewriter *rewriter, const Spelling *spelling) {
    replace_up_to(rewriter, spelling, skip_parentheses(rewriter->end),
                  string_starts_with(rewriter->end, "(none)") ? "nocapture" : "");
}

/* memory() that names the location `older`. Without the attribute, any access is allowed. */
static void rewrite_memory(Rewriter *rewriter, const Spelling *spelling) {
    const char *end = skip_parentheses(rewriter->end);
    if (memmem(rewriter->end, (size_t)(end - rewriter->end), spelling->older,
               strlen(spelling->older)))
        replace_up_to(rewriter, spelling, end, "\"memory\"");
}

/* denormal_fpenv(OUTPUT|INPUT, float: OUTPUT|INPUT), of which each part may be left out. */
static void rewrite_denormal_modes(Rewriter *rewriter, const Spelling *spelling) {
    const char *at = rewriter->end, *end = skip_parentheses(at), *older = "";
    while (at + 1 < end) {
        bool is_input = *at == '|';
        at = ir_skip_blanks(at + 1);
        bool is_f32 = string_starts_with(at, "float:");
        at = ir_skip_blanks(at + (is_f32 ? strlen("float:") : 0));
        const IrDenormalMode *mode = ir_denormal_modes;
        while (mode->keyword && !ir_is_word(at, mode->keyword))
            mode++;
        if (!mode->keyword)
            return;
        at = ir_skip_blanks(ir_word_end(at));
        const char *key = is_f32 ? " \"denormal-fp-math-f32\"=\"" : " \"denormal-fp-math\"=\"";
        older = arena_printf(rewriter->arena, "%s%s%s%s", older, is_input ? "," : key, mode->string,
                             *at == '|' ? "" : "\"");
    }
    if (*older)
        replace_up_to(rewriter, spelling, end, older + 1);
}

static void drop_fast_math(Rewriter *rewriter, const Spelling *spelling) {
    static const char *const flags[] = {"fast", "reassoc", "nnan",     "ninf",
                                        "nsz",  "arcp",    "contract", "afn"};
    const char *at = ir_skip_blanks(rewriter->end);
    for (const char *end; (end = ir_word_end(at)) > at; at = ir_skip_blanks(end)) {
        size_t flag = 0;
        while (flag < COUNT_OF(flags) && !ir_is_word(at, flags[flag]))
            flag++;
        if (flag < COUNT_OF(flags))
            replace(rewriter, at, end, "", change_of(spelling));
        else if (!ir_is_word(at, "nneg"))
            return;
    }
}

/* The processor moves from the triple to -mcpu. */
static void rewrite_triple(Rewriter *rewriter, const Spelling *spelling) {
    const char *quote = rewriter->end + strspn(rewriter->end, " \t=");
    size_t length = *quote ? strcspn(quote + 1, "\"\n") : 0;
    if (!string_starts_with(quote, "\"amdgpu") || quote[1 + length] != '"')
        return;
    const char *triple = arena_substring(rewriter->arena, quote + 1, length);
    rewriter->result.triple = triple;
    replace(rewriter, quote, quote + length + 2,
            arena_printf(rewriter->arena, "\"amdgcn%s\"", triple + strcspn(triple, "-")),
            change_of(spelling));
}

/* LLVM declares an intrinsic when it is called, and would refuse a second declaration. */
static bool drop_declaration(Rewriter *rewriter, const Spelling *spelling) {
    if (!rewriter->declaration)
        return false;
    /* Attributes before the name may have been rewritten already. */
    while (rewriter->copied > rewriter->declaration && rewriter->out.size &&
           rewriter->out.data[rewriter->out.size - 1] != '\n')
        rewriter->out.data[--rewriter->out.size] = '\0';
    replace(rewriter, MAX_OF(rewriter->declaration, rewriter->copied),
            rewriter->end + strcspn(rewriter->end, "\n"), "", change_of(spelling));
    return true;
}

static void rename_intrinsic(Rewriter *rewriter, const Spelling *spelling) {
    if (!drop_declaration(rewriter, spelling))
        replace_up_to(rewriter, spelling, rewriter->word + strlen(spelling->word), spelling->older);
}

/* `older` has the arguments too. */
static void replace_call(Rewriter *rewriter, const Spelling *spelling) {
    if (!drop_declaration(rewriter, spelling))
        rewrite_word(rewriter, spelling);
}

static void add_lifetime_size(Rewriter *rewriter, const Spelling *spelling) {
    if (string_starts_with(rewriter->end, "(ptr") && !drop_declaration(rewriter, spelling))
        replace(rewriter, rewriter->end, rewriter->end + 1, "(i64 -1, ", change_of(spelling));
}

/* The third argument, the number of records, had 32 bits. Only a constant can be cut down here. */
static void narrow_record_count(Rewriter *rewriter, const Spelling *spelling) {
    const char *end = skip_parentheses(rewriter->end);
    const char *count =
        memmem(rewriter->end, (size_t)(end - rewriter->end), ", i64", strlen(", i64"));
    if (!count || drop_declaration(rewriter, spelling))
        return;
    char *after;
    count += strlen(", ");
    if (strtoull(count + strlen("i64"), &after, 10) <= UINT32_MAX && *after == ',')
        replace(rewriter, count, count + strlen("i64"), "i32", change_of(spelling));
}

/* Finds the comma or parenthesis after each argument of the call at hand. Returns how many there
 * are, or 0 if they are too many or do not end on this line. */
static uint32_t split_arguments(const Rewriter *rewriter, const char *ends[MOST_ARGUMENTS]) {
    uint32_t count = 0;
    int depth = 0;
    for (const char *at = rewriter->end;
         *rewriter->end == '(' && *at && *at != '\n' && count < MOST_ARGUMENTS;
         at = ir_token_end(at)) {
        if (depth == 1 && (*at == ',' || *at == ')'))
            ends[count++] = at;
        if (!(depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL)))
            return count;
    }
    return 0;
}

/* The alignment was an argument after the pointer, and not an attribute of it. */
static void add_alignment(Rewriter *rewriter, const Spelling *spelling, uint32_t pointer) {
    const char *ends[MOST_ARGUMENTS], *alignment = "1";
    if (split_arguments(rewriter, ends) != 3 || drop_declaration(rewriter, spelling))
        return;
    for (const char *at = pointer ? ends[pointer - 1] : rewriter->end; at < ends[pointer];
         at = ir_token_end(at))
        alignment = ir_is_word(at, "align") ? ir_word_end(at) : alignment;
    rewriter->in_arguments =
        (Edit){ends[pointer], ends[pointer],
               arena_printf(rewriter->arena, ", i32 %lu", strtoul(alignment, NULL, 10)),
               change_of(spelling)};
}

static void align_masked_load(Rewriter *rewriter, const Spelling *spelling) {
    add_alignment(rewriter, spelling, 0);
}

static void align_masked_store(Rewriter *rewriter, const Spelling *spelling) {
    add_alignment(rewriter, spelling, 1);
}

/* The last argument, the rounding, was a part of the name. `older` is what followed it there. */
static void name_rounding(Rewriter *rewriter, const Spelling *spelling) {
    static const char *const roundings[] = {"rz", "rn", "rp", "rm"};
    const char *ends[MOST_ARGUMENTS];
    if (split_arguments(rewriter, ends) != 3 || drop_declaration(rewriter, spelling))
        return;
    const char *digit = ends[2] - 1;
    if (digit[-1] != ' ' || *digit < '0' || *digit > '3')
        return;
    replace_up_to(rewriter, spelling, rewriter->end,
                  arena_printf(rewriter->arena, "@llvm.nvvm.add.%s%s", roundings[*digit - '0'],
                               spelling->older));
    rewriter->in_arguments = (Edit){ends[1], ends[2], "", change_of(spelling)};
}

#define ASYNC_LOAD(name, older)                                                                    \
    {                                                                                              \
        23, "@llvm.amdgcn." name, rename_intrinsic, "@llvm.amdgcn." older,                         \
            "asynchronous loads to LDS"                                                            \
    }
/* An older LLVM would take these for external functions. */
#define NVVM(name, older)                                                                          \
    { 22, "@llvm.nvvm." name, rename_intrinsic, older }
#define INLINE_PTX(text, constraints) "asm \"" text "\", \"" constraints "\""
#define ASYNC_MARKS "asynchronous marks (each wait is now for all loads)"
#define LIFETIMES "lifetime markers without a size"
#define FADD(name, older)                                                                          \
    { 24, "@llvm.nvvm.fadd" name, name_rounding, older, "llvm.nvvm.fadd" }
#define MASKED(name, rewrite)                                                                      \
    { 22, "@llvm.masked." name, rewrite, NULL, "masked accesses without an alignment argument" }
#define RESIZE_FLAGS "fast-math flags on fptrunc and fpext"
#define CONVERSION_FLAGS "fast-math flags on conversions from integers"

/* An attribute of a function becomes a string, which LLVM ignores: a group may not be empty. */
static const Spelling spellings[] = {
    {24, "nofreeobj", rewrite_word, ""},
    {24, "addrspacecast", drop_flag, "nonnull", "addrspacecast nonnull"},
    FADD(".f32", ".f"),
    FADD(".ftz.f32", ".ftz.f"),
    FADD(".sat.f32", ".sat.f"),
    FADD(".ftz.sat.f32", ".ftz.sat.f"),
    FADD(".f64", ".d"),
    {23, "triple", rewrite_triple, NULL, "the amdgpu triple"},
    {23, "denormal_fpenv", rewrite_denormal_modes},
    {23, "nooutline", rewrite_word, "\"nooutline\""},
    {23, "noipa", rewrite_word, "\"noipa\""},
    {23, "flatten", rewrite_word, "\"flatten\""},
    {23, "prefalign", rewrite_word, ""},
    {23, "dead_on_return", drop_if_parameterised, ""},
    {23, "sitofp", drop_fast_math, NULL, CONVERSION_FLAGS},
    {23, "uitofp", drop_fast_math, NULL, CONVERSION_FLAGS},
    ASYNC_LOAD("load.async.to.lds", "load.to.lds"),
    ASYNC_LOAD("global.load.async.lds", "global.load.lds"),
    ASYNC_LOAD("raw.buffer.load.async.lds", "raw.buffer.load.lds"),
    ASYNC_LOAD("raw.ptr.buffer.load.async.lds", "raw.ptr.buffer.load.lds"),
    ASYNC_LOAD("struct.buffer.load.async.lds", "struct.buffer.load.lds"),
    ASYNC_LOAD("struct.ptr.buffer.load.async.lds", "struct.ptr.buffer.load.lds"),
    {23, "@llvm.amdgcn.asyncmark", replace_call, "@llvm.donothing()", ASYNC_MARKS},
    {23, "@llvm.amdgcn.wait.asyncmark", replace_call, "@llvm.amdgcn.s.waitcnt(i32 0)", ASYNC_MARKS},
    {22, "nocreateundeforpoison", rewrite_word, "\"nocreateundeforpoison\""},
    {23, "memory", rewrite_memory, "target_mem:", "memory(target_mem)"},
    {22, "memory", rewrite_memory, "target_mem", "memory(target_mem)"},
    {22, "@llvm.lifetime.start", add_lifetime_size, NULL, LIFETIMES},
    {22, "@llvm.lifetime.end", add_lifetime_size, NULL, LIFETIMES},
    {22, "@llvm.amdgcn.make.buffer.rsrc", narrow_record_count, NULL, "64-bit sizes of buffers"},
    {22, "ptrtoaddr", rename_word, "ptrtoint"},
    MASKED("load", align_masked_load),
    MASKED("gather", align_masked_load),
    MASKED("store", align_masked_store),
    MASKED("scatter", align_masked_store),
    NVVM("ex2.approx.f32", "@llvm.nvvm.ex2.approx.f"),
    NVVM("ex2.approx.ftz.f32", "@llvm.nvvm.ex2.approx.ftz.f"),
    NVVM("fabs.f32", "@llvm.nvvm.fabs.f"),
    NVVM("fabs.ftz.f32", "@llvm.nvvm.fabs.ftz.f"),
    NVVM("fabs.f64", "@llvm.nvvm.fabs.d"),
    NVVM("div.full.ftz", INLINE_PTX("div.full.ftz.f32 $0, $1, $2;", "=f,f,f")),
    NVVM("div.full", INLINE_PTX("div.full.f32 $0, $1, $2;", "=f,f,f")),
    {21, "memory", rewrite_memory, "errnomem", "memory(errnomem)"},
    {21, "captures", rewrite_captures},
    {21, "dead_on_return", rewrite_word, ""},
    {20, "fptrunc", drop_fast_math, NULL, RESIZE_FLAGS},
    {20, "fpext", drop_fast_math, NULL, RESIZE_FLAGS},
    {20, "noext", rewrite_word, ""},
    {20, "samesign", rewrite_word, ""},
    {20, "nodivergencesource", rewrite_word, "\"nodivergencesource\""},
};

static void rewrite_float(Rewriter *rewriter) {
    static const struct {
        const char *name;
        FloatFormat format;
    } types[] = {{"half", FLOAT_F16},   {"bfloat", FLOAT_BF16}, {"float", FLOAT_F32},
                 {"double", FLOAT_F64}, {"fp128", FLOAT_F64},   {"x86_fp80", FLOAT_F64}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (ir_is_word(rewriter->word, types[i].name))
            rewriter->format = types[i].format;
    uint64_t bits;
    const char *end = ir_read_new_float(rewriter->word, rewriter->format, &bits);
    if (!end || end < rewriter->end)
        return;
    replace(rewriter, rewriter->word, end, "", "float literals");
    ir_append_float(&rewriter->out, rewriter->format, bits);
}

/* An integer differs from b32 and the like only in that one poison bit makes all of it poison. */
static void rewrite_byte_type(Rewriter *rewriter) {
    const char *word = rewriter->word, *end = rewriter->end;
    if (*word == 'b' && end > word + 1 && word + 1 + strspn(word + 1, "0123456789") == end)
        replace(rewriter, word, word + 1, "i", "byte types (read as integers)");
}

/* The table of instructions knows what some intrinsics were called before. */
static void restore_old_name(Rewriter *rewriter) {
    const char *word = rewriter->word;
    char *name = arena_substring(rewriter->arena, word, (size_t)(rewriter->end - word));
    const IrOp *op = ir_op_find(name + 1);
    if (op && op->old_name && rewriter->llvm < op->since)
        rename_intrinsic(
            rewriter,
            &(Spelling){.word = name, .older = arena_printf(rewriter->arena, "@%s", op->old_name)});
}

static bool has_spelling(const char *word, const Spelling *spelling) {
    return *word == *spelling->word && (ir_is_word(word, spelling->word) ||
                                        (*word == '@' && string_starts_with(word, spelling->word) &&
                                         word[strlen(spelling->word)] == '.'));
}

static void rewrite_token(Rewriter *rewriter) {
    const char *word = rewriter->word;
    if (ir_is_word(word, "declare"))
        rewriter->declaration = word;
    if (rewriter->llvm < NEW_FLOATS_SINCE)
        rewrite_float(rewriter);
    if (rewriter->llvm < BYTE_TYPES_SINCE)
        rewrite_byte_type(rewriter);
    if (string_starts_with(word, "@llvm."))
        restore_old_name(rewriter);
    for (const Spelling *row = spellings; row < spellings + COUNT_OF(spellings); row++)
        if (rewriter->llvm < row->since && rewriter->copied <= word && has_spelling(word, row))
            row->rewrite(rewriter, row);
}

static void drop_block_comment(Rewriter *rewriter) {
    replace(rewriter, rewriter->word, rewriter->end, " ", "block comments");
    for (const char *at = rewriter->word; at < rewriter->end; at++)
        text_append(&rewriter->out, *at == '\n' ? "\n" : "");
}

static void read_token(Rewriter *rewriter) {
    const Edit *edit = &rewriter->in_arguments;
    if (rewriter->end == edit->start) {
        replace(rewriter, edit->start, edit->end, edit->text, edit->change);
        rewriter->in_arguments = (Edit){0};
    }
    const char *at = rewriter->word = rewriter->end;
    rewriter->end = ir_token_end(at);
    if (ir_word_end(at) > at && *rewriter->end != ':') /* not a label, or the name of a field */
        rewrite_token(rewriter);
    else if (string_starts_with(at, "/*") && rewriter->llvm < BLOCK_COMMENTS_SINCE)
        drop_block_comment(rewriter);
    else if (*at == '\n')
        rewriter->declaration = NULL;
}

Downgrade ir_downgrade(Arena *arena, Bytes text, uint32_t llvm) {
    if (!llvm || ir_is_bitcode(text))
        return (Downgrade){text};
    DebugInfo debug_info = ir_find_debug_info(arena, text);
    text = llvm < debug_info.since ? debug_info.stripped : text;
    Rewriter rewriter = {arena, llvm, {text}, .copied = text.data, .end = text.data};
    if (llvm < debug_info.since)
        LIST_PUSH(arena, &rewriter.result.changes, "debug information (left out)");
    while (*rewriter.end)
        read_token(&rewriter);
    if (rewriter.result.changes.count) {
        text_append_bytes(&rewriter.out, rewriter.copied,
                          (size_t)(text.data + text.size - rewriter.copied));
        rewriter.result.text = text_finish(&rewriter.out, arena);
    }
    return rewriter.result;
}
