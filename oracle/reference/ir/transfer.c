/* Moves values of any type to and from memory whose access has been checked. */
#include "oracle/reference/ir/run.h"

enum { WORD_BITS = 64, WORD_BYTES = 8 };

/* `width` is a whole number of bytes. */
static IrValue read_number(MemoryRef ref, size_t offset, unsigned width) {
    if (width <= WORD_BITS)
        return ir_from_memory(memory_read(ref, offset, width / 8), width);
    IrValue halves[] = {read_number(ref, offset, WORD_BITS),
                        read_number(ref, offset + WORD_BYTES, width - WORD_BITS)};
    return ir_gather_bits(halves, WORD_BITS, 0, width);
}

/* The same, but a known word is built in place, which unoptimised code gains much from. */
static void read_element(MemoryRef ref, size_t offset, unsigned width, IrValue *element) {
    if (width > WORD_BITS) {
        *element = read_number(ref, offset, width);
        return;
    }
    Value word = memory_read(ref, offset, width / 8);
    if (value_is_known(word))
        *element = (IrValue){word.bits, IR_ALL_KNOWN, .line = word.line, .object = word.object,
                             .bases = word.bases};
    else
        *element = ir_from_memory(word, width);
}

static void write_number(MemoryRef ref, size_t offset, unsigned width, const IrValue *value) {
    for (unsigned at = 0; at < MIN_OF(width, IR_MAX_WIDTH); at += WORD_BITS)
        memory_write(ref, offset + at / 8, MIN_OF(width - at, WORD_BITS) / 8,
                     ir_to_memory(value, at));
}

/* Elements that do not fill whole bytes lie end to end. The padding after them is
 * unspecified, and LLVM reads such a value rightly only if that is as it left it. */
static void read_packed(MemoryRef ref, size_t offset, unsigned width, uint32_t count,
                        IrValue *values) {
    size_t total = (size_t)width * count;
    IrValue last = read_number(ref, offset + (total - 1) / 8, 8);
    bool is_foreign = total % 8 && last.bits >> total % 8;
    for (size_t i = 0; i < count; i++) {
        IrValue bytes[IR_MAX_WIDTH / 8 + 1];
        size_t first = i * width / 8, end = ((i + 1) * width + 7) / 8;
        for (size_t at = first; at < end; at++)
            bytes[at - first] = read_number(ref, offset + at, 8);
        values[i] = is_foreign ? ir_unknown(width, ref.line, 0)
                               : ir_gather_bits(bytes, 8, i * width % 8, width);
    }
}

static void write_packed(MemoryRef ref, size_t offset, unsigned width, uint32_t count,
                         const IrValue *values) {
    size_t total = (size_t)width * count;
    for (size_t at = 0; at < total; at += 8) {
        unsigned used = (unsigned)MIN_OF(total - at, 8);
        IrValue byte = ir_gather_bits(values, width, at, used);
        bool is_exact = ir_is_exact(&byte);
        ir_mark_unknown(&byte, low_mask(8) & ~low_mask(used), ref.line);
        Value stored = ir_to_memory(&byte, 0);
        stored.padded = is_exact;
        memory_write(ref, offset + at / 8, 1, stored);
    }
}

static size_t member_offset(const Run *run, const Type *type, uint32_t member) {
    return type->kind == TYPE_STRUCT ? ir_field_offset(run->family, type, member)
                                     : member * ir_allocation_size(run->family, type->element);
}

uint32_t ir_memory_read(const Run *run, MemoryRef ref, size_t offset, const Type *type,
                        IrValue *values) {
    uint32_t count = 0;
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->count; i++)
            count += ir_memory_read(run, ref, offset + member_offset(run, type, i),
                                    type->fields ? type->fields[i] : type->element, values + count);
        return count;
    }
    unsigned width = ir_bit_width(run->family, type_scalar(type));
    count = type_lanes(type);
    if (width % 8)
        read_packed(ref, offset, width, count, values);
    else
        for (size_t i = 0; i < count; i++)
            read_element(ref, offset + i * width / 8, width, &values[i]);
    return count;
}

uint32_t ir_memory_write(const Run *run, MemoryRef ref, size_t offset, const Type *type,
                         const IrValue *values) {
    uint32_t count = 0;
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->count; i++)
            count +=
                ir_memory_write(run, ref, offset + member_offset(run, type, i),
                                type->fields ? type->fields[i] : type->element, values + count);
        return count;
    }
    unsigned width = ir_bit_width(run->family, type_scalar(type));
    count = type_lanes(type);
    if (width % 8)
        write_packed(ref, offset, width, count, values);
    else
        for (size_t i = 0; i < count; i++)
            write_number(ref, offset + i * width / 8, width, &values[i]);
    return count;
}

void ir_fill_bytes(MemoryRef ref, size_t offset, size_t size, const IrValue *byte) {
    IrValue word = ir_exact(0);
    for (size_t at = 0; at < WORD_BITS; at += 8)
        ir_scatter_bits(&word, WORD_BITS, at, 8, byte);
    word.marks = byte->marks & (IR_MARK_UNDEF | IR_MARK_POISON);
    Value value = ir_to_memory(&word, 0);
    for (size_t at = 0; at < size; at += WORD_BYTES)
        memory_write(ref, offset + at, (unsigned)MIN_OF(size - at, WORD_BYTES), value);
}

void ir_copy_bytes(MemoryRef to, MemoryRef from, size_t size, bool backwards) {
    size_t words = (size + WORD_BYTES - 1) / WORD_BYTES;
    for (size_t i = 0; i < words; i++) {
        size_t at = (backwards ? words - 1 - i : i) * WORD_BYTES;
        unsigned length = (unsigned)MIN_OF(size - at, WORD_BYTES);
        Value word = memory_read(from, at, length);
        if (word.object == NO_OBJECT) {
            memory_write(to, at, length, word);
            continue;
        }
        /* A word has one origin, but its bytes may have several. */
        Value bytes[WORD_BYTES];
        for (unsigned byte = 0; byte < length; byte++)
            bytes[byte] = memory_read(from, at + byte, 1);
        for (unsigned byte = 0; byte < length; byte++)
            memory_write(to, at + byte, 1, bytes[byte]);
    }
}
