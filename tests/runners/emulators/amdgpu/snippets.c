#include "tests/runners/emulators/amdgpu/snippets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runners/emulators/amdgpu/machine/emulator.h"
#include "runners/emulators/amdgpu/ops/opcodes.h"
#include "tests/runners/emulators/amdgpu/sessions.h"
#include "tests/runners/emulators/amdgpu/uses.h"
#include "tests/runners/emulators/cases.h"
#include "tests/support/test.h"

enum { THREADS = 128, MAX_EXPECTED = 8 };

#define DATA_ARGUMENT "u32[256]=0x83828180,0x07060504,0x0b0a0908,0x0f0e0d0c"

static Map executed_rows;

SnippetList snippets_read(const char *path) {
    enum { INPUTS, INSTRUCTIONS, EXPECTED, ASSUMPTION, EXPECTED_OTHERWISE, FIELDS };
    SnippetList snippets = {0};
    StringList lines = case_split(test_read_file(path).data, "\n");
    for (uint32_t i = 0; i < lines.count; i++) {
        if (!lines.items[i][0] || lines.items[i][0] == '#')
            continue;
        StringList fields = case_split(lines.items[i], " => ");
        REQUIRE(fields.count == ASSUMPTION || fields.count == FIELDS);
        Snippet snippet = {arena_printf(test_arena(), "%s:%u", path, i + 1), fields.items[INPUTS],
                           fields.items[INSTRUCTIONS], fields.items[EXPECTED]};
        if (fields.count == FIELDS) {
            snippet.assumption = fields.items[ASSUMPTION];
            snippet.expected_otherwise = fields.items[EXPECTED_OTHERWISE];
        }
        LIST_PUSH(test_arena(), &snippets, snippet);
    }
    return snippets;
}

static StringList expected_words(const char *expected) {
    return expected[0] && case_expected_status(expected) == RUN_OK ? case_split(expected, " ")
                                                                   : (StringList){0};
}

static void print_inputs(Text *out, const char *inputs) {
    StringList words = case_split(inputs, " ");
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
    StringList words = expected_words(expected);
    REQUIRE(words.count <= MAX_EXPECTED);
    for (uint32_t i = 0; i < words.count; i++) {
        const char *name = string_starts_with(words.items[i], "scc=") ? "s94" : words.items[i];
        text_printf(out, "v_mov_b32 v61, %.*s\n", (int)strcspn(name, "@="), name);
        text_printf(out, "global_store_dword v62, v61, s[90:91] offset:%u\n", i * THREADS * 4);
    }
}

static void print_vector_file(Text *out, bool stores) {
    for (unsigned i = 0; i < SNIPPET_REGISTERS; i += 4) {
        text_printf(out,
                    stores ? "global_store_dwordx4 v63, v[%u:%u]"
                           : "global_load_dwordx4 v[%u:%u], v63",
                    i, i + 3);
        text_printf(out, ", s[92:93] offset:%u\n", 4 * i);
    }
    text_append(out, "s_waitcnt 0\n");
}

static void print_kernel(Text *out, const Snippet *snippet, uint32_t index, bool is_gfx90a) {
    text_printf(out, ".text\n.p2align 8\n.type k%u,@function\nk%u:\n", index, index);
    if (is_gfx90a)
        text_append(out, "s_mov_b64 s[84:85], s[0:1]\ns_add_u32 s84, s84, s7\n"
                         "s_addc_u32 s85, s85, 0\ns_mov_b64 s[0:1], s[4:5]\n");
    text_append(out, "s_load_dwordx2 s[90:91], s[0:1], 0\ns_load_dwordx2 s[92:93], s[0:1], 8\n"
                     "s_waitcnt 0\nv_mov_b32 v60, v0\nv_lshlrev_b32 v62, 2, v0\n"
                     "v_lshlrev_b32 v63, 8, v0\n");
    if (snippet->before)
        print_vector_file(out, false);
    print_inputs(out, snippet->inputs);
    text_printf(out, "begin%u:\n", index);
    StringList instructions = case_split(snippet->instructions, ";");
    LIST_EACH(instruction, &instructions)
        text_printf(out, "%s\n", *instruction);
    text_printf(out, "end%u:\n", index);
    print_outputs(out, snippet->expected);
    if (snippet->after)
        print_vector_file(out, true);
    text_printf(out, "s_endpgm\n.size k%u, . - k%u\n.rodata\n.p2align 6\n.amdhsa_kernel k%u\n",
                index, index, index);
    text_append(out, is_gfx90a ? ".amdhsa_user_sgpr_private_segment_buffer 1\n"
                                 ".amdhsa_system_sgpr_private_segment_wavefront_offset 1\n"
                               : ".amdhsa_enable_private_segment 1\n");
    text_append(out, ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 16\n"
                     ".amdhsa_next_free_vgpr 96\n.amdhsa_accum_offset 64\n"
                     ".amdhsa_next_free_sgpr 96\n.amdhsa_float_denorm_mode_32 3\n"
                     ".amdhsa_group_segment_fixed_size 4096\n"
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
                    ".vgpr_count: 96, .group_segment_fixed_size: 4096, .wavefront_size: 64, "
                    ".private_segment_fixed_size: 64, .kernarg_segment_align: 8, "
                    ".max_flat_workgroup_size: 128, .args: ["
                    "{.offset: 0, .size: 8, .value_kind: global_buffer}, "
                    "{.offset: 8, .size: 8, .value_kind: global_buffer}]}\n",
                    i, i);
    text_append(&text, "...\n.end_amdgpu_metadata\n");
    return gcn_test_assemble(processor, text_finish(&text, test_arena()).data);
}

