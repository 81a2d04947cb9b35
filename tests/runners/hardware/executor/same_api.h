/* same_api.h: compile-time comparisons of our declarations with a vendor's header. */
#ifndef LANESMITH_TESTS_RUNNERS_HARDWARE_EXECUTOR_SAME_API_H
#define LANESMITH_TESTS_RUNNERS_HARDWARE_EXECUTOR_SAME_API_H

#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #theirs)
#define SAME_PROTOTYPE(function, table, field)                                                     \
    _Static_assert(                                                                                \
        __builtin_types_compatible_p(__typeof__(&function), __typeof__(((table *)0)->field)),      \
        #function)

#endif
