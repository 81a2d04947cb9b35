/* Runs the snippets in data/, whose values were worked out from AMD's manuals. A line is
 *     INPUTS => INSTRUCTIONS => EXPECTED [=> DOUBT => EXPECTED WITH THAT DOUBT SWITCHED]
 * Inputs are REGISTER=VALUE, and instructions are parted by semicolons. What is expected is
 * REGISTER[@THREAD]=VALUE for each register of interest, or "fault", "hang" or "unsupported"
 * followed by a part of the detail. Two wavefronts run, with 256 bytes of LDS and 64 of scratch.
 * v60 is the thread's index, v62 four times that, and s[92:93] the address of DATA_ARGUMENT. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tests/runners/emulators/amdgpu/sessions.h"
#include "tests/support/test.h"

enum { THREADS = 128, MAX_EXPECTED = 8, MAX_FIELDS = 5 };
enum { INPUTS, INSTRUCTIONS, EXPECTED, DOUBT, EXPECTED_OTHERWISE };

#define DATA_ARGUMENT "u32[256]=0x83828180,0x07060504,0x0b0a0908,0x0f0e0d0c"

typedef struct Snippet {
    const char *fields[MAX_FIELDS];
    const char *place;
} Snippet;

typedef LIST(Snippet) SnippetList;

static StringList split(const char *text, const char *separator) {
    StringList parts = {0};
    for (const char *end = text; end; text = end ? end + strlen(separator) : text) {
        end = strstr(text, separator);
        size_t length = end ? (size_t)(end - text) : strlen(text);
        LIST_PUSH(test_arena(), &parts, arena_substring(test_arena(), text, length));
    }
    return parts;
}

static SnippetList read_snippets(const char *path) {
    SnippetList snippets = {0};
    StringList lines = split(test_read_file(path).data, "\n");
    for (uint32_t i = 0; i < lines.count; i++) {
        if (!lines.items[i][0] || lines.items[i][0] == '#')
            continue;
        StringList fields = split(lines.items[i], " => ");
        REQUIRE(fields.count == DOUBT || fields.count == MAX_FIELDS);
        Snippet snippet = {.place = arena_printf(test_arena(), "%s:%u", path, i + 1)};
        for (uint32_t field = 0; field < MAX_FIELDS; field++)
            snippet.fields[field] = field < fields.count ? fields.items[field] : "";
        LIST_PUSH(test_arena(), &snippets, snippet);
    }
    return snippets;
}

static RunStatus expected_status(const char *expected) {
    return string_starts_with(expected, "fault ")         ? RUN_FAULT
           : string_starts_with(expected, "hang ")        ? RUN_HANG
           : string_starts_with(expected, "unsupported ") ? RUN_UNSUPPORTED
                                                          : RUN_OK;
}

static void print_inputs(Text *out, const char *inputs) {
    StringList words = split(inputs, " ");
    LIST_EACH(word, &words) {
        const char *equals = strchr(*word, '=');
        if (!equals)
            continue;
        bool is_vector = (*word)[0] == 'v' && (*word)[1] != 'c';
        if (string_starts_with(*word, "scc="))
            text_printf(out, "s_cmp_eq_u32 1, %s\n", equals + 1);
        else
            text_printf(out, "%c_mov_b32 %.*s, %s\n", is_vector ? 'v' : 's', (int)(equals - *word),
                        *word, equals + 1);
    }
}

static void print_outputs(Text *out, const char *expected) {
    text_append(out, "s_waitcnt 0\ns_cselect_b32 s94, 1, 0\ns_mov_b64 exec, -1\n");
    StringList words = split(expected_status(expected) == RUN_OK ? expected : "s0", " ");
    REQUIRE(words.count <= MAX_EXPECTED);
    for (uint32_t i = 0; i < words.count; i++) {
        const char *name = string_starts_with(words.items[i], "scc=") ? "s94" : words.items[i];
        text_printf(out, "v_mov_b32 v61, %.*s\n", (int)strcspn(name, "@="), name);
        text_printf(out, "global_store_dword v62, v61, s[90:91] offset:%u\n", i * THREADS * 4);
    }
}

static void print_kernel(Text *out, const Snippet *snippet, uint32_t index, bool is_gfx90a) {
    text_printf(out, ".text\n.p2align 8\n.type k%u,@function\nk%u:\n", index, index);
    if (is_gfx90a)
        text_append(out, "s_mov_b64 s[84:85], s[0:1]\ns_add_u32 s84, s84, s7\n"
                         "s_addc_u32 s85, s85, 0\ns_mov_b64 s[0:1], s[4:5]\n");
    text_append(out, "s_load_dwordx2 s[90:91], s[0:1], 0\ns_load_dwordx2 s[92:93], s[0:1], 8\n"
                     "s_waitcnt 0\nv_mov_b32 v60, v0\nv_lshlrev_b32 v62, 2, v0\n");
    print_inputs(out, snippet->fields[INPUTS]);
    StringList instructions = split(snippet->fields[INSTRUCTIONS], ";");
    LIST_EACH(instruction, &instructions)
        text_printf(out, "%s\n", *instruction);
    print_outputs(out, snippet->fields[EXPECTED]);
    text_printf(out, "s_endpgm\n.size k%u, . - k%u\n.rodata\n.p2align 6\n.amdhsa_kernel k%u\n",
                index, index, index);
    text_append(out, is_gfx90a ? ".amdhsa_user_sgpr_private_segment_buffer 1\n"
                                 ".amdhsa_system_sgpr_private_segment_wavefront_offset 1\n"
                               : ".amdhsa_enable_private_segment 1\n");
    text_append(out, ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 16\n"
                     ".amdhsa_next_free_vgpr 96\n.amdhsa_accum_offset 64\n"
                     ".amdhsa_next_free_sgpr 96\n.amdhsa_float_denorm_mode_32 3\n"
                     ".amdhsa_group_segment_fixed_size 256\n"
                     ".amdhsa_private_segment_fixed_size 64\n.end_amdhsa_kernel\n");
}

static Bytes assemble_snippets(const char *processor, const SnippetList *snippets) {
    Text text = {0};
    for (uint32_t i = 0; i < snippets->count; i++)
        print_kernel(&text, &snippets->items[i], i, string_equal(processor, "gfx90a"));
    text_append(&text, ".amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.kernels:\n");
    for (uint32_t i = 0; i < snippets->count; i++)
        text_printf(&text,
                    "- {.name: k%u, .symbol: k%u.kd, .kernarg_segment_size: 16, .sgpr_count: 96, "
                    ".vgpr_count: 96, .group_segment_fixed_size: 256, .wavefront_size: 64, "
                    ".private_segment_fixed_size: 64, .kernarg_segment_align: 8, "
                    ".max_flat_workgroup_size: 128, .args: ["
                    "{.offset: 0, .size: 8, .value_kind: global_buffer}, "
                    "{.offset: 8, .size: 8, .value_kind: global_buffer}]}\n",
                    i, i);
    text_append(&text, "...\n.end_amdgpu_metadata\n");
    return gcn_test_assemble(processor, text_finish(&text, test_arena()).data);
}

/* Prints each difference, and returns how many there are. */
static unsigned count_differences(const Snippet *snippet, const Outcome *outcome,
                                  const char *expected) {
    RunStatus status = expected_status(expected);
    if (outcome->status != RUN_OK || status != RUN_OK) {
        if (outcome->status == status &&
            strstr(outcome->detail, expected + strcspn(expected, " ") + 1))
            return 0;
        print_error("%s: %s\n", snippet->place,
                    outcome->detail ? outcome->detail : "ran to its end");
        return 1;
    }
    unsigned differences = 0;
    StringList words = split(expected, " ");
    for (size_t i = 0; i < words.count; i++) {
        const char *thread = strchr(words.items[i], '@'), *equals = strchr(words.items[i], '=');
        REQUIRE(equals);
        size_t index = i * THREADS + (thread ? strtoul(thread + 1, NULL, 0) : 0);
        uint64_t actual = gcn_test_element(outcome, 0, index, sizeof(uint32_t));
        if (actual != (uint32_t)strtoll(equals + 1, NULL, 0)) {
            print_error("%s: 0x%" PRIx64 ", not %s\n", snippet->place, actual, words.items[i]);
            differences++;
        }
    }
    return differences;
}

