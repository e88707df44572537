/* Cuts the body of a PLY file into batches of like records, which decode in tight loops. */
#include "formats/number.h"
#include "formats/ply.h"
#include "formats/rows.h"

enum { WINDOW_BYTES = 128 << 10, MAX_BATCH = 512 };

typedef struct body_reader {
    model_load *load;
    ply_encoding encoding;
    row_stream text;
    byte_list window; /* a binary file from offset on */
    uint64_t offset;
    size_t used; /* bytes of the window */
} body_reader;

static ply_type stored_type(ply_encoding encoding, ply_type type) {
    return encoding == PLY_ASCII ? PLY_FLOAT64 : type;
}

static inline size_t size_of(ply_type type) {
    static const uint8_t SIZES[PLY_TYPES] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return SIZES[type];
}

static bool is_swapped(ply_encoding encoding) {
    return encoding == (BYTE_ORDER == LITTLE_ENDIAN ? PLY_BIG_ENDIAN : PLY_LITTLE_ENDIAN);
}

static inline double value_at(const char *at, ply_type type, bool swapped) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } bits = {.u64 = 0};
    const size_t size = size_of(type);
    memcpy(&bits, at, size);
    if (swapped && size == 2)
        bits.u16 = __builtin_bswap16(bits.u16);
    if (swapped && size == 4)
        bits.u32 = __builtin_bswap32(bits.u32);
    if (swapped && size == 8)
        bits.u64 = __builtin_bswap64(bits.u64);
    switch (type) {
    case PLY_INT8:
        return (int8_t)bits.u8;
    case PLY_UINT8:
        return bits.u8;
    case PLY_INT16:
        return (int16_t)bits.u16;
    case PLY_UINT16:
        return bits.u16;
    case PLY_INT32:
        return (int32_t)bits.u32;
    case PLY_UINT32:
        return bits.u32;
    case PLY_INT64:
        return (double)(int64_t)bits.u64;
    case PLY_UINT64:
        return (double)bits.u64;
    case PLY_FLOAT32:
        return bits.f32;
    default:
        return bits.f64;
    }
}

static inline void decode_as(ply_type type, const ply_batch *batch, const ply_property *property,
                             double *values, size_t step) {
    const bool swapped = is_swapped(batch->encoding);
    for (size_t item = 0; item < property->length; item++) {
        const char *first = batch->bytes + property->offset + item * size_of(type);
        for (size_t record = 0; record < batch->count; record++)
            values[record * step + item] = value_at(first + record * batch->stride, type, swapped);
    }
}

/* Each common type gets a loop of its own. */
__attribute__((flatten)) void ph_ply_decode(const ply_batch *batch, const ply_property *property,
                                            double *values, size_t step) {
    const ply_type type = stored_type(batch->encoding, property->type);
    if (type == PLY_UINT8)
        decode_as(PLY_UINT8, batch, property, values, step);
    else if (type == PLY_INT32)
        decode_as(PLY_INT32, batch, property, values, step);
    else if (type == PLY_UINT32)
        decode_as(PLY_UINT32, batch, property, values, step);
    else if (type == PLY_FLOAT32)
        decode_as(PLY_FLOAT32, batch, property, values, step);
    else if (type == PLY_FLOAT64)
        decode_as(PLY_FLOAT64, batch, property, values, step);
    else
        decode_as(type, batch, property, values, step);
}

/* Places the properties as in the batch's first record, and makes its size the stride. If that is
 * more than the bytes available, the record may be longer still. */
static phong_status lay_out(body_reader *reader, ply_element *element, ply_batch *batch,
                            size_t available) {
    size_t size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        ply_property *property = &element->properties.items[i];
        double length = 1;
        if (property->is_list) {
            const ply_type type = stored_type(batch->encoding, property->count_type);
            const bool is_there = size + size_of(type) <= available;
            length =
                is_there ? value_at(batch->bytes + size, type, is_swapped(batch->encoding)) : 0;
            size += size_of(type);
        }
        if (!is_whole_below(length, 0x1p40))
            return FAIL_AT(reader->load, batch->line, "%s has a list of %.15g values",
                           element->name, length);
        property->offset = size;
        property->length = (size_t)length;
        size += property->length * size_of(stored_type(batch->encoding, property->type));
    }
    batch->stride = size;
    return PHONG_OK;
}

/* How many records, up to limit, have lists as long as those of the first. */
static size_t count_alike(const ply_batch *batch, size_t limit) {
    const ply_element *element = batch->element;
    struct {
        size_t offset, size;
    } counts[MAX_PLY_PROPERTIES];
    size_t lists = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        counts[lists].size = size_of(stored_type(batch->encoding, property->count_type));
        counts[lists].offset = property->offset - counts[lists].size;
        lists += property->is_list;
    }
    for (size_t record = 1; lists && record < limit; record++)
        for (size_t i = 0; i < lists; i++) {
            const char *first = batch->bytes + counts[i].offset;
            const char *other = first + record * batch->stride;
            if (counts[i].size == 1 ? *first != *other : memcmp(first, other, counts[i].size) != 0)
                return record;
        }
    return limit;
}

