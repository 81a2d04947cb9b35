/* The generator draws from the table blindly, so ptxas has to accept whatever a row permits.
 * Large rows are sampled; set PTX_EVERY_FORM to try them whole after changing the table. */
#include <stdlib.h>
#include <string.h>

#include "core/ptx/editor.h"
#include "core/ptx/selector.h"
#include "tests/core/ptx/ptx_support.h"

enum { FORMS_PER_ROW = 24, NEWEST_VERSION = 90, REGISTERS_PER_SIZE = 8 };

/* Has one of everything that an operand can name. The forms go after its ret. */
static const char host[] =
    ".func callee() { ret; }\n"
    ".func (.param .align 16 .b8 out[16]) host(.param .align 16 .b8 in[16]) {\n"
    "  ret;\n}\n"
    ".entry kernel(.param .align 16 .b8 argument[16]) { ret; }\n";
enum { CALLEE, HOST, KERNEL };
enum { OUT, IN, ARGUMENT };

typedef struct Sample {
    Module *module;
    Function *function;
    Random *random;
} Sample;

static Operand new_register(const Sample *sample, uint32_t bits) {
    const Type *type = type_bits(bits);
    uint32_t skipped = random_below(sample->random, REGISTERS_PER_SIZE);
    for (uint32_t i = 0; i < sample->function->variables.count; i++)
        if (sample->function->variables.items[i].type == type && skipped-- == 0)
            return operand_variable(i, type);
    return operand_variable(function_add_variable(sample->module, sample->function, type, NULL),
                            type);
}

static Operand draw_item(const Sample *sample, const PtxOperand *wanted, uint32_t bits) {
    Random *random = sample->random;
    bool constant = wanted->role == PTX_SOURCE && random_percent(random, 30);
    if (constant || wanted->role == PTX_IMMEDIATE) {
        uint64_t value = random_next(random);
        if (wanted->domain == PTX_IN_RANGE)
            value = value & 1 ? wanted->low : wanted->high;
        return operand_constant(wanted->type, value | (wanted->domain == PTX_DIVISOR));
    }
    if (wanted->may_be_named && wanted->bits == 32 && random_percent(random, 30))
        return ptx_special((PtxSpecial)random_below(random, PTX_SPECIAL_COUNT));
    Operand operand = new_register(sample, bits);
    operand.negated = wanted->may_be_negated && random_percent(random, 50);
    operand.selector = ptx_selector_draw(wanted->select, random);
    return operand;
}

static Operand draw_address(const Sample *sample, const Instr *form) {
    uint32_t param = ptx_has(form, PTX_PARAM_ENTRY)                   ? ARGUMENT
                     : ptx_op_action(ptx_op_of(form)) == PTX_DO_STORE ? OUT
                                                                      : IN;
    Operand base = ptx_space(form) == SPACE_PARAM ? (Operand){OPERAND_SYMBOL, .index = param}
                                                  : new_register(sample, 64);
    return operand_address(test_arena(), base, 0);
}

static Operand draw_operand(const Sample *sample, const Instr *form, uint32_t index) {
    PtxOperand wanted = ptx_operand(form, index);
    Operand items[8] = {operand_block(0)};
    switch (wanted.role) {
    case PTX_ADDRESS: return draw_address(sample, form);
    case PTX_LABEL: return items[0];
    case PTX_LABELS: return operand_list(test_arena(), NULL, items, 1);
    case PTX_CALLEE: return (Operand){OPERAND_FUNCTION, .index = CALLEE};
    case PTX_RETURNS:
    case PTX_ARGUMENTS: return operand_list(test_arena(), NULL, items, 0);
    default: break;
    }
    uint32_t bits = wanted.bits;
    while (wanted.may_be_wider && bits < 64 && random_percent(sample->random, 50))
        bits *= 2;
    for (uint32_t i = 0; i < MAX_OF(wanted.items, 1); i++)
        items[i] = draw_item(sample, &wanted, bits);
    return wanted.items ? operand_list(test_arena(), NULL, items, wanted.items) : items[0];
}

static Instr *add_form(Module *module, const Instr *form, Random *random) {
    Function *function = &module->functions.items[ptx_has(form, PTX_PARAM_ENTRY) ? KERNEL : HOST];
    Sample sample = {module, function, random};
    Operand operands[PTX_MAX_OPERANDS];
    for (uint32_t i = 0; i < ptx_operand_count(form); i++)
        operands[i] = draw_operand(&sample, form, i);
    uint32_t index = function_add_block(module, function, NULL);
    Block *block = &function->blocks.items[index];
    LIST_PUSH(test_arena(), &block->instrs, ptx_build_form(test_arena(), form, operands));
    return block->instrs.items;
}

typedef struct Generation {
    const char *name, *earlier;
} Generation;

