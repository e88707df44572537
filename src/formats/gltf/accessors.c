/* What the JSON says of an accessor. */
#include "formats/gltf/accessors.h"

#include "formats/gltf/buffers.h"

enum { MAX_STRIDE = 256 }; /* meshopt's; the core specification's is 252 */

static phong_status read_type(document *doc, item object, accessor *into) {
    uint64_t type;
    TRY(ph_json_size(doc, object, "componentType", REQUIRED, &type));
    if (type < INT8 || type > FLOAT32)
        return FAIL_ITEM(doc, object, "unknown componentType %" PRIu64, type);
    into->type = (component_type)type;
    return PHONG_OK;
}

static phong_status read_width(document *doc, item object, accessor *into) {
    static const char *const NAMES[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const char *name = ph_json_string(doc, object, "type", "");
    for (into->width = 1; into->width < COUNT_OF(NAMES); into->width++)
        if (NAMES[into->width] && strcmp(name, NAMES[into->width]) == 0)
            return PHONG_OK;
    return FAIL_ITEM(doc, object, "its type \"%.20s\" is of no use to a mesh", name);
}

/* Needs the count, the width and the type. */
static phong_status locate(document *doc, item object, accessor *into) {
    const size_t element = into->width * component_size(into->type);
    item view;
    TRY(follow(doc, object, "bufferView", VIEWS, &view));
    if (!view.json)
        return PHONG_OK;
    input bytes;
    uint64_t offset, stride;
    TRY(ph_view_bytes(doc, view, &bytes));
    TRY(ph_json_size(doc, object, "byteOffset", 0, &offset));
    TRY(ph_json_size(doc, view, "byteStride", 0, &stride));
    into->stride = stride ? stride : element;
    if (into->stride < element || into->stride > MAX_STRIDE)
        return FAIL_ITEM(doc, view, "its byteStride of %zu is not from %zu to %d", into->stride,
                         element, MAX_STRIDE);
    const uint64_t size = into->count ? (into->count - 1) * into->stride + element : 0;
    if (offset + size > bytes.size)
        return FAIL_ITEM(doc, object, "needs %" PRIu64 " bytes, but its buffer view has %" PRIu64,
                         offset + size, bytes.size);
    into->bytes = part_of_input(&bytes, offset, size);
    return PHONG_OK;
}

static phong_status read_sparse(document *doc, item object, accessor *into) {
    uint64_t count;
    TRY(ph_json_size(doc, object, "count", REQUIRED, &count));
    if (count > into->count)
        return FAIL_ITEM(doc, object, "replaces %" PRIu64 " elements, but has %zu", count,
                         into->count);
    accessor *parts = into->sparse = ph_document_alloc(doc, 2, sizeof *parts);
    NEED(parts);
    parts[0] = (accessor){object, .count = count, .width = 1};
    parts[1] = (accessor){object, .count = count, .width = into->width, .type = into->type,
                          .normalized = into->normalized};
    TRY(read_type(doc, ph_json_member(object, "indices"), &parts[0]));
    TRY(locate(doc, ph_json_member(object, "indices"), &parts[0]));
    return locate(doc, ph_json_member(object, "values"), &parts[1]);
}

static phong_status read_accessor(document *doc, item place, accessor *into) {
    uint64_t count;
    TRY(ph_json_size(doc, place, "count", REQUIRED, &count));
    *into = (accessor){place, .count = count,
                       .normalized = ph_json_flag(doc, place, "normalized", false)};
    TRY(read_type(doc, place, into));
    TRY(read_width(doc, place, into));
    TRY(locate(doc, place, into));
    const item sparse = ph_json_member(place, "sparse");
    return sparse.json ? read_sparse(doc, sparse, into) : PHONG_OK;
}

phong_status ph_accessor_find(document *doc, item object, const char *key, accessor **found) {
    item place;
    TRY(follow(doc, object, key, ACCESSORS, &place));
    *found = place.json ? &doc->accessors[place.index] : NULL;
    return *found && !(*found)->place.json ? read_accessor(doc, place, *found) : PHONG_OK;
}

phong_status ph_accessor_require(document *doc, const accessor *from, const char *use, size_t count,
                                 size_t least, size_t most) {
    if (from->width < least || from->width > most)
        return FAIL_ITEM(doc, from->place, "%s cannot have %zu components", use, from->width);
    if (from->count < count)
        return FAIL_ITEM(doc, from->place, "%s needs %zu elements, but has %zu", use, count,
                         from->count);
    return PHONG_OK;
}
