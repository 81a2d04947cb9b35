/* docs/coverage.md is what this program makes of the instruction tables.
 * With UPDATE_DOCS set, it writes the page instead of comparing it. */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/ir/table.h"
#include "core/ptx/suffix.h"
#include "core/ptx/table.h"
#include "tests/support/test.h"

#define PAGE "docs/coverage.md"

static const char introduction[] = "# What is covered\n\n"
                                   "These tables are produced from the instruction tables, which "
                                   "drive the readers, the references\n"
                                   "and the generator. To refresh them: `UPDATE_DOCS=1 make "
                                   "unit-tests ONLY=tests/docs`. Approximate\n"
                                   "instructions are read but never compared.\n";

typedef struct Chip {
    ArchFamily family;
    const char *name;
} Chip;

static const Chip ptx_chips[] = {{ARCH_NVIDIA, "sm_75"},  {ARCH_NVIDIA, "sm_80"},
                                 {ARCH_NVIDIA, "sm_89"},  {ARCH_NVIDIA, "sm_90"},
                                 {ARCH_NVIDIA, "sm_100"}, {ARCH_NVIDIA, "sm_100a"},
                                 {ARCH_NVIDIA, "sm_120a"}};
static const Chip ir_chips[] = {
    {ARCH_X86, "x86-64-v3"}, {ARCH_NVIDIA, "sm_80"}, {ARCH_NVIDIA, "sm_90"},
    {ARCH_AMD, "gfx90a"},    {ARCH_AMD, "gfx942"},   {ARCH_AMD, "gfx950"},
    {ARCH_AMD, "gfx1030"},   {ARCH_AMD, "gfx1100"},  {ARCH_AMD, "gfx1201"}};

static const char *const ir_family_names[IR_FAMILY_COUNT] = {
    [IR_FAMILY_INTEGER] = "integer",
    [IR_FAMILY_INTEGER_PARTIAL] = "integer, partly defined",
    [IR_FAMILY_SHIFT] = "shift",
    [IR_FAMILY_DIVIDE] = "divide",
    [IR_FAMILY_COMPARE] = "compare",
    [IR_FAMILY_CAST] = "cast",
    [IR_FAMILY_SELECT] = "select",
    [IR_FAMILY_VECTOR] = "vector",
    [IR_FAMILY_REDUCE] = "reduce",
    [IR_FAMILY_FLOAT] = "float",
    [IR_FAMILY_FLOAT_PARTIAL] = "float, partly defined",
    [IR_FAMILY_APPROXIMATE] = "approximate",
    [IR_FAMILY_CONVERT] = "convert",
    [IR_FAMILY_THREAD] = "thread",
    [IR_FAMILY_MEMORY] = "memory",
    [IR_FAMILY_ATOMIC] = "atomic",
    [IR_FAMILY_BARRIER] = "barrier",
    [IR_FAMILY_WARP] = "warp",
    [IR_FAMILY_MATRIX] = "matrix",
    [IR_FAMILY_CONTROL] = "control",
    [IR_FAMILY_HINT] = "hint",
};

static Arch arch_of(Chip chip) {
    Arch arch;
    Error err;
    REQUIRE_OK(arch_parse(chip.family, chip.name, &arch, &err), err);
    return arch;
}

static const char *ptx_family_name(PtxFamily family) {
    static const char *const names[PTX_FAMILY_COUNT] = {
        [PTX_FAMILY_INTEGER] = "integer",
        [PTX_FAMILY_BIT] = "bit",
        [PTX_FAMILY_COMPARE] = "compare",
        [PTX_FAMILY_CONVERT] = "convert",
        [PTX_FAMILY_MOVE] = "move",
        [PTX_FAMILY_CARRY] = "carry",
        [PTX_FAMILY_PACKED] = "packed",
        [PTX_FAMILY_VIDEO] = "video",
        [PTX_FAMILY_FLOAT] = "float",
        [PTX_FAMILY_LOW_PRECISION] = "low-precision",
        [PTX_FAMILY_APPROXIMATE] = "approximate",
        [PTX_FAMILY_MEMORY] = "memory",
        [PTX_FAMILY_ATOMIC] = "atomic",
        [PTX_FAMILY_ASYNC] = "async",
        [PTX_FAMILY_CONTROL] = "control",
        [PTX_FAMILY_BARRIER] = "barrier",
        [PTX_FAMILY_WARP] = "warp",
        [PTX_FAMILY_MATRIX] = "matrix",
    };
    return names[family];
}

static void add_name(Text *names, const char *name) {
    const char *word = arena_printf(test_arena(), " `%s`", name);
    if (!strstr(text_string(names), word))
        text_append(names, word);
}

