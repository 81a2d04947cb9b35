/* Looks rows up in the tables of spellings. */
#include "core/ir/cxx/spellings.h"

#include <string.h>

#include "core/base/map.h"

typedef LIST(const CxxSpelling *) Spellings;

static Spellings spellings_of(const char *row) {
    static const CxxSpellingGroup *const groups[] = {&cxx_cuda_spellings, &cxx_hip_spellings,
                                                     &cxx_integer_spellings, &cxx_float_spellings};
    static Arena arena;
    static Map by_row;
    static LIST(Spellings) lists;
    uint32_t index;
    for (size_t i = 0, end = lists.count ? 0 : COUNT_OF(groups); i < end; i++) {
        for (const CxxSpelling *each = groups[i]->rows; each < groups[i]->rows + groups[i]->count;
             each++) {
            if (!map_find(&by_row, each->row, strlen(each->row), &index)) {
                index = lists.count;
                map_put(&arena, &by_row, each->row, strlen(each->row), index);
                LIST_PUSH(&arena, &lists, (Spellings){0});
            }
            LIST_PUSH(&arena, &lists.items[index], each);
        }
    }
    return map_find(&by_row, row, strlen(row), &index) ? lists.items[index] : (Spellings){0};
}

static CxxTypes class_of(const Type *type) {
    static const CxxTypes floats[FLOAT_FORMAT_COUNT] = {[FLOAT_F16] = CXX_F16,
                                                        [FLOAT_BF16] = CXX_BF16,
                                                        [FLOAT_F32] = CXX_F32,
                                                        [FLOAT_F64] = CXX_F64};
    static const struct {
        uint32_t bits;
        CxxTypes exactly, below;
    } integers[] = {{1, CXX_I1},
                    {8, CXX_I8, CXX_BELOW_16},
                    {16, CXX_I16, CXX_BELOW_16},
                    {32, CXX_I32, CXX_BELOW_32},
                    {64, CXX_I64, CXX_BELOW_64},
                    {128, CXX_I128, CXX_BELOW_128}};
    if (type->kind == TYPE_FLOAT)
        return floats[type->format];
    for (size_t i = 0; type->kind == TYPE_BITS && i < COUNT_OF(integers); i++)
        if (type->bits <= integers[i].bits)
            return type->bits == integers[i].bits ? integers[i].exactly : integers[i].below;
    return 0;
}

static bool fits(const Type *type, CxxTypes set) {
    return !type || !set || class_of(type_scalar(type)) & set;
}

const CxxSpelling *cxx_find_spelling(const Arch *arch, const char *row, const Type *source,
                                     const Type *result, CxxFacts facts, uint32_t field) {
    Spellings spellings = spellings_of(row);
    LIST_EACH(item, &spellings) {
        const CxxSpelling *each = *item;
        if (each->field == field && !(each->needs & ~facts) &&
            !((each->needs ^ facts) & CXX_WHOLE_VECTOR) && each->chips & ir_chip_of(arch) &&
            fits(source, each->sources) && fits(result, each->results))
            return each;
    }
    return NULL;
}

bool cxx_wants_sign(const char *row, uint32_t source) {
    const char placeholder[] = {'$', 's', (char)('0' + source), '\0'};
    Spellings spellings = spellings_of(row);
    LIST_EACH(each, &spellings) {
        if (!(*each)->needs && (*each)->text && strstr((*each)->text, placeholder))
            return true;
    }
    return false;
}
