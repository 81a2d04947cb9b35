#include <string.h>

#include "core/base/file.h"
#include "core/base/random.h"
#include "core/program/launch_flags.h"
#include "reducer/cxx/batch.h"
#include "reducer/cxx/layout.h"
#include "reducer/cxx/one_file.h"
#include "tests/support/test.h"

static CxxProgram program_of(const char *text, const char *launch) {
    return (CxxProgram){tokens_read(test_arena(), text), test_launch(launch), "k"};
}

static const char *line_of(const CxxProgram *program) {
    return layout_span(test_arena(), &program->tokens, tokens_all(&program->tokens));
}

static const char *laid_out(const char *text) {
    CxxTokens tokens = tokens_read(test_arena(), text);
    Text out = {0};
    layout_print(&tokens, &out);
    return text_finish(&out, test_arena()).data;
}

/* Whether one edit, and then dropping what is unused, turns `before` into `after`. */
static bool has_edit(const char *before, const char *after) {
    CxxProgram program = program_of(before, "");
    CxxEditList edits = cxx_edits_propose(test_arena(), &program);
    LIST_EACH(edit, &edits) {
        CxxProgram edited = cxx_edits_apply(test_arena(), &program, &(CxxEditList){edit, 1, 1});
        CxxProgram used = cxx_without_unused(test_arena(), &edited);
        if (string_equal(line_of(&edited), after) || string_equal(line_of(&used), after))
            return true;
    }
    return false;
}

typedef struct EditCase {
    const char *before, *after;
} EditCase;

static void require_edits(const EditCase *cases, size_t count, const char *start, const char *end) {
    for (const EditCase *each = cases; each < cases + count; each++)
        if (!has_edit(arena_printf(test_arena(), "%s%s%s", start, each->before, end),
                      arena_printf(test_arena(), "%s%s%s", start, each->after, end)))
            fail_msg("no edit makes `%s` of `%s`", each->after, each->before);
}

TEST(statements_are_dropped_and_unwrapped) {
    static const EditCase cases[] = {
        {"f(); g();", "g();"},
        {"if (a) f(); else { g(); h(); }", "g(); h();"},
        {"if (a) f(); else g();", "if (a) f();"},
        {"if (a) { f(); }", "if (a) f();"},
        {"for (int i = 0; i < 4; i++) { f(i); }", "int i = 0; f(i);"},
        {"do { f(); } while (a); g();", "f(); g();"},
        {"switch (a) { case 1: f(); default: g(); }", "switch (a) { f(); default: g(); }"},
        {"auto f = [&](int i) { g(); return i; }; f(1);",
         "auto f = [&](int i) { return i; }; f(1);"},
        {"int a = 1, b = 2; f(b);", "int b = 2; f(b);"},
        {"int a = f(); int b = g(a); o[0] = b + 1;", "int a = f(); o[0] = a;"},
        {"S s; for (;;) s.add(a + b); o[0] = s.sum();", "for (;;) o[0] = a + b;"},
        {"const int a = 1; f(a);", "int a = 1; f(a);"},
    };
    require_edits(cases, COUNT_OF(cases), "void k() { ", " }");
}

TEST(expressions_become_operands_and_constants) {
    static const EditCase cases[] = {
        {"x = a + b * c", "x = b * c"},
        {"x = a + b * c", "x = a + 1"},
        {"x = a ? b : c", "x = c"},
        {"x = (unsigned char)a >> 2", "x = a >> 2"},
        {"x = (uint8_t)-a", "x = -a"},
        {"x = (a) - b", "x = b"},
        {"x = static_cast<int>(a + b) * c", "x = (a + b) * c"},
        {"x = a < b && c > d", "x = c > d"},
        {"x = p->t[i + 1].y", "x = p->t[0].y"},
        {"x = 1.5e-3f + 0x1'000", "x = 0x1'000"},
        {"x = a - (-b)", "x = a - -b"},
        {"x += a", "x = a"},
        {"asm(\"add %0;\" : \"=r\"(x) : \"r\"(a + b))", "asm(\"add %0;\" : \"=r\"(x) : \"r\"(b))"},
    };
    require_edits(cases, COUNT_OF(cases), "void k() { ", "; }");
    assert_false(has_edit("void k() { x = (a + b) * c; }", "void k() { x = a + b * c; }"));
}

