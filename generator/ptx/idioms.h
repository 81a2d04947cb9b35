/* idioms.h: the PTX idioms and their notation.
 * An idiom is a few instructions of the kind that programmers write and compilers match. Each is
 * written as in assembly: a spelling, a name for the result, and the sources.
 *
 * In a spelling:
 *   x|y               either, between two dots
 *   # and @           the idiom's width, and twice that
 *   $ and *           its float type, and some rounding
 *   any               any plain step of the mix, which is likely to take the source shown
 * A source is an earlier result, or:
 *   a, b, c           values from the pool, each the same throughout the idiom
 *   ?                 anything
 *   x, y              integer constants, each the same throughout
 *   k, width-k        a bit position, and the width less that
 *   width-1           the position of the sign
 *   mask, ~mask       the bits below k, and the others
 *   0, 1, -1          those integers
 *   0.0, 1.0, 2^n     those floats, and a small power of two, with either sign */
#ifndef LANESMITH_GENERATOR_PTX_IDIOMS_H
#define LANESMITH_GENERATOR_PTX_IDIOMS_H
#include <stdint.h>

enum { PTX_IDIOM_STEPS = 4 };

typedef const char *PtxIdiom[PTX_IDIOM_STEPS]; /* NULL after the last */

extern const PtxIdiom ptx_integer_idioms[], ptx_float_idioms[];
extern const uint32_t ptx_integer_idiom_count, ptx_float_idiom_count;

#endif