/* Tries one form of each row, and those that the earlier architecture lacks. Each goes into a
 * module of the least version that the table claims for it. */
static void ptxas_accepts_forms(void **state) {
    const Generation *generation = *state;
    const char *name = generation->name;
    Arch arch = test_nvidia_arch(name),
         earlier = test_nvidia_arch(generation->earlier ? generation->earlier : name);
    Random random = random_seeded(arch.number);
    Module *by_version[NEWEST_VERSION + 1] = {0};
    for (uint32_t row = 0; row < ptx_op_count(); row++) {
        const PtxOp *op = ptx_op_at(row);
        if (op->since.version > NEWEST_VERSION)
            continue;
        uint32_t count = ptx_form_count(op);
        bool whole = count <= FORMS_PER_ROW || getenv("PTX_EVERY_FORM");
        for (uint32_t i = 0; ptx_op_available(op, &arch) && i <= (whole ? count : FORMS_PER_ROW);
             i++) {
            Instr form = whole && i ? ptx_form_at(op, i - 1) : ptx_form_draw(op, &arch, &random);
            assert_true((whole && i) || ptx_form_available(&form, &arch));
            if (i && (!ptx_form_available(&form, &arch) ||
                      (generation->earlier && ptx_form_available(&form, &earlier))))
                continue;
            uint32_t version = MAX_OF(ptx_form_version(&form), ptx_arch_version(&arch));
            if (!by_version[version]) {
                by_version[version] = test_read_ptx(host);
                by_version[version]->arch = arch;
            }
            add_form(by_version[version], &form, &random);
        }
    }
    for (size_t version = 0; version < COUNT_OF(by_version); version++) {
        if (!by_version[version])
            continue;
        const char *text = test_print_ptx(by_version[version]);
        assert_contains(text,
                        arena_printf(test_arena(), ".version %zu.%zu", version / 10, version % 10));
        assert_ptxas_accepts(text, name);
        assert_string_equal(test_print_ptx(test_read_ptx(text)), text);
    }
}

/* Else a reduced kernel would be filed in a form that has no meaning. */
TEST(a_form_that_loses_a_modifier_still_reads) {
    enum { DRAWS = 8, MOST_MODIFIERS = 4 };
    Random random = random_seeded(1);
    uint32_t dropped = 0;
    for (uint32_t row = 0; row < ptx_op_count(); row++) {
        const PtxOp *op = ptx_op_at(row);
        Module *module = test_read_ptx(host);
        for (uint32_t i = 0; i < DRAWS * MOST_MODIFIERS; i++) {
            Instr form = ptx_form_at(op, random_below(&random, ptx_form_count(op)));
            dropped +=
                ptx_editor.drop_modifier(add_form(module, &form, &random), i % MOST_MODIFIERS);
        }
        test_read_ptx(test_print_ptx(module));
    }
    assert_true(dropped > ptx_op_count());
}

static const Instr *only_form(const char *spelling) {
    PtxForms forms = ptx_forms_spelled(spelling, strlen(spelling));
    REQUIRE(forms.count == 1);
    return forms.items;
}

