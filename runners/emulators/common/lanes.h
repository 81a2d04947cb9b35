/* lanes.h: a lane is one thread of a warp or wavefront, and a mask has a bit for each lane. */
#ifndef LANESMITH_RUNNERS_EMULATORS_COMMON_LANES_H
#define LANESMITH_RUNNERS_EMULATORS_COMMON_LANES_H
#include <stdbool.h>
#include <stdint.h>

#define LOWEST_LANE(mask)                                                                          \
    ((uint32_t)(sizeof(mask) > sizeof(uint32_t) ? __builtin_ctzll(mask)                            \
                                                : __builtin_ctz((uint32_t)(mask))))

/* Declares `lane`, and sets it to each lane of a mask of 32 or 64 bits, lowest first. The mask is
 * evaluated once. `lane` has its type, which gives the quickest code for both widths. */
#define EACH_LANE(lane, mask)                                                                      \
    for (__typeof__((mask) + 0U) lane##_rest_ = (mask), lane;                                      \
         lane##_rest_ && (lane = LOWEST_LANE(lane##_rest_), true);                                 \
         lane##_rest_ &= lane##_rest_ - 1)

#endif
