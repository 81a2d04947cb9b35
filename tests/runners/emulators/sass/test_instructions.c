/* Runs the cases in the .txt files of data/, and checks that they cover the emulator. A case is a
 * line, in the form
 *     INPUTS => SNIPPET => EXPECTED [=> ASSUMPTION => EXPECTED WITH THAT ASSUMPTION SWITCHED]
 * Inputs are REGISTER=VALUE and threads=COUNT, or "-" for none; one thread runs by default.
 * snippet.h describes the snippet. What is expected is NAME[@THREAD]=VALUE, or !=VALUE, for each
 * register or predicate of interest; or "fault", "hang" or "unsupported" and a part of the detail.
 *
 * An expected value never comes from the emulator. It is worked out from the PTX instruction that
 * ptxas compiles to that SASS, or from a rule in the manual that has a basis of its own. */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "runners/emulators/sass/decode/uses.h"
#include "runners/emulators/sass/machine/machine.h"
#include "runners/emulators/sass/ops/opcodes.h"
#include "tests/runners/emulators/cases.h"
#include "tests/runners/emulators/sass/snippet.h"

#define DATA "tests/runners/emulators/sass/data"
#define FORMAT(...) arena_printf(test_arena(), __VA_ARGS__)

enum { INPUTS, SNIPPET, EXPECTED, ASSUMPTION, EXPECTED_OTHERWISE, MAX_FIELDS };
enum { MAX_STEPS = 1000000 };

typedef struct Case {
    const char *place;
    const char *code; /* sets the inputs, and then runs the snippet */
    uint32_t threads;
    uint32_t first, end; /* which of the kernel's instructions are the snippet's */
    const char *expected, *expected_otherwise;
    uint32_t assumption; /* its bit, or 0 */
} Case;

typedef LIST(Case) CaseList;

static uint32_t read_number(const char *text) {
    char *end;
    long long number = strtoll(text, &end, 0);
    REQUIRE(end != text && (!*end || *end == '=' || *end == '!'));
    return (uint32_t)number;
}

static uint32_t assumption_bit(const char *name) {
    for (uint32_t i = 0; sass_assumption_names[i]; i++)
        if (string_equal(name, sass_assumption_names[i]))
            return 1U << i;
    test_fail_at(__FILE__, __LINE__, FORMAT("no assumption is named \"%s\"", name));
}

static Case read_case(const char *place, const char *line) {
    StringList fields = case_split(line, " => ");
    if (fields.count != ASSUMPTION && fields.count != MAX_FIELDS)
        test_fail_at(__FILE__, __LINE__, FORMAT("%s is not a case", place));
    Case read = {place, .threads = 1, .first = SNIPPET_PROLOGUE,
                 .expected = fields.items[EXPECTED]};
    Text code = {0};
    StringList inputs = case_split(fields.items[INPUTS], " ");
    LIST_EACH(input, &inputs) {
        const char *equals = strchr(*input, '=');
        REQUIRE(equals || string_equal(*input, "-"));
        if (equals && string_starts_with(*input, "threads=")) {
            read.threads = read_number(equals + 1);
        } else if (equals) {
            text_printf(&code, "MOV %.*s, 0x%x;", (int)(equals - *input), *input,
                        read_number(equals + 1));
            read.first++;
        }
    }
    text_append(&code, fields.items[SNIPPET]);
    read.code = text_finish(&code, test_arena()).data;
    read.end = read.first;
    StringList statements = case_split(fields.items[SNIPPET], ";");
    LIST_EACH(statement, &statements)
        read.end += !string_ends_with(*statement, ":");
    if (fields.count == MAX_FIELDS) {
        read.assumption = assumption_bit(fields.items[ASSUMPTION]);
        read.expected_otherwise = fields.items[EXPECTED_OTHERWISE];
        REQUIRE(!string_equal(read.expected, read.expected_otherwise));
    }
    return read;
}

