#include "generator/ir/idioms.h"
#include "tests/support/test.h"

TEST(an_idiom_parses_into_rows_types_and_atoms) {
    IdiomNode root =
        idiom_parse(test_arena(), "(smin/umin|ult (signed v4i8 Byte) (let t -0x80 0.5))");
    assert_int_equal(root.kind, IDIOM_ROW);
    REQUIRE(root.rows.count == 2 && root.operands.count == 2);
    assert_ptr_equal(root.rows.items[0].if_signed, ir_op("llvm.smin"));
    assert_ptr_equal(root.rows.items[0].if_unsigned, ir_op("llvm.umin"));
    assert_ptr_equal(root.rows.items[1].if_signed, ir_op("icmp ult"));

    const IdiomNode *cast = &root.operands.items[0], *let = &root.operands.items[1];
    assert_int_equal(cast->kind, IDIOM_SIGNED);
    assert_int_equal(cast->type.lanes, 4);
    assert_ptr_equal(cast->type.element, type_bits(8));
    assert_string_equal(cast->operands.items[0].rule, "Byte");
    assert_int_equal(let->letter, 't');
    assert_true(let->operands.items[0].integer == -128);
    assert_true(let->operands.items[1].real == 0.5);
}

static const IdiomRule *first_rule(const char *name) {
    for (uint32_t i = 0; i < ir_idiom_rule_count; i++)
        if (string_equal(ir_idiom_rules[i].name, name))
            return &ir_idiom_rules[i];
    test_fail_at(__FILE__, __LINE__, name);
}

/* A tree that has grown large takes only first rules, which must then come to an end. */
static void assert_ends(const IdiomNode *node, uint32_t depth) {
    REQUIRE(depth < ir_idiom_rule_count);
    if (node->kind == IDIOM_RULE) {
        IdiomNode first = idiom_parse(test_arena(), first_rule(node->rule)->text);
        assert_ends(&first, depth + 1);
    }
    LIST_EACH(operand, &node->operands)
        assert_ends(operand, depth);
}

TEST(every_name_has_rules_that_lie_together_and_end) {
    for (uint32_t i = 0; i < ir_idiom_count; i++) {
        IdiomNode idiom = idiom_parse(test_arena(), ir_idioms[i].text);
        assert_ends(&idiom, 0);
    }
    for (uint32_t i = 0; i < ir_idiom_rule_count; i++) {
        const IdiomRule *rule = &ir_idiom_rules[i];
        IdiomNode node = idiom_parse(test_arena(), rule->text);
        assert_ends(&node, 0);
        if (rule != first_rule(rule->name))
            assert_string_equal(rule->name, rule[-1].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idiom_parses_into_rows_types_and_atoms),
        cmocka_unit_test(every_name_has_rules_that_lie_together_and_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
