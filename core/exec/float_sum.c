#include "core/exec/float_sum.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#include "core/exec/machine_state.h"

/* The additions to a cell since something else wrote it. */
struct FloatSum {
    uint64_t bits;         /* after the latest */
    uint64_t addend;       /* the latest */
    uint32_t thread, time; /* of the latest */
    uint32_t terms;        /* that are not zero, the cell's first value among them */
    bool is_contended;     /* two of them were not ordered */
    bool has_unlike_addends;
    int lowest_bit; /* the exponent of the lowest set bit of any term */
    double total_of_magnitudes;
};

static void add_term(FloatSum *sum, FloatFormat format, uint64_t bits) {
    double magnitude = fabs(float_to_double(format, bits));
    if (magnitude == 0)
        return;
    sum->terms++;
    sum->total_of_magnitudes += magnitude;
    if (!isfinite(magnitude))
        return;
    int exponent;
    uint64_t significand = (uint64_t)ldexp(frexp(magnitude, &exponent), DBL_MANT_DIG);
    int lowest_bit = exponent - DBL_MANT_DIG + (int)count_trailing_zeros(significand, 64);
    sum->lowest_bit = MIN_OF(sum->lowest_bit, lowest_bit);
}

/* Whether every partial sum is a normal number of the format, so that nothing rounds or flushes. */
static bool never_rounds(const FloatSum *sum, FloatFormat format) {
    return sum->lowest_bit >= 1 - float_bias(format) &&
           sum->total_of_magnitudes <= float_to_double(format, float_largest(format)) &&
           sum->total_of_magnitudes <
               ldexp(1, sum->lowest_bit + (int)float_mantissa_bits(format) + 1);
}

static FloatSum *find_sum(Machine *machine, MemoryRef ref, size_t offset, bool *is_new) {
    const uint64_t key[] = {ref.object->id, ref.offset + offset};
    uint32_t index = machine->float_sums.count;
    *is_new = !map_find(&machine->float_sums_by_cell, (const char *)key, sizeof key, &index);
    if (*is_new) {
        LIST_PUSH(machine->arena, &machine->float_sums, (FloatSum){0});
        map_put(machine->arena, &machine->float_sums_by_cell,
                arena_copy(machine->arena, key, sizeof key), sizeof key, index);
    }
    return &machine->float_sums.items[index];
}

bool float_sum_add(Machine *machine, const Thread *thread, MemoryRef ref, size_t offset,
                   const FloatAddition *addition) {
    const Causality *causality = &machine->causality;
    const ThreadClocks *clocks = &causality->threads[thread->index];
    bool is_new;
    FloatSum *sum = find_sum(machine, ref, offset, &is_new);
    if (is_new || sum->bits != addition->old) {
        *sum = (FloatSum){.addend = addition->addend, .thread = thread->id, .lowest_bit = INT_MAX};
        add_term(sum, addition->format, addition->old);
    }
    sum->is_contended |=
        sum->thread != thread->id &&
        vector_clock_time(&causality->pool, clocks->before, sum->thread) < sum->time;
    sum->has_unlike_addends |= sum->addend != addition->addend || addition->may_be_combined;
    sum->bits = addition->sum;
    sum->addend = addition->addend;
    sum->thread = thread->id;
    sum->time = clocks->time;
    add_term(sum, addition->format, addition->addend);
    return !sum->is_contended || !sum->has_unlike_addends || sum->terms <= 2 ||
           never_rounds(sum, addition->format);
}
