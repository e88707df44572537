/* From a primitive's mode and indices to a plain list of faces. */
#include "formats/gltf/meshes.h"

static bool is_plain_list(primitive_mode mode) {
    return mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES;
}

size_t ph_primitive_faces(const primitive *shape) {
    const size_t listed = listed_corners(shape), size = corners_of_face(shape->mode);
    if (is_plain_list(shape->mode) || listed < size)
        return listed / size;
    return shape->mode == MODE_LINE_LOOP ? listed : listed - (size - 1);
}

/* Where in the primitive's list a corner of a face stands. */
static size_t place_of(primitive_mode mode, size_t listed, size_t face, size_t corner) {
    if (mode == MODE_TRIANGLE_FAN)
        return corner == 2 ? 0 : face + 1 + corner;
    if (mode == MODE_TRIANGLE_STRIP && face % 2 == 1)
        return face + (3 - corner) % 3;
    return face + corner < listed ? face + corner : 0;
}

static phong_status unroll(const primitive *shape, mesh_source *source) {
    const size_t size = source->face_size, listed = listed_corners(shape);
    uint32_t *corners = ph_alloc(source->face_count, size * sizeof *corners);
    NEED(corners);
    for (size_t face = 0; face < source->face_count; face++)
        for (size_t corner = 0; corner < size; corner++) {
            const size_t place = place_of(shape->mode, listed, face, corner);
            corners[face * size + corner] =
                source->corners ? source->corners[place] : (uint32_t)place;
        }
    free(source->corners);
    source->corners = corners;
    return PHONG_OK;
}

/* Numbers the vertices in the order in which the corners use them. */
static phong_status pick_vertices(document *doc, mesh_source *source, vertex_set *vertices) {
    const size_t corners = source->face_count * source->face_size;
    index_list *numbers = &doc->renumbering, *picks = &vertices->picks;
    TRY(ph_document_charge(doc, BUILDING,
                           (double)(vertices->count - MIN(vertices->count, numbers->count))));
    NEED(pad_indices(numbers, vertices->count, NO_INDEX) && MAKE_ROOM(*picks, corners));
    for (size_t i = 0; i < corners; i++) {
        uint32_t *number = &numbers->items[source->corners[i]];
        if (*number == NO_INDEX) {
            *number = (uint32_t)picks->count;
            picks->items[picks->count++] = source->corners[i];
        }
        source->corners[i] = *number;
    }
    for (size_t i = 0; i < picks->count; i++)
        numbers->items[picks->items[i]] = NO_INDEX;
    vertices->count = picks->count;
    return PHONG_OK;
}

phong_status ph_primitive_connect(document *doc, const primitive *shape, mesh_source *source,
                                  vertex_set *vertices) {
    const size_t listed = listed_corners(shape);
    *vertices = (vertex_set){shape->attributes[POSITION]->count};
    source->face_size = corners_of_face(shape->mode);
    source->face_count = ph_primitive_faces(shape);
    if (shape->indices)
        TRY(ph_accessor_indices(doc, shape->indices, vertices->count, &source->corners));
    if (!is_plain_list(shape->mode))
        TRY(unroll(shape, source));
    else if (listed % source->face_size != 0)
        TRY(ph_item_warn(doc, shape->place, "its last face is left out, as it lacks a corner"));
    return listed < vertices->count ? pick_vertices(doc, source, vertices) : PHONG_OK;
}
