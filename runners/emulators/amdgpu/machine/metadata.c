#include "runners/emulators/amdgpu/machine/metadata.h"

#include <elf.h>
#include <string.h>

#include "core/numeric/integer.h"

enum { NOTE_AMDGPU_METADATA = 32, NOTE_ALIGNMENT = 4 };

typedef enum ItemKind { ITEM_NUMBER, ITEM_STRING, ITEM_ARRAY, ITEM_MAP } ItemKind;

/* The head of a MessagePack value. The members of an array or map follow it. */
typedef struct Item {
    ItemKind kind;
    uint64_t number; /* the value, or the count of bytes, elements or pairs */
    Bytes string;
} Item;

typedef struct Reader {
    const char *at, *end;
    bool failed; /* from then on, every item is the number 0 */
} Reader;

/* The number is in the first byte itself, or in `length` big-endian bytes after it. */
static const struct {
    uint8_t first, last;
    ItemKind kind;
    unsigned length;
} encodings[] = {
    {0x00, 0x7f, ITEM_NUMBER, 0}, {0xa0, 0xbf, ITEM_STRING, 0}, {0x80, 0x8f, ITEM_MAP, 0},
    {0x90, 0x9f, ITEM_ARRAY, 0},  {0xc2, 0xc3, ITEM_NUMBER, 0}, {0xcc, 0xcc, ITEM_NUMBER, 1},
    {0xcd, 0xcd, ITEM_NUMBER, 2}, {0xce, 0xce, ITEM_NUMBER, 4}, {0xcf, 0xcf, ITEM_NUMBER, 8},
    {0xd9, 0xd9, ITEM_STRING, 1}, {0xda, 0xda, ITEM_STRING, 2}, {0xdb, 0xdb, ITEM_STRING, 4},
    {0xdc, 0xdc, ITEM_ARRAY, 2},  {0xdd, 0xdd, ITEM_ARRAY, 4},  {0xde, 0xde, ITEM_MAP, 2},
    {0xdf, 0xdf, ITEM_MAP, 4},    {0xc0, 0xc0, ITEM_NUMBER, 0}, {0xe0, 0xff, ITEM_NUMBER, 0},
};

bool gcn_metadata_text_is(Bytes text, const char *string) {
    return text.size == strlen(string) && text.data && memcmp(text.data, string, text.size) == 0;
}

static Bytes take(Reader *reader, uint64_t size) {
    reader->failed |= size > (uint64_t)(reader->end - reader->at);
    if (reader->failed)
        return (Bytes){0};
    reader->at += size;
    return (Bytes){reader->at - size, size};
}

static uint64_t take_number(Reader *reader, unsigned length) {
    Bytes bytes = take(reader, length);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | (uint8_t)bytes.data[i];
    return number;
}

static Item read_item(Reader *reader) {
    uint64_t tag = take_number(reader, 1);
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (tag < encodings[i].first || tag > encodings[i].last)
            continue;
        Item item = {encodings[i].kind, tag - encodings[i].first};
        if (encodings[i].length)
            item.number = take_number(reader, encodings[i].length);
        if (item.kind == ITEM_STRING)
            item.string = take(reader, item.number);
        return item;
    }
    reader->failed = true;
    return (Item){0};
}

static Item expect(Reader *reader, ItemKind kind) {
    Item item = read_item(reader);
    reader->failed |= item.kind != kind;
    return item;
}

static void skip_value(Reader *reader) {
    for (uint64_t left = 1; left > 0 && !reader->failed; left--) {
        Item item = read_item(reader);
        if (item.kind == ITEM_ARRAY)
            left += item.number;
        else if (item.kind == ITEM_MAP)
            left += 2 * item.number;
    }
}

#define FOR_EACH_MEMBER(reader, kind)                                                              \
    for (uint64_t left_ = expect((reader), (kind)).number; left_ > 0 && !(reader)->failed; left_--)

static GcnKernelParameter read_parameter(Reader *reader) {
    GcnKernelParameter parameter = {0};
    FOR_EACH_MEMBER(reader, ITEM_MAP) {
        Bytes key = expect(reader, ITEM_STRING).string;
        if (gcn_metadata_text_is(key, ".offset"))
            parameter.offset = (uint32_t)expect(reader, ITEM_NUMBER).number;
        else if (gcn_metadata_text_is(key, ".size"))
            parameter.size = (uint32_t)expect(reader, ITEM_NUMBER).number;
        else if (gcn_metadata_text_is(key, ".value_kind"))
            parameter.kind = expect(reader, ITEM_STRING).string;
        else
            skip_value(reader);
    }
    return parameter;
}

static void read_parameters(Arena *arena, Reader *reader, GcnKernelMetadata *kernel) {
    FOR_EACH_MEMBER(reader, ITEM_ARRAY) {
        LIST_PUSH(arena, &kernel->parameters, read_parameter(reader));
    }
}

static GcnKernelMetadata read_kernel(Arena *arena, Reader *reader) {
    GcnKernelMetadata kernel = {0};
    FOR_EACH_MEMBER(reader, ITEM_MAP) {
        Bytes key = expect(reader, ITEM_STRING).string;
        if (gcn_metadata_text_is(key, ".name"))
            kernel.name = expect(reader, ITEM_STRING).string;
        else if (gcn_metadata_text_is(key, ".max_flat_workgroup_size"))
            kernel.max_block_threads = (uint32_t)expect(reader, ITEM_NUMBER).number;
        else if (gcn_metadata_text_is(key, ".args"))
            read_parameters(arena, reader, &kernel);
        else
            skip_value(reader);
    }
    return kernel;
}

static void read_kernels(Arena *arena, Reader *reader, GcnKernelMetadataList *kernels) {
    FOR_EACH_MEMBER(reader, ITEM_ARRAY) {
        LIST_PUSH(arena, kernels, read_kernel(arena, reader));
    }
}

static bool read_document(Arena *arena, Bytes document, GcnKernelMetadataList *kernels) {
    Reader reader = {document.data, document.data + document.size};
    FOR_EACH_MEMBER(&reader, ITEM_MAP) {
        if (gcn_metadata_text_is(expect(&reader, ITEM_STRING).string, "amdhsa.kernels"))
            read_kernels(arena, &reader, kernels);
        else
            skip_value(&reader);
    }
    return !reader.failed;
}

bool gcn_metadata_read(Arena *arena, Bytes notes, GcnKernelMetadataList *kernels, Error *err) {
    Reader reader = {notes.data, notes.data + notes.size};
    while (reader.at < reader.end) {
        Elf64_Nhdr header;
        Bytes header_bytes = take(&reader, sizeof header);
        if (reader.failed)
            break;
        memcpy(&header, header_bytes.data, sizeof header);
        take(&reader, align_up(header.n_namesz, NOTE_ALIGNMENT));
        Bytes contents = take(&reader, align_up(header.n_descsz, NOTE_ALIGNMENT));
        if (reader.failed)
            break;
        if (header.n_type == NOTE_AMDGPU_METADATA && !read_document(arena, contents, kernels))
            return FAIL(err, "the code object's metadata is malformed");
    }
    return !reader.failed || FAIL(err, "the code object's notes are cut short");
}
