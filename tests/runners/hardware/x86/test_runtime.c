/* A fault in a runtime library would be blamed on llc, so the conversions that baseline x86-64
 * leaves to them are compared with core/numeric. */
#include <inttypes.h>
#include <string.h>

#include "tests/runners/hardware/x86/native.h"

enum { SAMPLES = 20000, WIDE_BITS = 128 };

/* An integer type has no format. */
typedef struct Kind {
    const char *name;
    FloatFormat format;
} Kind;

static const Kind f64 = {"double", FLOAT_F64}, f32 = {"float", FLOAT_F32},
                  f16 = {"half", FLOAT_F16}, bf16 = {"bfloat", FLOAT_BF16},
                  i128 = {"i128", FLOAT_FORMAT_COUNT};

typedef struct Cast {
    const char *operation;
    const Kind *from, *to;
} Cast;

static const Cast casts[] = {
    {"fptrunc", &f32, &bf16}, {"fptrunc", &f64, &bf16}, {"fptrunc", &f32, &f16},
    {"fptrunc", &f64, &f16},  {"fpext", &f16, &f32},    {"fpext", &f16, &f64},
    {"sitofp", &i128, &f16},  {"sitofp", &i128, &f32},  {"sitofp", &i128, &f64},
    {"uitofp", &i128, &f16},  {"uitofp", &i128, &f32},  {"uitofp", &i128, &f64},
};

/* Each thread converts the next 16-byte slot in place. */
static const char *kernels(void) {
    Text ir = {0};
    text_append(&ir, "@next = global i64 0\n");
    for (size_t i = 0; i < COUNT_OF(casts); i++)
        text_printf(&ir,
                    "define void @cast%zu(ptr %%slots) {\n"
                    "  %%index = atomicrmw add ptr @next, i64 1 monotonic\n"
                    "  %%slot = getelementptr i128, ptr %%slots, i64 %%index\n"
                    "  %%from = load %s, ptr %%slot\n"
                    "  %%to = %s %s %%from to %s\n"
                    "  store i128 0, ptr %%slot\n"
                    "  store %s %%to, ptr %%slot\n"
                    "  ret void\n}\n",
                    i, casts[i].from->name, casts[i].operation, casts[i].from->name,
                    casts[i].to->name, casts[i].to->name);
    return text_finish(&ir, test_arena()).data;
}

static Uint128 draw(const Kind *kind, Random *random) {
    if (kind != &i128)
        return float_random_edge(kind->format, random);
    /* A few set bits make ties and near ties. */
    Uint128 value = 0;
    for (uint32_t bits = random_between(random, 1, 4), top = random_between(random, 1, WIDE_BITS);
         bits; bits--)
        value |= (Uint128)1 << random_below(random, top);
    return random_percent(random, 30) ? -value : value;
}

static uint64_t right_answer(const Cast *cast, Uint128 input) {
    if (cast->from != &i128)
        return float_convert(cast->to->format, cast->from->format, FLOAT_IEEE, (uint64_t)input);
    return float_from_integer(cast->to->format, FLOAT_IEEE, input,
                              string_equal(cast->operation, "sitofp"));
}

TEST(library_conversions_round_correctly) {
    Opened cpu = native_open(kernels(), "x86-64", "-O1");
    Random random = random_seeded(1);
    static Uint128 inputs[SAMPLES];
    for (const Cast *cast = casts; cast < casts + COUNT_OF(casts); cast++) {
        for (size_t i = 0; i < SAMPLES; i++)
            inputs[i] = draw(cast->from, &random);
        Arg slots = {ARG_BUFFER, type_unsigned(8), .count = sizeof inputs, .bytes = (void *)inputs};
        Launch launch = {{SAMPLES, 1, 1}, {1, 1, 1}, .args = {&slots, 1, 1}};
        RunRequest request = request_for(arena_printf(test_arena(), "cast%td", cast - casts), "");
        request.launch = &launch;
        Outcome outcome = must_serve(cpu, request);
        detail_of(outcome, RUN_OK);
        for (size_t i = 0; i < SAMPLES; i++) {
            uint64_t got, right = right_answer(cast, inputs[i]);
            memcpy(&got, outcome.buffers[0].bytes + i * sizeof *inputs, sizeof got);
            FloatFormat format = cast->to->format;
            if (got != right && !(float_is_nan(format, got) && float_is_nan(format, right)))
                fail_msg("%s %s 0x%" PRIx64 " to %s gave 0x%" PRIx64 ", not 0x%" PRIx64,
                         cast->operation, cast->from->name, (uint64_t)inputs[i], cast->to->name,
                         got, right);
        }
    }
    close_opened(cpu);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(library_conversions_round_correctly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
