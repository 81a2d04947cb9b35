/* Matrix instructions, which a whole warp runs together. */
#include "generator/ptx/floats.h"
#include "generator/ptx/memory.h"
#include "generator/ptx/operands.h"
#include "generator/ptx/warp.h"
#include "generator/storage.h"

enum { ROW_BYTES_OF_MATRIX = 16, MATRIX_COST = 6 };

/* PTX leaves the order and the rounding of a float product's sums open, so they must be exact.
 * Elements of A are 4 or 6, of B 4 to 7, and of C 5 or 7, with either sign. Any sum of 32
 * products and C is then below 2^11, which even f16 holds, and odd, so never a zero of doubtful
 * sign. */
static Operand small_whole_numbers(Generator *gen, const PtxOperand *spec, uint32_t source) {
    static const struct { double least, greatest; } ranges[] = {{4, 6}, {4, 7}, {5, 7}};
    FloatFormat format = type_scalar(spec->type)->format;
    if (format == FLOAT_TF32)
        format = FLOAT_F32;
    uint64_t least = float_from_double(format, ranges[source].least);
    uint64_t free =
        (least ^ float_from_double(format, ranges[source].greatest)) | float_sign_bit(format);
    for (uint32_t width = float_width(format); width < spec->bits; width *= 2) {
        least |= least << width;
        free |= free << width;
    }
    Operand bits = pool_integer(gen, spec->bits);
    if (spec->bits == 32)
        return EMIT_VALUE(gen, "lop3.b32", 32, bits, word(free), word(least), word(AND_THEN_OR));
    bits = EMIT_VALUE(gen, "and.b64", 64, bits, constant_bits(64, free));
    return EMIT_VALUE(gen, "or.b64", 64, bits, constant_bits(64, least));
}

static void compute_matrix(Generator *gen, Draft *draft) {
    for (uint32_t index = 1; index < ptx_operand_count(&draft->form); index++) {
        PtxOperand spec = ptx_operand(&draft->form, index);
        Operand items[MAX_ITEMS];
        if (!is_float(spec.type))
            continue;
        for (uint32_t i = 0; i < spec.items; i++)
            items[i] = small_whole_numbers(gen, &spec, index - 1);
        draft->operands[index] = operand_list(gen->arena, NULL, items, spec.items);
    }
    draft_emit(gen, draft);
    draft_publish_exact(gen, draft);
}

static void synchronise_warp(Generator *gen) {
    EMIT(gen, "bar.warp.sync", 0, word(UINT32_MAX));
}

/* Each lane fills a row of its own, and names the row of another lane of its warp. */
static void move_through_shared(Generator *gen, Draft *draft) {
    uint32_t size = dim3_volume(gen->block_size) * ROW_BYTES_OF_MATRIX;
    Operand rows = ptx_declare(gen, SPACE_SHARED, size, NULL), index = storage_block_index(gen);
    Place own = {.space = SPACE_SHARED, .size = ROW_BYTES_OF_MATRIX, .align = ROW_BYTES_OF_MATRIX};
    own.pointer = ptx_advance(gen, rows, SPACE_SHARED, index, ROW_BYTES_OF_MATRIX);
    Place named = own;
    index = EMIT_VALUE(gen, "xor.b32", 32, index, word(random_below(gen->random, 32)));
    named.pointer = ptx_advance(gen, rows, SPACE_SHARED, index, ROW_BYTES_OF_MATRIX);

    own.uninitialised = true;
    ptx_store_any(gen, &own);
    synchronise_warp(gen);
    draft->operands[form_find_role(&draft->form, PTX_ADDRESS)] =
        ptx_address(gen, &draft->form, &named);
    draft_emit(gen, draft);
    synchronise_warp(gen);
    if (draft->form.result_count)
        draft_publish_exact(gen, draft);
    else
        ptx_load_any(gen, &own);
}

void ptx_matrix(Generator *gen) {
    const Group *group = draw_group(gen, &ptx_state(gen)->catalogue->groups[FEATURE_MATRIX]);
    Draft draft = {.form = draw_form(gen, group)};
    note_feature(gen, FEATURE_MATRIX);
    gen->emitted += MATRIX_COST;
    if (form_find_role(&draft.form, PTX_ADDRESS) == NO_INDEX)
        compute_matrix(gen, &draft);
    else
        move_through_shared(gen, &draft);
}
