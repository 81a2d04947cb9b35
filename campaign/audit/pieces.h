/* pieces.h: a compiler's source, cut into pieces that fit a prompt.
 * The text itself chooses the cuts, so an edit leaves most other pieces of its file as they were.
 */
#ifndef LANESMITH_CAMPAIGN_AUDIT_PIECES_H
#define LANESMITH_CAMPAIGN_AUDIT_PIECES_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/text.h"

typedef struct Piece {
    const char *place; /* FILE:FIRST-LAST */
    const char *text;
    uint64_t key; /* of the text alone, so that it may move */
} Piece;

typedef LIST(Piece) PieceList;

/* Appends pieces of at most `most_bytes` that together are `text`, less any that are blank. */
void pieces_cut(Arena *arena, const char *path, Bytes text, size_t most_bytes, PieceList *pieces);
/* Cuts each of `paths` that is a file, and the source files under each that is a folder. */
bool pieces_load(Arena *arena, const StringList *paths, size_t most_bytes, PieceList *pieces,
                 Error *err);

#endif
