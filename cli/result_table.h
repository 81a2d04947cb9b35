/* result_table.h: what `check` prints for a folder: a row for each entry, and a column for
 * each compiler and runner. */
#ifndef LANESMITH_CLI_RESULT_TABLE_H
#define LANESMITH_CLI_RESULT_TABLE_H
#include "oracle/check/check.h"

typedef struct TableCell {
    uint32_t column;
    const char *text;
} TableCell;

typedef struct TableRow {
    const char *name;
    LIST(TableCell) cells;
    const char *title; /* a finding's, or NULL */
} TableRow;

/* Zeroed, it is empty. */
typedef struct ResultTable {
    Arena arena;
    bool names_targets; /* in full, not only by their kind */
    StringList columns;
    LIST(TableRow) rows;
    StringList footnotes;
} ResultTable;

/* `check` is NULL for an entry to which no target applies. */
void result_table_add_row(ResultTable *table, const char *name, const KernelCheck *check);
/* Prints it and frees it. A cell that has no result reads "not applicable". */
void result_table_finish(ResultTable *table);

#endif