static CaseList read_cases(void) {
    CaseList cases = {0};
    StringList names = {0};
    Error err;
    REQUIRE_OK(folder_list(test_arena(), DATA, &names, &err), err);
    LIST_EACH(name, &names) {
        if (!string_ends_with(*name, ".txt"))
            continue;
        const char *path = path_join(test_arena(), DATA, *name);
        StringList lines = case_split(test_read_file(path).data, "\n");
        for (uint32_t i = 0; i < lines.count; i++)
            if (lines.items[i][0] && lines.items[i][0] != '#')
                LIST_PUSH(test_arena(), &cases,
                          read_case(FORMAT("%s:%u", path, i + 1), lines.items[i]));
    }
    REQUIRE(cases.count > 0);
    return cases;
}

static Outcome run_code(const Case *each, const char *code, uint32_t assumptions) {
    return snippet_run(code, each->threads,
                       (RunRequest){.max_steps = MAX_STEPS, .assumptions = assumptions});
}

/* A run gives only R0, so each word of an expectation has a run that moves its value there. */
static bool word_holds(const Case *each, const char *word, uint32_t assumptions) {
    const char *thread = strchr(word, '@'), *equals = strchr(word, '=');
    REQUIRE(equals && equals > word);
    const char *name = arena_substring(test_arena(), word, strcspn(word, "@!="));
    const char *code = strchr(name, 'P') ? FORMAT("%s; SEL R0, 0x1, RZ, %s", each->code, name)
                                         : FORMAT("%s; MOV R0, %s", each->code, name);
    Outcome outcome = run_code(each, code, assumptions);
    if (outcome.status != RUN_OK) {
        print_error("%s: %s\n", each->place, outcome.detail);
        return false;
    }
    uint32_t index = thread ? read_number(thread + 1) : 0;
    REQUIRE(index < each->threads);
    uint32_t actual = snippet_result(&outcome, index);
    bool holds = (actual == read_number(equals + 1)) == (equals[-1] != '!');
    if (!holds)
        print_error("%s: 0x%x, but expected %s\n", each->place, actual, word);
    return holds;
}

/* Prints each difference, and returns how many there are. */
static unsigned count_differences(const Case *each, const char *expected, uint32_t assumptions) {
    RunStatus status = case_expected_status(expected);
    if (status != RUN_OK) {
        Outcome outcome = run_code(each, each->code, assumptions);
        if (outcome.status == status && strstr(outcome.detail, strchr(expected, ' ') + 1))
            return 0;
        print_error("%s: %s\n", each->place, outcome.detail ? outcome.detail : "ran to its end");
        return 1;
    }
    unsigned differences = 0;
    StringList words = case_split(expected, " ");
    LIST_EACH(word, &words)
        differences += !word_holds(each, *word, assumptions);
    return differences;
}

TEST(each_case_gives_what_it_expects) {
    CaseList cases = read_cases();
    unsigned differences = 0;
    LIST_EACH(each, &cases) {
        differences += count_differences(each, each->expected, 0);
        if (each->assumption)
            differences += count_differences(each, each->expected_otherwise, each->assumption);
    }
    assert_int_equal(differences, 0);
}

TEST(each_assumption_has_a_case_that_reports_it) {
    CaseList cases = read_cases();
    uint32_t covered = 0;
    LIST_EACH(each, &cases) {
        if (each->assumption && !(run_code(each, each->code, 0).assumptions & each->assumption))
            fail_msg("%s does not report its assumption", each->place);
        covered |= each->assumption;
    }
    for (uint32_t i = 0; i < SASS_ASSUMPTION_COUNT; i++) {
        assert_non_null(sass_assumption_names[i]);
        if (!(covered >> i & 1))
            fail_msg("no case switches \"%s\"", sass_assumption_names[i]);
    }
}

/* The census decodes with a copy of the table, whose rows note that a snippet executed them.
 * They also check sass_uses against the registers that an eval function touches itself. */
static struct {
    LIST(SassOpcode) originals, copies;
    bool *is_executed;
    const Case *running;
    bool *is_checked; /* for each instruction up to the end of its snippet */
} census;

static void eval_row(SassMachine *machine, const SassOpcode *row) {
    if (row->eval_warp)
        row->eval_warp(machine);
    else if (row->eval)
        EACH_LANE(lane, machine->active)
            row->eval(machine, &machine->lanes[lane]);
}

