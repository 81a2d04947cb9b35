#include "cli/result_table.h"

#include <stdio.h>
#include <string.h>

#include "cli/columns.h"

#define NO_RESULT "not applicable"

/* Findings and the entries of crashes/ record a verdict; other kernels were never wrong. */
static bool was_wrong(const InputKernel *input) {
    return input->finding || strstr(input->kernel.original.data, " verdict: ");
}

/* Only then does agreement show that the bug has gone. */
static bool is_tried_as_found(Arena *arena, const InputKernel *input, const Target *target) {
    const Target *found = input->finding ? &input->finding->target : &input->target;
    return input->has_own_launch && target->options.count == found->options.count &&
           string_equal(target_comment_name(arena, target), target_comment_name(arena, found));
}

static const char *describe_result(Arena *arena, const KernelCheck *check,
                                   const TargetResult *result) {
    const InputKernel *input = &check->input;
    const Judgement *judgement = &result->judgement;
    const char *verdict = verdict_name(judgement->verdict);
    if (result->was_not_tried)
        return "could not try it";
    if (judgement->verdict == VERDICT_AGREE && was_wrong(input))
        return is_tried_as_found(arena, input, judge_target(result->judge))
                   ? "fixed"
                   : "agree (tried another way than it was found)";
    if (verdict_matches(judgement->verdict))
        return verdict;
    if (!verdict_blames_compiler(judgement->verdict))
        return arena_printf(arena, "undecided (%s)", verdict);
    const char *standing = was_wrong(input) ? "still wrong" : "wrong";
    return arena_printf(arena, "%s (%s, %s)",
                        judgement_is_confirmed_bug(judgement) ? standing : "undecided", verdict,
                        evidence_label(judgement->verdict, judgement->evidence));
}

/* Of several builds for one column, it shows the highest-ranked. */
static const char *cell_text(Arena *arena, const KernelCheck *check, const TargetResult *result) {
    const char *text = describe_result(arena, check, result);
    if (result->judgement.verdict == VERDICT_AGREE ||
        check->input.builds.count <= MAX_OF(check->input.asked.count, 1))
        return text;
    return arena_printf(arena, "%s on %s", text,
                        target_comment_name(arena, judge_target(result->judge)));
}

static bool row_has_column(const TableRow *row, uint32_t column) {
    LIST_EACH(cell, &row->cells) {
        if (cell->column == column)
            return true;
    }
    return false;
}

/* Entries bring their own architecture and level, so a column names those only if -t did. */
static uint32_t column_for(ResultTable *table, const TableRow *row, const InputKernel *input,
                           const Judge *judge) {
    const Target *target = judge_target(judge);
    const char *name = arena_printf(&table->arena, "%s %s on %s",
                                    table->names_targets || input->shipment.code.count > 1
                                        ? target_portable_name(&table->arena, target)
                                        : target->kind->name,
                                    judge_compiler_version(judge), judge_runner_name(judge));
    for (uint32_t i = 0; i < table->columns.count; i++)
        if (string_equal(table->columns.items[i], name) && !row_has_column(row, i))
            return i;
    LIST_PUSH(&table->arena, &table->columns, name);
    return table->columns.count - 1;
}

void result_table_add_row(ResultTable *table, const char *name, const KernelCheck *check) {
    Arena *arena = &table->arena;
    TableRow row = {arena_string(arena, name)};
    if (check && check->input.finding && check->input.finding->title)
        row.title = arena_string(arena, check->input.finding->title);
    for (uint32_t i = 0; check && i < check->results.count; i++) {
        const TargetResult *result = &check->results.items[i];
        if (!kernel_check_is_first_for_target(check, result))
            continue;
        TableCell cell = {column_for(table, &row, &check->input, result->judge),
                          cell_text(arena, check, result)};
        LIST_PUSH(arena, &row.cells, cell);
        bool is_of_library = check->input.shipment.absence;
        if (result->was_not_tried || (is_of_library && result->judgement.verdict != VERDICT_AGREE))
            LIST_PUSH(arena, &table->footnotes,
                      arena_printf(arena, "%s: %s", name, result->judgement.detail));
    }
    const Shipment *shipment = check ? &check->input.shipment : &(Shipment){0};
    if (shipment->absence && !shipment->code.count && !table->names_targets)
        LIST_PUSH(
            arena, &table->footnotes,
            arena_printf(arena, "%s: only a new build is judged: %s", name, shipment->absence));
    LIST_PUSH(arena, &table->rows, row);
}

/* Column 0 has the names, and row 0 the headings. Titles follow the results. */
static const char *text_at(const ResultTable *table, uint32_t row, uint32_t column) {
    if (column > table->columns.count) {
        const char *title = row ? table->rows.items[row - 1].title : "title";
        return title ? title : "";
    }
    if (row == 0)
        return column ? table->columns.items[column - 1] : "kernel";
    if (column == 0)
        return table->rows.items[row - 1].name;
    LIST_EACH(cell, &table->rows.items[row - 1].cells) {
        if (cell->column + 1 == column)
            return cell->text;
    }
    return NO_RESULT;
}

void result_table_finish(ResultTable *table) {
    StringList cells = {0};
    bool has_titles = false;
    LIST_EACH(row, &table->rows) {
        has_titles |= row->title != NULL;
    }
    uint32_t width = 1 + table->columns.count + has_titles;
    for (uint32_t row = 0; table->columns.count && row <= table->rows.count; row++)
        for (uint32_t column = 0; column < width; column++)
            LIST_PUSH(&table->arena, &cells, text_at(table, row, column));
    columns_print(&cells, width);
    LIST_EACH(footnote, &table->footnotes) {
        puts(*footnote);
    }
    fflush(stdout);
    arena_free(&table->arena);
}
