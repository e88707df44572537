#include "formats/gltf/buffers.h"

#include "formats/gltf/uri.h"

enum { MAX_OPEN_FILES = 16 }; /* further ones are read into memory */

typedef struct buffer {
    input bytes;
    bool is_owner;         /* otherwise bytes are the GLB file's, or an earlier buffer's */
    const side_file *file; /* NULL unless it names one */
} buffer;

phong_status ph_copy_bytes(const input *bytes, void **copy, phong_error *error) {
    NEED(*copy = ph_alloc(bytes->size, 1));
    return ph_input_read(bytes, 0, bytes->size, *copy, error);
}

static void adopt(buffer *into, const char *name, void *bytes, size_t size) {
    into->bytes = input_of_bytes(name, bytes, size);
    into->bytes.owned = bytes;
    into->is_owner = true;
}

/* opened gives the first buffer of each file. */
static phong_status open_file(document *doc, buffer *into, name_map *opened) {
    const char *path = into->file->path;
    const size_t *earlier = ph_map_find(opened, word_of(path));
    if (earlier) {
        into->bytes = doc->buffers[*earlier].bytes;
        return PHONG_OK;
    }
    NEED(ph_map_add(opened, word_of(path), (size_t)(into - doc->buffers)));
    into->is_owner = true;
    TRY(ph_input_open_regular(&into->bytes, path, doc->load->error));
    const size_t size = into->bytes.size;
    doc->allowance += NUMBERS_PER_BYTE * size;
    if (opened->count <= MAX_OPEN_FILES)
        return PHONG_OK;
    void *copy;
    const phong_status status = ph_copy_bytes(&into->bytes, &copy, doc->load->error);
    ph_input_close(&into->bytes);
    adopt(into, path, copy, size);
    return status;
}

static phong_status open_buffer(document *doc, item place, name_map *opened) {
    buffer *into = &doc->buffers[place.index];
    const char *uri = ph_json_string(doc, place, "uri", "");
    if (!*uri) {
        if (place.index == 0)
            into->bytes = doc->binary;
        return PHONG_OK;
    }
    if (is_data_uri(uri)) {
        void *bytes;
        size_t size;
        TRY(ph_uri_decode(doc, place, uri, &bytes, &size));
        adopt(into, doc->load->file.name, bytes, size);
        return PHONG_OK;
    }
    side_file *file;
    TRY(ph_uri_find(doc, uri, SIDE_MATERIALS, &file));
    into->file = file;
    return file->state == SIDE_FOUND ? open_file(doc, into, opened) : PHONG_OK;
}

phong_status ph_buffers_open(document *doc) {
    ONE_FOR_EACH(doc, buffers, BUFFERS);
    ONE_FOR_EACH(doc, unpacked_views, VIEWS);
    name_map opened = {0};
    phong_status status = PHONG_OK;
    for (size_t i = 0; status == PHONG_OK && i < doc->lists[BUFFERS].count; i++)
        status = open_buffer(doc, doc->lists[BUFFERS].items[i], &opened);
    ph_map_free(&opened);
    return status;
}

void ph_buffers_close(document *doc) {
    for (size_t i = 0; doc->buffers && i < doc->lists[BUFFERS].count; i++)
        if (doc->buffers[i].is_owner)
            ph_input_close(&doc->buffers[i].bytes);
}

static phong_status check_buffer(document *doc, item place) {
    static const char *const PROBLEMS[] = {
        [SIDE_MISSING] = "is missing",
        [SIDE_OUTSIDE] = "is not in the model's folder; --asset-root DIR allows another folder",
        [SIDE_IRREGULAR] = "is not a regular file"};
    const buffer *used = &doc->buffers[place.index];
    if (used->file && used->file->state != SIDE_FOUND)
        return FAIL_ITEM(doc, place, "\"%.200s\" %s", used->file->path,
                         PROBLEMS[used->file->state]);
    if (!used->bytes.name)
        return FAIL_ITEM(doc, place, "has neither a \"uri\" nor a binary chunk");
    uint64_t length;
    TRY(ph_json_size(doc, place, "byteLength", 0, &length));
    if (length > used->bytes.size)
        return FAIL_ITEM(doc, place, "%.200s is cut short: it has %" PRIu64 " bytes of %" PRIu64,
                         used->file ? used->file->path : "its data", used->bytes.size, length);
    return PHONG_OK;
}

phong_status ph_buffer_range(document *doc, item object, input *bytes) {
    item place;
    uint64_t offset, length;
    TRY(follow_required(doc, object, "buffer", BUFFERS, &place));
    TRY(ph_json_size(doc, object, "byteOffset", 0, &offset));
    TRY(ph_json_size(doc, object, "byteLength", REQUIRED, &length));
    TRY(check_buffer(doc, place));
    const input *whole = &doc->buffers[place.index].bytes;
    if (offset + length > whole->size)
        return FAIL_ITEM(doc, object, "ends at byte %" PRIu64 ", but its buffer has %" PRIu64,
                         offset + length, whole->size);
    *bytes = part_of_input(whole, offset, length);
    return PHONG_OK;
}

phong_status ph_view_bytes(document *doc, item view, input *bytes) {
    *bytes = doc->unpacked_views[view.index];
    return bytes->bytes ? PHONG_OK : ph_buffer_range(doc, view, bytes);
}
