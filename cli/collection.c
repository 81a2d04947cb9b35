#include "cli/collection.h"

#include <string.h>

#include "campaign/store/finding.h"
#include "campaign/view/summary.h"
#include "core/base/file.h"

#define NO_RESULT "not applicable"

bool is_collection(Arena *arena, const char *path) {
    return folder_exists(path) && !is_finding_folder(arena, path);
}

static bool list_findings(Arena *arena, const char *folder, StringList *paths, Error *err) {
    CampaignStatus status;
    bool ok = campaign_read_status(folder, &status, err);
    rank_findings(&status.tally);
    LIST_EACH(finding, &status.tally.findings) {
        LIST_PUSH(arena, paths,
                  path_join(arena, path_join(arena, folder, "findings"), finding->id));
    }
    tally_free(&status.tally);
    return ok;
}

static bool list_files(Arena *arena, const char *folder, StringList *paths, Error *err) {
    StringList names = {0};
    if (!folder_list(arena, folder, &names, err))
        return false;
    LIST_EACH(name, &names) {
        const char *path = path_join(arena, folder, *name);
        if (is_collection(arena, path)) {
            if (!file_is_link(path) && !list_files(arena, path, paths, err))
                return false;
        } else if (folder_exists(path) || string_ends_with(path, ".ptx") ||
                   string_ends_with(path, ".ll")) {
            LIST_PUSH(arena, paths, path);
        }
    }
    return true;
}

bool collection_list(Arena *arena, const char *folder, StringList *paths, Error *err) {
    if (is_campaign_folder(arena, folder))
        return list_findings(arena, folder, paths, err);
    return list_files(arena, folder, paths, err) &&
           (paths->count || FAIL(err, "%s holds no .ptx or .ll file, finding or campaign", folder));
}

/* Findings and the entries of crashes/ record a verdict; other kernels were never wrong. */
static bool was_wrong(const Input *input) {
    return input->provenance || strstr(input->kernel.original.data, " verdict: ");
}

static const char *cell_text(Arena *arena, const Input *input, const Judgement *judgement) {
    const char *verdict = verdict_name(judgement->verdict);
    if (judgement->verdict == VERDICT_AGREE)
        return was_wrong(input) ? "fixed" : verdict;
    if (!verdict_blames_compiler(judgement->verdict))
        return arena_printf(arena, NO_RESULT " (%s)", verdict);
    return arena_printf(arena, "%s (%s, %s)", was_wrong(input) ? "still wrong" : "wrong", verdict,
                        evidence_label(judgement->verdict, judgement->evidence));
}

static bool row_has_column(const TableRow *row, uint32_t column) {
    LIST_EACH(cell, &row->cells) {
        if (cell->column == column)
            return true;
    }
    return false;
}

/* Entries bring their own architecture and level, so a column names those only if -t did. */
static uint32_t column_for(ResultTable *table, const TableRow *row, const Judge *judge) {
    const Target *target = judge_target(judge);
    const char *name = arena_printf(
        &table->arena, "%s %s on %s",
        table->names_targets ? target_portable_name(&table->arena, target) : target->kind->name,
        judge_compiler_version(judge), judge_runner_name(judge));
    for (uint32_t i = 0; i < table->columns.count; i++)
        if (string_equal(table->columns.items[i], name) && !row_has_column(row, i))
            return i;
    LIST_PUSH(&table->arena, &table->columns, name);
    return table->columns.count - 1;
}

void table_add_row(ResultTable *table, const char *folder, const Input *input,
                   const ResultList *results) {
    const char *name = input->path + strlen(folder);
    TableRow row = {arena_string(&table->arena, name + (*name == '/'))};
    LIST_EACH(result, results) {
        TableCell cell = {column_for(table, &row, result->judge),
                          cell_text(&table->arena, input, &result->judgement)};
        LIST_PUSH(&table->arena, &row.cells, cell);
    }
    LIST_PUSH(&table->arena, &table->rows, row);
}

/* Column 0 has the names, and row 0 the headings. */
static const char *text_at(const ResultTable *table, uint32_t row, uint32_t column) {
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

void table_finish(ResultTable *table) {
    uint32_t last = table->columns.count;
    size_t *widths = ARENA_ARRAY(&table->arena, size_t, last + 1);
    for (uint32_t row = 0; row <= table->rows.count; row++)
        for (uint32_t column = 0; column < last; column++)
            widths[column] = MAX_OF(widths[column], strlen(text_at(table, row, column)) + 2);
    for (uint32_t row = 0; table->rows.count && row <= table->rows.count; row++)
        for (uint32_t column = 0; column <= last; column++)
            printf("%-*s%s", (int)widths[column], text_at(table, row, column),
                   column == last ? "\n" : "");
    arena_free(&table->arena);
}
