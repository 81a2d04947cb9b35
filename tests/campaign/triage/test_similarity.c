#include "campaign/triage/code_symptoms.h"
#include "campaign/triage/similarity.h"
#include "tests/support/test.h"

typedef struct Symptom {
    Aspect aspect;
    const char *words;
} Symptom;

#define WRONG_CODE(...) wrong_code((const Symptom[]){__VA_ARGS__, {ASPECT_COUNT}})
#define MISTAKE(name)                                                                              \
    {ASPECT_MISTAKE, name}, {ASPECT_MISTAKE_IN_KIND, name}, {                                      \
        ASPECT_POSSIBLE_MISTAKES, name                                                             \
    }
#define DOT_PRODUCT                                                                                \
    {ASPECT_KINDS, "multiply"}, {ASPECT_KINDS, "add"}, {ASPECT_CURES, "dot-instructions"}, {       \
        ASPECT_WRONG_OPCODE, "v_dot4_u32_u8"                                                       \
    }

static BugSignature wrong_code(const Symptom *symptoms) {
    BugSignature signature = {"title", .verdict = VERDICT_MISCOMPILE, .stage = "llc"};
    for (; symptoms->aspect != ASPECT_COUNT; symptoms++)
        symptoms_add(test_arena(), &signature.symptoms, symptoms->aspect, "%s", symptoms->words);
    return signature;
}

static BugSignature crash(const char *message, const char *kind) {
    BugSignature signature = WRONG_CODE({ASPECT_KINDS, kind});
    signature.verdict = VERDICT_COMPILER_CRASH;
    symptoms_add_message(test_arena(), &signature.symptoms, message);
    return signature;
}

static CauseMatch match(BugSignature form, BugSignature own) {
    Causes causes = {test_arena()};
    cause_add_form(&causes, causes_add(&causes, "id"), &form);
    return causes_match(&causes, &own);
}

static bool is_repeat(BugSignature form, BugSignature own) {
    return match(form, own).same != NULL;
}

static BugSignature negation_into(const char *kind, const char *opcode) {
    return WRONG_CODE({ASPECT_KINDS, "negate"}, {ASPECT_KINDS, kind},
                      MISTAKE("zero-addend-ignored"), {ASPECT_FAULTY_KIND, "negate"},
                      {ASPECT_VALUES, "zero-sign"}, {ASPECT_WRONG_OPCODE, opcode},
                      {ASPECT_WRONG_MODIFIERS, "neg"});
}

TEST(another_consumer_makes_no_other_cause) {
    assert_true(is_repeat(negation_into("float multiply", "v_mul_f32"),
                          negation_into("fptrunc", "v_cvt_f16_f32")));
}

TEST(one_instruction_with_two_mistakes_has_two_causes) {
    BugSignature form = WRONG_CODE(DOT_PRODUCT, MISTAKE("other-opcode"));
    assert_true(
        is_repeat(form, WRONG_CODE(DOT_PRODUCT, MISTAKE("other-opcode"), {ASPECT_KINDS, "logic"})));
    assert_false(is_repeat(form, WRONG_CODE(DOT_PRODUCT, MISTAKE("truncated"))));
}

static BugSignature operation_on(const char *opcode, const char *type) {
    return WRONG_CODE({ASPECT_KINDS, opcode}, {ASPECT_OPCODES, opcode}, {ASPECT_TYPES, type});
}

TEST(a_near_miss_names_what_it_resembles) {
    BugSignature form = operation_on("bfe", "64-bit");
    CauseMatch near = match(form, operation_on("bfe", "16-bit"));
    assert_true(!near.same && near.similar);
    CauseMatch far = match(form, operation_on("brev", "16-bit"));
    assert_true(!far.same && !far.similar);
}

static BugSignature wrong_after(const char *pass, const char *kind) {
    return WRONG_CODE({ASPECT_FAULTY_PASS, pass}, {ASPECT_KINDS, kind}, {ASPECT_OPCODES, kind});
}