static void require_use(const SassMachine *machine, bool is_listed, unsigned number) {
    Bytes text = machine->instruction->text;
    if (!is_listed)
        fail_msg("%s: the uses of `%.*s` lack register %u", census.running->place, (int)text.size,
                 text.data, number);
}

/* A register gets its junk on first use. So with all but the listed ones marked as unused, any
 * access to another one shows. */
static void eval_and_check_uses(SassMachine *machine, const SassOpcode *row) {
    static SassRegister before[SASS_REGISTER_SLOTS];
    SassWarp *warp = machine->warp;
    InstructionUses uses = sass_uses(machine->instruction);
    uint32_t predicates[SASS_PREDICATE_COUNT];
    memcpy(predicates, warp->predicates, sizeof predicates);
    for (unsigned i = 0; i < SASS_REGISTER_SLOTS; i++) {
        memcpy(before[i], sass_read_register(machine, (uint16_t)i, 0), sizeof before[i]);
        warp->is_touched[i] = uses_write(&uses, i) || uses_depend_on(&uses, i);
    }
    eval_row(machine, row);
    for (unsigned i = 0; i < SASS_REGISTER_SLOTS && !sass_stopped(machine); i++) {
        bool has_changed = memcmp(before[i], warp->registers[i], sizeof before[i]) != 0;
        if (!uses_write(&uses, i) && warp->is_touched[i])
            require_use(machine, uses_depend_on(&uses, i) && !has_changed, i);
        warp->is_touched[i] = true;
    }
    for (unsigned i = 0, number = SASS_USE_FIRST_PREDICATE; i < SASS_PREDICATE_COUNT; i++, number++)
        if (predicates[i] != warp->predicates[i])
            require_use(machine, uses_write(&uses, number), number);
}

static void note_and_eval(SassMachine *machine) {
    size_t row = (size_t)(machine->instruction->opcode - census.copies.items);
    uint32_t index = machine->instruction->offset / SASS_INSTRUCTION_BYTES;
    if (index < census.running->first || index >= census.running->end || census.is_checked[index]) {
        eval_row(machine, &census.originals.items[row]);
        return;
    }
    census.is_executed[row] = census.is_checked[index] = true;
    eval_and_check_uses(machine, &census.originals.items[row]);
}

static const SassDecoder *create_census_decoder(void) {
    for (const SassOpcode *const *family = sass_opcode_families; *family; family++) {
        for (const SassOpcode *row = *family; row->name; row++) {
            SassOpcode copy = *row;
            copy.eval = NULL;
            copy.eval_warp = note_and_eval;
            LIST_PUSH(test_arena(), &census.originals, *row);
            LIST_PUSH(test_arena(), &census.copies, copy);
        }
    }
    LIST_PUSH(test_arena(), &census.copies, (SassOpcode){0});
    census.is_executed = ARENA_ARRAY(test_arena(), bool, census.originals.count);
    return sass_decoder_create(test_arena(), (const SassOpcode *[]){census.copies.items, NULL});
}

TEST(each_row_has_a_case_that_executes_it_within_its_uses) {
    const SassDecoder *decoder = create_census_decoder();
    CaseList cases = read_cases();
    LIST_EACH(each, &cases) {
        census.running = each;
        census.is_checked = ARENA_ARRAY(test_arena(), bool, each->end);
        if (case_expected_status(each->expected) != RUN_UNSUPPORTED)
            snippet_run_listing(decoder, test_arena(), snippet_listing(each->code), each->threads,
                                (RunRequest){.max_steps = MAX_STEPS});
    }
    unsigned missing = 0;
    for (uint32_t i = 0; i < census.originals.count; i++) {
        const SassOpcode *row = &census.originals.items[i];
        if (!census.is_executed[i])
            print_error("no case executes {\"%s\", \"%s\", \"%s\"}\n", row->name, row->operands,
                        row->modifiers);
        missing += !census.is_executed[i];
    }
    assert_int_equal(missing, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_gives_what_it_expects),
        cmocka_unit_test(each_assumption_has_a_case_that_reports_it),
        cmocka_unit_test(each_row_has_a_case_that_executes_it_within_its_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
