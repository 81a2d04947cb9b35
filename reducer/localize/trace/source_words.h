/* source_words.h: a source word is up to 32 bits of a value that the reference computed, as a
 * register might hold them: a narrow number, a word of a wide one, or packed elements of a vector.
 * It has its bits for each sample, in each thread that the value flow passes through. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_SOURCE_WORDS_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_SOURCE_WORDS_H
#include "reducer/localize/trace/trace_samples.h"

typedef enum CellState { CELL_ABSENT, CELL_EXACT, CELL_INEXACT } CellState;

typedef struct SourceCell {
    uint32_t bits;
    CellState state;
} SourceCell;

typedef struct SourceWord {
    const Instr *instr; /* NULL for a kernel's argument */
    unsigned width;
    SourceCell *cells; /* by sample, then by thread */
} SourceWord;

typedef struct SourceWords {
    LIST(SourceWord) words; /* in the order in which the reference first computed them */
    IndexList threads;
    uint32_t *columns; /* for each thread of the launch: its place in `threads`, or NO_INDEX */
    uint32_t thread_count;
    bool is_cut_short; /* there were too many */
} SourceWords;

/* Runs the reference on each sample. */
SourceWords source_words_collect(const TraceSamples *samples);
/* False if the thread has no exact value for it in that sample. */
bool source_word_bits(const SourceWords *words, const SourceWord *word, uint32_t sample,
                      uint32_t thread, uint32_t *bits);

#endif