TEST(names_become_what_they_stand_for) {
    static const EditCase cases[] = {
        {"void k() { int a = b + 1; f(a * 2); }", "void k() { f((b + 1) * 2); }"},
        {"void k() { const char a = b; f(a); }", "void k() { f((char)b); }"},
        {"void k() { a = b; f(a); }", "void k() { f(b); }"},
        {"typedef unsigned char u8; void k() { f((u8)a); }", "void k() { f((unsigned char)a); }"},
        {"using T = int; T k();", "int k();"},
        {"#define N 4\nint k[N];", "int k[4];"},
        {"#define TWICE(x) (x + x)\nint k = TWICE(a);", "int k = (a + a);"},
        {"int f(int x) { return x * 2; } void k() { g(f(a + 1)); }",
         "void k() { g(((a + 1) * 2)); }"},
        {"int f(int a) { int b = a; return b; } void k() { int b = f(1); g(b); }",
         "void k() { int a = 1; int b2 = a; int b = (b2); g(b); }"},
        {"template <class T, int N = 2> T f(T a) { return a * N; } int k = f<char>(1);",
         "char f(char a) { return a * 2; } int k = f(1);"},
        {"namespace n { int a; } int k = n::a;", "int a; int k = a;"},
        {"namespace n { int a; } using n::a; int k = a;", "int a; int k = a;"},
        {"#if A\nint k = 1;\n#else\nint k = 2;\n#endif\n", "int k = 2;"},
        {"struct S { int a; int b; }; S k = s.b;", "struct S { int b; }; S k = s.b;"},
    };
    require_edits(cases, COUNT_OF(cases), "", "");
}

TEST(a_kernel_template_takes_the_arguments_of_its_symbol) {
    CxxProgram program = program_of("template <class T> __global__ void k(T *p) { *p = 1; } "
                                    "int main() { k<<<1, 1>>>(q); }",
                                    "--arg u32[1]");
    program.kernel = "k<unsigned int>";
    CxxProgram used = cxx_without_unused(test_arena(), &program);
    assert_string_equal(line_of(&used), line_of(&program));
    CxxEditList edits = cxx_edits_propose(test_arena(), &program);
    edits.count = 1;
    used = cxx_edits_apply(test_arena(), &program, &edits);
    used = cxx_without_unused(test_arena(), &used);
    assert_string_equal(line_of(&used), "__global__ void k(unsigned int *p) { *p = 1; }");
}

TEST(unused_parameters_go_with_their_arguments) {
    CxxProgram program =
        program_of("int unused(); int f(int a, int b) { return b; } int main() { k(); } "
                   "void k(int n, int *in, int *mid, int m) { *mid = *in + f(n, 2); }",
                   "--arg i32=1 --arg u32[4] --arg ptr=1+4 --arg i32=2");
    program = cxx_without_unused(test_arena(), &program);
    assert_string_equal(line_of(&program), "int f(int b) { return b; } "
                                           "void k(int *in, int *mid) { *mid = *in + f(2); }");
    assert_contains(launch_shell_text(test_arena(), &program.launch), "'u32[4]' --arg ptr=0+4");
    assert_int_equal(program.launch.args.count, 2);
}

TEST(edits_within_one_another_are_made_together) {
    CxxProgram program = program_of("void k() { if (a) { x = b + c; } }", "");
    CxxEditList edits = cxx_edits_propose(test_arena(), &program), chosen = {0};
    LIST_EACH(edit, &edits) {
        CxxProgram edited = cxx_edits_apply(test_arena(), &program, &(CxxEditList){edit, 1, 1});
        if (string_equal(line_of(&edited), "void k() { x = b + c; }") ||
            string_equal(line_of(&edited), "void k() { if (a) { x = c; } }")) {
            assert_true(cxx_edit_fits(edit, &chosen));
            LIST_PUSH(test_arena(), &chosen, *edit);
        }
    }
    program = cxx_edits_apply(test_arena(), &program, &chosen);
    assert_string_equal(line_of(&program), "void k() { x = c; }");
}

TEST(layout_has_one_statement_to_a_line_and_no_comments) {
    assert_string_equal(laid_out("#include <a//b.h> // why\n# define F(x) \\\n x /* y */ + 1\n"
                                 "struct S{int a;} s; void k(){ int t[]={1,2}; for(;;){ if(a) "
                                 "{f(\"//;\");} else g(R\"x(\")x\"); } }"),
                        "#include <a//b.h>\n#define F(x) x + 1\n"
                        "struct S{\n  int a;\n} s;\n\n"
                        "void k(){\n  int t[]={1,2};\n  for(;;){\n    if(a) {\n"
                        "      f(\"//;\");\n    } else g(R\"x(\")x\");\n  }\n}\n");
}

static const char *add_file(const char *folder, const char *name, const char *text) {
    Error err;
    const char *path = path_join(test_arena(), folder, name);
    REQUIRE_OK(file_write(path, bytes_of_string(text), &err), err);
    return path;
}