TEST(availability_follows_the_suffix_of_the_target) {
    static const struct {
        const char *spelling, *arch;
        bool available;
    } cases[] = {
        {"add.u16x2", "sm_89", false},
        {"add.u16x2", "sm_90", true},
        {"fence.sc.cluster", "sm_80", false},
        {"cvt.rn.f16x2.e2m1x2", "sm_90a", false},
        {"cvt.rn.f16x2.e2m1x2", "sm_120", false},
        {"cvt.rn.f16x2.e2m1x2", "sm_120f", true},
        {"redux.sync.min.f32", "sm_103a", true},
        {"redux.sync.min.f32", "sm_120a", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arch arch = test_nvidia_arch(cases[i].arch);
        assert_int_equal(ptx_form_available(only_form(cases[i].spelling), &arch),
                         cases[i].available);
    }
}

TEST(only_the_order_of_types_matters_in_a_spelling) {
    assert_memory_equal(only_form("atom.add.global.gpu.u32.relaxed")->choices,
                        only_form("atom.relaxed.gpu.global.add.u32")->choices, INSTR_CHOICES);
    assert_ptr_equal(only_form("cvt.rn.f32.s32")->types[0], type_float(FLOAT_F32));
    static const char *const absent[] = {"cvt.rn.s32.f32", "add.sat.u32", "add",
                                         "add.s32.s32",    "ad.s32",      "add..s32",
                                         "cvt.sat.s32.s16"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_int_equal(ptx_forms_spelled(absent[i], strlen(absent[i])).count, 0);
}

TEST(unspecified_bits_follow_the_manual) {
    static const struct {
        const char *spelling;
        uint64_t unspecified;
    } cases[] = {
        {"add.rn.ftz.f32", 0},
        {"mul.rn.f32", 0},
        {"mul.f32", UINT64_MAX},
        {"mul.rn.ftz.f16x2", 0x04000400},
        {"fma.rn.relu.bf16", 0x8000},
        {"cvt.rn.relu.tf32.f32", 0x80001fff},
        {"cvt.rn.satfinite.relu.e2m3x2.f32", 0x2020},
        {"ex2.approx.f32", UINT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(ptx_unspecified_bits(only_form(cases[i].spelling)), cases[i].unspecified);
}

TEST(effects_follow_the_action_and_the_carry) {
    assert_int_equal(ptx_effects(only_form("add.s32")), 0);
    assert_int_equal(ptx_effects(only_form("addc.cc.u32")),
                     EFFECT_READS_CARRY | EFFECT_WRITES_CARRY);
    assert_int_equal(ptx_effects(only_form("ld.global.u32")), EFFECT_READS_MEMORY);
    assert_int_equal(ptx_effects(only_form("ld.acquire.gpu.u32")),
                     EFFECT_READS_MEMORY | EFFECT_SYNCHRONISES);
    assert_int_equal(ptx_effects(only_form("exit")), EFFECT_LEAVES);
}

TEST(selectors_survive_printing) {
    Random random = random_seeded(1);
    for (unsigned i = 0; i < 1000; i++) {
        PtxSelect select =
            (PtxSelect)random_between(&random, PTX_SELECT_PART, PTX_SELECT_BYTE_MASK);
        uint16_t selector = ptx_selector_draw(select, &random);
        assert_true(ptx_selector_fits(select, selector));
        Text text = {0};
        ptx_selector_print(selector, &text);
        assert_int_equal(ptx_selector_parse(text.data + 1, text.size - 1), selector);
        text_free(&text);
    }
}

TEST(ptxas_reads_every_simd_selector_that_is_drawn) {
    enum { DRAWS = 200 * 1000 };
    static const struct {
        PtxSelect select;
        const char *before, *after;
        unsigned count; /* with the absent one, and without .b1024 */
    } places[] = {
        {PTX_SELECT_BYTES, "vadd4.u32.u32.u32 a, a", ", a, a;", 4096},
        {PTX_SELECT_BYTE_MASK, "vadd4.u32.u32.u32 a", ", a, a, a;", 16},
        {PTX_SELECT_HALVES, "vadd2.u32.u32.u32 a, a", ", a, a;", 17},
        {PTX_SELECT_HALF_MASK, "vadd2.u32.u32.u32 a", ", a, a, a;", 4},
    };
    Random random = random_seeded(1);
    Text text = {0};
    text_append(&text, ".version 8.0\n.target sm_90\n.entry k() {\n.reg .b32 a;\nret;\n");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bool *seen = ARENA_ARRAY(test_arena(), bool, UINT16_MAX + 1);
        unsigned count = 0;
        for (unsigned draw = 0; draw < DRAWS; draw++) {
            uint16_t selector = ptx_selector_draw(places[i].select, &random);
            if (seen[selector])
                continue;
            seen[selector] = true;
            count++;
            text_append(&text, places[i].before);
            if (selector)
                ptx_selector_print(selector, &text);
            text_append(&text, places[i].after);
            text_append_char(&text, '\n');
        }
        assert_int_equal(count, places[i].count);
    }
    text_append(&text, "}\n");
    assert_ptxas_accepts(text.data, "sm_90");
    text_free(&text);
}

#define ON(name, earlier)                                                                          \
    {                                                                                              \
        "ptxas accepts forms on " name, ptxas_accepts_forms, .initial_state = &(Generation) {      \
            name, earlier                                                                          \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        ON("sm_75", NULL),
        ON("sm_80", "sm_75"),
        ON("sm_86", "sm_80"),
        ON("sm_89", "sm_86"),
        ON("sm_90", "sm_89"),
        ON("sm_100", "sm_90"),
        ON("sm_100a", "sm_100"),
        ON("sm_103f", "sm_100"),
        ON("sm_110a", "sm_100"),
        ON("sm_120", "sm_100"),
        ON("sm_121a", "sm_100"),
        cmocka_unit_test(availability_follows_the_suffix_of_the_target),
        cmocka_unit_test(only_the_order_of_types_matters_in_a_spelling),
        cmocka_unit_test(unspecified_bits_follow_the_manual),
        cmocka_unit_test(effects_follow_the_action_and_the_carry),
        cmocka_unit_test(selectors_survive_printing),
        cmocka_unit_test(ptxas_reads_every_simd_selector_that_is_drawn),
        cmocka_unit_test(a_form_that_loses_a_modifier_still_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
