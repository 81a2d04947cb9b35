/* lanes.h: a lane is one thread of a warp or wavefront, and a mask has a bit for each lane. */
#ifndef LANESMITH_RUNNERS_EMULATORS_COMMON_LANES_H
#define LANESMITH_RUNNERS_EMULATORS_COMMON_LANES_H
#include <stdbool.h>
#include <stdint.h>

/* Declares `lane`, and sets it to each lane of a mask of up to 64 bits, lowest first. The mask is
 * evaluated once. The outer loop only declares a variable of another type. */
#define EACH_LANE(lane, mask)                                                                      \
    for (uint64_t lane##_rest_ = (mask); lane##_rest_; lane##_rest_ = 0)                           \
        for (uint32_t lane;                                                                        \
             lane##_rest_ && (lane = (uint32_t)__builtin_ctzll(lane##_rest_), true);               \
             lane##_rest_ &= lane##_rest_ - 1)

#endif
