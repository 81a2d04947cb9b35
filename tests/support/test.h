/* test.h: cmocka, and what most unit tests want besides. Tests run from the repository's root. */
#ifndef LANESMITH_TESTS_SUPPORT_TEST_H
#define LANESMITH_TESTS_SUPPORT_TEST_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/program/launch.h"

#define TEST(name) static void name(UNUSED void **state)

/* A failed cmocka check leaves by longjmp, which the analyser cannot see; these end the path. */
_Noreturn void test_fail_at(const char *file, int line, const char *message);
#define REQUIRE(condition) ((condition) ? (void)0 : test_fail_at(__FILE__, __LINE__, #condition))
/* Shows the error's message if the call fails. */
#define REQUIRE_OK(call, err) ((call) ? (void)0 : test_fail_at(__FILE__, __LINE__, (err).message))

void assert_contains_at(const char *file, int line, const char *text, const char *part);
#define assert_contains(text, part) assert_contains_at(__FILE__, __LINE__, (text), (part))

/* Lasts until the program ends. */
RETURNS_NONNULL Arena *test_arena(void);
/* A new empty folder, removed when the program ends. */
const char *test_folder(void);
Bytes test_read_file(const char *path);
Launch test_launch(const char *line);

#endif