static void count_forms(const PtxOp *op, uint32_t *counts, Text *types) {
    Arch archs[COUNT_OF(ptx_chips)];
    bool has_type[UINT8_MAX + 1] = {false};
    for (size_t chip = 0; chip < COUNT_OF(ptx_chips); chip++)
        archs[chip] = arch_of(ptx_chips[chip]);
    for (uint32_t index = 0; index < ptx_form_count(op); index++) {
        Instr form = ptx_form_at(op, index);
        for (size_t chip = 0; chip < COUNT_OF(ptx_chips); chip++)
            counts[chip] += ptx_form_available(&form, &archs[chip]);
        for (size_t i = 0; i < INSTR_CHOICES && form.choices[i]; i++)
            has_type[form.choices[i]] = ptx_suffix_type((PtxSuffix)form.choices[i]) != NULL;
    }
    for (size_t suffix = 0; suffix < COUNT_OF(has_type); suffix++)
        if (has_type[suffix])
            add_name(types, ptx_suffix_spelling((PtxSuffix)suffix));
}

static void print_ptx_family(PtxFamily family, Text *page) {
    uint32_t counts[COUNT_OF(ptx_chips)] = {0};
    Text names = {0}, types = {0};
    for (uint32_t row = 0; row < ptx_op_count(); row++) {
        if (ptx_op_at(row)->family == family) {
            add_name(&names, ptx_op_at(row)->opcode.name);
            count_forms(ptx_op_at(row), counts, &types);
        }
    }
    text_printf(page, "| %s |%s |%s |", ptx_family_name(family), text_string(&names),
                text_string(&types));
    for (size_t chip = 0; chip < COUNT_OF(ptx_chips); chip++)
        text_printf(page, " %u |", counts[chip]);
    text_append_char(page, '\n');
    text_free(&names);
    text_free(&types);
}

static void print_ptx(Text *page) {
    text_append(page, "\n## PTX: the ptxas target\n\nThe numbers count forms: an opcode with one "
                      "choice of types and modifiers.\n\n| Family | Instructions | Types |");
    for (size_t chip = 0; chip < COUNT_OF(ptx_chips); chip++)
        text_printf(page, " %s |", ptx_chips[chip].name);
    text_append(page, "\n|---|---|---|");
    for (size_t chip = 0; chip < COUNT_OF(ptx_chips); chip++)
        text_append(page, "--:|");
    text_append_char(page, '\n');
    for (PtxFamily family = 0; family < PTX_FAMILY_COUNT; family++)
        print_ptx_family(family, page);
}

/* A bit for each of ir_chips. */
static uint32_t chips_with(const IrOp *op) {
    uint32_t chips = 0;
    for (size_t chip = 0; chip < COUNT_OF(ir_chips); chip++) {
        Arch arch = arch_of(ir_chips[chip]);
        chips |= (uint32_t)ir_op_available(op, &arch, 0) << chip;
    }
    return chips;
}

static void print_ir_row(IrFamily family, uint32_t chips, const uint32_t *chips_by_row,
                         Text *page) {
    Text names = {0};
    for (uint32_t row = 0; row < ir_op_count(); row++) {
        const char *name = ir_op_at(row)->opcode.name;
        if (ir_op_at(row)->family == family && chips_by_row[row] == chips)
            add_name(&names, name + (string_starts_with(name, "llvm.") ? strlen("llvm.") : 0));
    }
    if (!names.size)
        return;
    bool everywhere = chips == low_mask(COUNT_OF(ir_chips));
    text_printf(page, "| %s |%s", ir_family_names[family],
                everywhere ? " all"
                : chips    ? ""
                           : " other chips");
    for (size_t chip = 0; !everywhere && chip < COUNT_OF(ir_chips); chip++)
        if (chips >> chip & 1)
            text_printf(page, " %s", ir_chips[chip].name);
    text_printf(page, " |%s |\n", text_string(&names));
    text_free(&names);
}

static void print_ir(Text *page) {
    uint32_t *chips_by_row = ARENA_ARRAY(test_arena(), uint32_t, ir_op_count());
    for (uint32_t row = 0; row < ir_op_count(); row++)
        chips_by_row[row] = chips_with(ir_op_at(row));
    text_append(page, "\n## LLVM IR: the x86, nvptx and amdgpu targets\n\nWith LLVM 22. Intrinsics "
                      "are shown without their `llvm.`.\n\n| Family | Architectures | Instructions "
                      "and intrinsics |\n|---|---|---|\n");
    for (IrFamily family = 0; family < IR_FAMILY_COUNT; family++)
        for (uint32_t chips = 1U << COUNT_OF(ir_chips); chips-- > 0;)
            print_ir_row(family, chips, chips_by_row, page);
}

TEST(the_page_matches_the_tables) {
    Text text = {0};
    text_append(&text, introduction);
    print_ptx(&text);
    print_ir(&text);
    Bytes page = text_finish(&text, test_arena());
    Error err;
    if (getenv("UPDATE_DOCS"))
        REQUIRE_OK(file_replace(PAGE, page, &err), err);
    if (!string_equal(test_read_file(PAGE).data, page.data))
        fail_msg(PAGE " is out of date; its first paragraph says how to refresh it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_matches_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
