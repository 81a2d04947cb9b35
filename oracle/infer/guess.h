/* guess.h: the choices that make one launch of a Shape. */
#ifndef LANESMITH_ORACLE_INFER_GUESS_H
#define LANESMITH_ORACLE_INFER_GUESS_H
#include "oracle/infer/shape.h"

typedef enum Temper {
    TEMPER_TAME, /* small whole numbers, which suit sizes, indices and exact sums */
    TEMPER_RANDOM,
    TEMPER_EDGE,
    TEMPER_ZERO, /* for a buffer that is only written */
} Temper;

typedef struct Choice {
    Temper temper;
    uint32_t seed;
    uint32_t size;  /* a tame integer's value; below 2, a tame buffer holds only 0 and 1 */
    uint64_t bytes; /* of a buffer */
    bool flipped;   /* a doubtful field is taken the other way */
} Choice;

typedef struct Guess {
    Launch geometry; /* without arguments */
    Choice *choices; /* for each field */
} Guess;

Guess guess_copy(Arena *arena, const Shape *shape, const Guess *guess);
static inline bool choice_is_pointer(const Field *field, const Choice *choice) {
    return field->is_pointer != (choice->flipped && field->is_doubtful);
}
/* Fails if the launch passes a limit. */
bool guess_launch(Arena *arena, const Shape *shape, const Guess *guess, Launch *launch, Error *err);

#endif