static void run_snippets(const char *processor, const char *name) {
    SnippetList snippets = read_snippets(
        arena_printf(test_arena(), "tests/runners/emulators/amdgpu/data/%s.txt", name));
    assert_true(snippets.count > 0);
    RunnerSession *session = gcn_test_open(processor, assemble_snippets(processor, &snippets));
    Launch launch = test_launch("--block 128 --arg u32[1024] --arg " DATA_ARGUMENT);
    unsigned differences = 0;
    for (uint32_t i = 0; i < snippets.count; i++) {
        const Snippet *snippet = &snippets.items[i];
        RunRequest request = {arena_printf(test_arena(), "k%u", i), &launch, .junk = i};
        Outcome outcome = gcn_test_run(session, &request);
        differences += count_differences(snippet, &outcome, snippet->fields[EXPECTED]);
        if (!snippet->fields[DOUBT][0])
            continue;
        request.assumptions = gcn_test_assumption(snippet->fields[DOUBT]);
        assert_true(outcome.assumptions & request.assumptions);
        outcome = gcn_test_run(session, &request);
        differences += count_differences(snippet, &outcome, snippet->fields[EXPECTED_OTHERWISE]);
    }
    gcn_runner.close(session);
    assert_int_equal(differences, 0);
}

TEST(scalar_instructions) {
    run_snippets("gfx950", "scalar");
}

TEST(vector_integer_instructions) {
    run_snippets("gfx950", "integer");
}

TEST(float_instructions) {
    run_snippets("gfx950", "float");
}

TEST(cross_lane_and_matrix_instructions) {
    run_snippets("gfx950", "lanes");
}

TEST(memory_instructions_and_waits) {
    run_snippets("gfx950", "memory");
}

TEST(what_differs_on_older_processors) {
    run_snippets("gfx942", "gfx942");
    run_snippets("gfx90a", "gfx90a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalar_instructions),
        cmocka_unit_test(vector_integer_instructions),
        cmocka_unit_test(float_instructions),
        cmocka_unit_test(cross_lane_and_matrix_instructions),
        cmocka_unit_test(memory_instructions_and_waits),
        cmocka_unit_test(what_differs_on_older_processors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
