/* collection.h: `check` on a folder of kernels, such as a campaign's or crashes/:
 * a table of its entries against compilers. */
#ifndef LANESMITH_CLI_COLLECTION_H
#define LANESMITH_CLI_COLLECTION_H
#include "cli/results.h"

/* A folder, but not a finding's. */
bool is_collection(Arena *arena, const char *path);
/* A campaign's findings, best first; or else the kernel files and findings below the folder. */
bool collection_list(Arena *arena, const char *folder, StringList *paths, Error *err);

typedef struct TableCell {
    uint32_t column;
    const char *text;
} TableCell;

typedef struct TableRow {
    const char *name;
    LIST(TableCell) cells;
} TableRow;

/* Zeroed, it is empty. */
typedef struct ResultTable {
    Arena arena;
    bool names_targets; /* in full, not only by their kind */
    StringList columns;
    LIST(TableRow) rows;
} ResultTable;

void table_add_row(ResultTable *table, const char *folder, const Input *input,
                   const ResultList *results);
/* Prints it and frees it. A cell that has no result reads "not applicable". */
void table_finish(ResultTable *table);

#endif