/* These two give as many records as could be alike, and none if the file ends first. */
static phong_status peek_text(body_reader *reader, ply_element *element, ply_batch *batch) {
    TRY(ph_rows_peek(&reader->text));
    const row_block rows = reader->text.rows;
    batch->bytes = (const char *)rows.values;
    batch->count = rows.count;
    batch->line = rows.line;
    if (rows.count == 0)
        return PHONG_OK;
    TRY(lay_out(reader, element, batch, rows.width * sizeof(double)));
    if (batch->stride != rows.width * sizeof(double))
        return FAIL_AT(reader->load, rows.line, "%s has %zu numbers, but should have %zu",
                       element->name, rows.width, batch->stride / sizeof(double));
    return PHONG_OK;
}

static phong_status peek_binary(body_reader *reader, ply_element *element, ply_batch *batch) {
    const input *file = &reader->load->file;
    byte_list *window = &reader->window;
    for (;;) {
        const size_t available = window->count - reader->used;
        batch->bytes = available ? window->items + reader->used : "";
        TRY(lay_out(reader, element, batch, available));
        batch->count = available / MAX(batch->stride, 1);
        const uint64_t offset = reader->offset + reader->used, left = file->size - offset;
        if (batch->count || batch->stride > left)
            return PHONG_OK;
        const size_t size = MIN(left, MAX(2 * batch->stride, WINDOW_BYTES));
        NEED(RESERVE(window->items, window->capacity, size));
        TRY(ph_input_read(file, offset, size, window->items, reader->load->error));
        reader->offset = offset;
        reader->used = 0;
        window->count = size;
    }
}

static phong_status read_records(body_reader *reader, ply_element *element, ply_consumer *consume,
                                 void *context) {
    const bool is_text = reader->encoding == PLY_ASCII;
    ply_batch batch = {element, reader->encoding};
    for (uint64_t done = 0; done < element->count; done += batch.count) {
        TRY(is_text ? peek_text(reader, element, &batch) : peek_binary(reader, element, &batch));
        if (batch.count == 0)
            return FAIL_AT(reader->load, 0,
                           "the file is cut short: it counts %" PRIu64
                           " of element \"%s\", but holds %" PRIu64,
                           element->count, element->name, done);
        const size_t most = MIN(element->count - done, MAX_BATCH);
        batch.count = count_alike(&batch, MIN(batch.count, most));
        TRY(consume(context, &batch));
        if (is_text)
            skip_rows(&reader->text, batch.count);
        else
            reader->used += batch.count * batch.stride;
    }
    return PHONG_OK;
}

static phong_status check_end(body_reader *reader) {
    model_load *load = reader->load;
    if (reader->encoding == PLY_ASCII) {
        TRY(ph_rows_peek(&reader->text));
        if (reader->text.rows.count)
            return FAIL_AT(load, reader->text.rows.line,
                           "there are more lines than the header counts");
        return PHONG_OK;
    }
    const uint64_t left = load->file.size - reader->offset - reader->used;
    if (left <= 2) /* a line break */
        return PHONG_OK;
    return ph_load_warn(load, 0, "there are %" PRIu64 " more bytes than the header counts", left);
}

phong_status ph_ply_check_size(model_load *load, const ply_header *header) {
    uint64_t left = load->file.size - header->body_offset;
    for (size_t i = 0; i < header->elements.count; i++) {
        const ply_element *element = &header->elements.items[i];
        size_t least = 0; /* bytes of a record */
        for (size_t j = 0; j < element->properties.count; j++) {
            const ply_property *property = &element->properties.items[j];
            const ply_type type = property->is_list ? property->count_type : property->type;
            least += header->encoding == PLY_ASCII ? 1 : size_of(type);
        }
        if (least && element->count > left / least)
            return FAIL_AT(load, 0,
                           "the file is cut short: it counts %" PRIu64
                           " of element \"%s\", but has %" PRIu64 " bytes for them",
                           element->count, element->name, left);
        left -= least * element->count;
    }
    return PHONG_OK;
}

phong_status ph_ply_read_body(model_load *load, ply_header *header, ply_consumer *consume,
                              void *context) {
    body_reader reader = {load, header->encoding, .offset = header->body_offset};
    phong_status status = PHONG_OK;
    if (header->encoding == PLY_ASCII)
        status = ph_rows_open(&reader.text, load, header->body_offset, header->body_line);
    for (size_t i = 0; status == PHONG_OK && i < header->elements.count; i++)
        if (header->elements.items[i].properties.count)
            status = read_records(&reader, &header->elements.items[i], consume, context);
    if (status == PHONG_OK)
        status = check_end(&reader);
    ph_chunks_close(&reader.text.chunks);
    free(reader.window.items);
    return status;
}