TEST(only_the_headers_that_the_compiler_read_are_inlined) {
    const char *folder = test_folder();
    StringList headers = {0};
    LIST_PUSH(
        test_arena(), &headers,
        add_file(folder, "a.h", "#ifndef A\r\n#define A\r\n#include \"b.h\"\r\nint a;\r\n#endif"));
    LIST_PUSH(test_arena(), &headers,
              add_file(folder, "b.h", "#pragma once\n#include \"a.h\"\nint b;\n"));
    add_file(folder, "private.h", "int secret;\n");
    CxxProgram program = {one_file_inline_headers(
        test_arena(), path_join(test_arena(), folder, "k.cu"),
        "#include \"a.h\"\n#include <b.h>\n#if 0\n#include \"private.h\"\n#endif\n", &headers)};
    assert_string_equal(laid_out(line_of(&program)),
                        "#ifndef A\n#define A\n#ifndef HEADER_1\n#define HEADER_1\nint b;\n#endif\n"
                        "int a;\n#endif\n#if 0\n#include \"private.h\"\n#endif\n");
}

TEST(options_for_the_preprocessor_become_directives) {
    const char *words[] = {"-DN=4", "-G", "-I", "inc", "-D", "FAST", "-UX"};
    Text directives = {0};
    StringList kept =
        one_file_fold_options(test_arena(), &(StringList){words, COUNT_OF(words)}, &directives);
    assert_string_equal(text_finish(&directives, test_arena()).data,
                        "#define N 4\n#define FAST 1\n#undef X\n");
    assert_int_equal(kept.count, 1);
    assert_string_equal(kept.items[0], "-G");
}

TEST(a_batch_keeps_candidates_apart_and_knows_whose_error_it_is) {
    CxxProgram program = program_of("#define N 1\n#include <x.h>\nextern \"C\" void k() {}", "");
    CxxProgram programs[] = {program, program, program};
    bool wanted[] = {true, false, true};
    const char *text = batch_print(test_arena(), programs, wanted, COUNT_OF(wanted)).data;
    assert_true(string_starts_with(text, "#define N 1\n#include <x.h>\n#undef N\n#line"));
    assert_contains(text, "namespace lanesmith_candidate_2_ {\n#define N 1\n#include <x.h>\n"
                          "extern \"C++\" void k() {}\n}\n#undef N\n");
    assert_null(strstr(text, "candidate_1_"));
    assert_false(batch_drop_rejected("x.h:1: error: lanesmith_candidate_0_::k", wanted, 3));
    assert_true(batch_drop_rejected("lanesmith_candidate_2_(3): error: no", wanted, 3));
    assert_true(wanted[0] && !wanted[2]);
}

TEST(any_tokens_can_be_edited) {
    static const char *const words[] = {"(",         ")",        "{",         "}",
                                        "[",         "]",        "<",         ">",
                                        ";",         ";",        ",",         "=",
                                        "?",         ":",        "::",        "*",
                                        "k",         "k",        "a",         "1",
                                        "\"C\"",     "'",        "if",        "else",
                                        "for",       "do",       "case",      "int",
                                        "enum",      "struct",   "return",    "operator",
                                        "extern",    "template", "namespace", "typedef",
                                        "<<<",       "\n#if",    "\n#endif",  "\n#define",
                                        "\n#pragma", "\n",       "k(int a)",  "{ return a; }",
                                        "k(1)",      "(a)",      "/*"};
    enum { TEXTS = 1500, MOST_WORDS = 24 };
    Random random = random_seeded(1);
    for (uint32_t i = 0; i < TEXTS; i++) {
        Arena arena = {0};
        Text text = {0};
        for (uint32_t count = random_below(&random, MOST_WORDS); count; count--)
            text_printf(&text, "%s ", RANDOM_PICK(&random, words));
        CxxProgram program = {tokens_read(&arena, text_string(&text)), .kernel = "k"};
        CxxEditList edits = cxx_edits_propose(&arena, &program);
        LIST_EACH(edit, &edits) {
            CxxProgram edited = cxx_edits_apply(&arena, &program, &(CxxEditList){edit, 1, 1});
            edited = cxx_without_unused(&arena, &edited);
            assert_int_equal(edited.tokens.items[0].kind, CXX_EDGE);
            assert_int_equal(edited.tokens.items[edited.tokens.count - 1].kind, CXX_EDGE);
            layout_print(&edited.tokens, &text);
        }
        text_free(&text);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statements_are_dropped_and_unwrapped),
        cmocka_unit_test(expressions_become_operands_and_constants),
        cmocka_unit_test(names_become_what_they_stand_for),
        cmocka_unit_test(a_kernel_template_takes_the_arguments_of_its_symbol),
        cmocka_unit_test(unused_parameters_go_with_their_arguments),
        cmocka_unit_test(edits_within_one_another_are_made_together),
        cmocka_unit_test(layout_has_one_statement_to_a_line_and_no_comments),
        cmocka_unit_test(only_the_headers_that_the_compiler_read_are_inlined),
        cmocka_unit_test(options_for_the_preprocessor_become_directives),
        cmocka_unit_test(a_batch_keeps_candidates_apart_and_knows_whose_error_it_is),
        cmocka_unit_test(any_tokens_can_be_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