static unsigned count_lane_differences(const Snippet *snippet, const Outcome *outcome) {
    VectorFile actual;
    memcpy(&actual, outcome->buffers[1].bytes, sizeof actual);
    for (unsigned lane = 0; lane < SNIPPET_LANES; lane++) {
        for (unsigned i = 0; i < SNIPPET_REGISTERS; i++) {
            uint32_t word = actual.lanes[lane].v[i], expected = snippet->after->lanes[lane].v[i];
            if (word == expected)
                continue;
            print_error("%s: 0x%" PRIx32 ", not v%u@%u=0x%" PRIx32 "\n", snippet->place, word, i,
                        lane, expected);
            return 1;
        }
    }
    return 0;
}

/* Prints each difference, and returns how many there are. */
static unsigned count_differences(const Snippet *snippet, const Outcome *outcome,
                                  const char *expected) {
    RunStatus status = case_expected_status(expected);
    if (outcome->status != RUN_OK || status != RUN_OK) {
        if (outcome->status == status &&
            strstr(outcome->detail, expected + strcspn(expected, " ") + 1))
            return 0;
        print_error("%s: %s\n", snippet->place,
                    outcome->detail ? outcome->detail : "ran to its end");
        return 1;
    }
    unsigned differences = snippet->after ? count_lane_differences(snippet, outcome) : 0;
    StringList words = expected_words(expected);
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

static uint32_t assumption_named(const char *name) {
    for (unsigned bit = 0; gcn_runner.assumption_names[bit]; bit++) {
        if (string_equal(gcn_runner.assumption_names[bit], name))
            return 1U << bit;
    }
    test_fail_at(__FILE__, __LINE__, name);
}

static unsigned run_snippet(GcnEmulator *emulator, const Snippet *snippet, uint32_t index) {
    Launch launch =
        test_launch(snippet->before ? "--block 64 --arg u32[1024] --arg u32[4096]"
                                    : "--block 128 --arg u32[1024] --arg " DATA_ARGUMENT);
    if (snippet->before)
        launch.args.items[1].bytes = (const uint8_t *)snippet->before;
    RunRequest request = {arena_printf(test_arena(), "k%u", index), &launch,
                          .max_steps = GCN_TEST_STEPS, .junk = index};
    Outcome outcome;
    Error err;
    REQUIRE_OK(gcn_emulator_run(emulator, test_arena(), &request, &outcome, &err), err);
    unsigned differences = count_differences(snippet, &outcome, snippet->expected);
    if (!snippet->assumption)
        return differences;
    request.assumptions = assumption_named(snippet->assumption);
    assert_true(outcome.assumptions & request.assumptions);
    REQUIRE_OK(gcn_emulator_run(emulator, test_arena(), &request, &outcome, &err), err);
    return differences + count_differences(snippet, &outcome, snippet->expected_otherwise);
}

static uint64_t word_of_label(const GcnEmulator *emulator, const char *label, uint32_t index) {
    uint64_t offset = 0;
    REQUIRE(gcn_symbol_offset(&emulator->object, arena_printf(test_arena(), "%s%u", label, index),
                              0, &offset));
    return offset / WORD_BYTES;
}

/* The emulator decodes an instruction when a wavefront first reaches it. */
static void note_executed_rows(const GcnEmulator *emulator, uint32_t index) {
    uint64_t end = word_of_label(emulator, "end", index);
    for (uint64_t word = word_of_label(emulator, "begin", index); word < end; word++) {
        const GcnInstruction *instruction = emulator->instructions[word];
        if (!instruction || instruction->unsupported)
            continue;
        const char *name = instruction->opcode->name;
        map_put(test_arena(), &executed_rows, name, strlen(name), 0);
    }
}

void snippets_run(const char *processor, const SnippetList *snippets) {
    REQUIRE(snippets->count > 0);
    Arch arch;
    GcnEmulator emulator;
    Error err;
    REQUIRE_OK(arch_parse(ARCH_AMD, processor, &arch, &err), err);
    GcnOpcodeTable opcodes = gcn_opcode_table(test_arena(), &arch);
    gcn_test_check_uses(&opcodes);
    REQUIRE_OK(gcn_emulator_open(&emulator, &arch, &opcodes, &err), err);
    REQUIRE_OK(gcn_emulator_load(&emulator, assemble_snippets(processor, snippets), &err), err);

    unsigned differences = 0;
    for (uint32_t i = 0; i < snippets->count; i++) {
        const Snippet *snippet = &snippets->items[i];
        differences += run_snippet(&emulator, snippet, i);
        if (case_expected_status(snippet->expected) != RUN_UNSUPPORTED)
            note_executed_rows(&emulator, i);
    }
    gcn_emulator_close(&emulator);
    assert_int_equal(differences, 0);
}

bool snippets_have_executed(const char *row) {
    uint32_t unused = 0;
    return map_find(&executed_rows, row, strlen(row), &unused);
}
