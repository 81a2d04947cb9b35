#include "campaign/steer/corpus.h"
#include "tests/generator/properties.h"
#include "tests/support/test.h"

static IndexList coverage_of(const char *first, const char *second) {
    AssemblyLines lines = assembly_read_sass(
        test_arena(), arena_printf(test_arena(), "/*0000*/ %s ;\n/*0010*/ %s ;\n", first, second));
    return coverage_of_code(test_arena(), &lines);
}

static uint32_t count_new(const IndexList *coverage, const IndexList *seen) {
    uint32_t count = coverage->count;
    LIST_EACH(counter, coverage) {
        LIST_EACH(old, seen) {
            count -= *counter == *old;
        }
    }
    return count;
}

TEST(a_new_opcode_operand_or_pair_is_one_counter_and_other_numbers_are_none) {
    static const struct {
        const char *first, *second;
        uint32_t added;
    } cases[] = {
        {"POPC R10, R2", "IMAD R3, R11.reuse, 0x7f, R5", 0},
        {"POPC R1, R2", "IMAD R3, R1, 0x3, R5", 1},
        {"POPC R1, R2", "IMAD.U32 R3, R4, 0x3, R5", 1},
        {"POPC R1, R2", "IMAD R3, R4, 0x3, -R5", 1},
        {"POPC R1, UR2", "IMAD R3, R4, R6, R5", 2},
    };
    IndexList seen = coverage_of("POPC R1, R2", "IMAD R3, R4, 0x3, R5");
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        IndexList coverage = coverage_of(cases[i].first, cases[i].second);
        assert_int_equal(count_new(&coverage, &seen), cases[i].added);
    }
}

static uint32_t count_marked(Bytes entry) {
    Arena arena = {0};
    uint8_t *counters = ARENA_ARRAY(&arena, uint8_t, CORPUS_COUNTERS);
    uint32_t count = 0;
    corpus_entry_mark(entry, counters);
    for (uint32_t i = 0; i < CORPUS_COUNTERS; i++)
        count += counters[i];
    arena_free(&arena);
    return count;
}

TEST(an_entry_is_a_kernel_file_with_its_coverage_unless_it_is_cut_short) {
    uint32_t coverage[] = {0, 77, CORPUS_COUNTERS - 1};
    GeneratorOptions options = test_generator_options("sm_90");
    Target target = target_default(target_kinds, &options.arch);
    Kernel kernel = generate_kernel(test_arena(), &options, NULL), reread;
    Bytes entry =
        corpus_entry(test_arena(), &target, &kernel, &(IndexList){coverage, COUNT_OF(coverage)});
    assert_int_equal(count_marked(entry), COUNT_OF(coverage));
    REQUIRE(corpus_entry_parse(test_arena(), &target, entry, &reread));
    kernel.launches.count = 1;
    check_same_answers(&options, &kernel, &reread);
    for (size_t cut = 1; cut < 40; cut++)
        assert_int_equal(count_marked((Bytes){entry.data, entry.size - cut}), 0);
    assert_int_equal(count_marked(bytes_of_string("\n// features: fffff -0001 00\n")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_opcode_operand_or_pair_is_one_counter_and_other_numbers_are_none),
        cmocka_unit_test(an_entry_is_a_kernel_file_with_its_coverage_unless_it_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