TEST(a_faulty_pass_makes_kernels_similar_and_another_keeps_them_apart) {
    CauseMatch shared =
        match(wrong_after("structurizecfg", "add"), wrong_after("structurizecfg", "shift"));
    assert_true(!shared.same && shared.similar);
    assert_null(
        match(wrong_after(SYMPTOM_NONE, "add"), wrong_after(SYMPTOM_NONE, "shift")).similar);
    BugSignature form = WRONG_CODE(DOT_PRODUCT, {ASPECT_FAULTY_PASS, SYMPTOM_NONE});
    assert_true(is_repeat(form, WRONG_CODE(DOT_PRODUCT)));
    assert_false(is_repeat(form, WRONG_CODE(DOT_PRODUCT, {ASPECT_FAULTY_PASS, "structurizecfg"})));
}

TEST(a_form_that_the_cure_does_not_cure_is_another_cause) {
    BugSignature form = negation_into("fptrunc", "v_cvt_f16_f32");
    BugSignature own = negation_into("fptrunc", "v_cvt_f16_f32");
    symptoms_add(test_arena(), &form.symptoms, ASPECT_CURES, "fma-mix");
    assert_true(is_repeat(form, own));
    symptoms_add(test_arena(), &own.symptoms, ASPECT_NOT_CURES, "fma-mix");
    assert_false(is_repeat(form, own));
    assert_false(is_repeat(own, form));
}

TEST(a_version_that_fixes_only_one_of_them_keeps_them_apart) {
    BugSignature fixed = WRONG_CODE(DOT_PRODUCT), open = fixed;
    fixed.newest_affected = open.newest_affected = "22.1.8";
    fixed.fixed_in = "23.1.3";
    assert_true(is_repeat(fixed, open));
    open.newest_affected = "23.1.3";
    assert_false(is_repeat(fixed, open));
    assert_false(is_repeat(open, fixed));
}

TEST(stages_and_evidence_keep_causes_apart) {
    BugSignature form = WRONG_CODE(DOT_PRODUCT), in_opt = form, doubtful = form, endless = form;
    in_opt.stage = "opt";
    doubtful.is_unconfirmed = true;
    endless.verdict = VERDICT_HANG;
    assert_true(is_repeat(form, endless));
    assert_false(is_repeat(form, in_opt));
    assert_false(is_repeat(form, doubtful));
    assert_false(is_repeat(doubtful, form));
    form.is_disputed = true;
    assert_true(is_repeat(form, doubtful));
    doubtful.is_disputed = true;
    assert_false(is_repeat(doubtful, form));
}

TEST(a_crash_goes_by_its_diagnostic_or_else_by_its_kernel) {
    const char *segfault = "llc ended with signal 11: Running pass 'Instruction Selection'";
    assert_true(is_repeat(crash("llc: Cannot select: bf16 = fmaxnum", "float min or max"),
                          crash("llc: Cannot select: bf16 = fminnum", "select")));
    assert_true(is_repeat(crash(segfault, "fpext"), crash(segfault, "fpext")));
    assert_false(is_repeat(crash(segfault, "fpext"), crash(segfault, "select")));
}

TEST(a_stored_signature_matches_as_before) {
    BugSignature own = negation_into("fptrunc", "v_cvt_f16_f32"), read;
    own.fixed_in = "23.1.3";
    json_t *stored = signature_to_json(&own);
    REQUIRE(signature_from_json(test_arena(), stored, &read));
    assert_true(is_repeat(read, own));
    assert_string_equal(read.fixed_in, own.fixed_in);
    json_object_del(stored, "revision");
    REQUIRE(signature_from_json(test_arena(), stored, &read));
    assert_true(read.is_outdated);
    json_decref(stored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_consumer_makes_no_other_cause),
        cmocka_unit_test(one_instruction_with_two_mistakes_has_two_causes),
        cmocka_unit_test(a_near_miss_names_what_it_resembles),
        cmocka_unit_test(a_faulty_pass_makes_kernels_similar_and_another_keeps_them_apart),
        cmocka_unit_test(a_form_that_the_cure_does_not_cure_is_another_cause),
        cmocka_unit_test(a_version_that_fixes_only_one_of_them_keeps_them_apart),
        cmocka_unit_test(stages_and_evidence_keep_causes_apart),
        cmocka_unit_test(a_crash_goes_by_its_diagnostic_or_else_by_its_kernel),
        cmocka_unit_test(a_stored_signature_matches_as_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
