/* Stanford PLY: what its elements and properties mean. */
#include "formats/ply.h"

#include "formats/number.h"
#include "formats/readers.h"
#include "formats/rows.h"
#include "kernel/geometry.h"

/* Three properties of one element, or NULL unless all are there. */
typedef struct triple {
    const ply_property *parts[3];
} triple;

typedef struct ply_reader {
    model_load *load;
    const ply_element *vertices, *faces, *strips, *edges;
    triple position, normal, vertex_color, face_color;
    const ply_property *face_indices, *strip_indices, *edge_ends[2];
    const ply_property *vertex_uv[2], *face_uvs, *texture_number; /* NULL without a texture */
    const index_list *materials;
    bool has_stray_number;
    double_list values; /* of the present batch */
} ply_reader;

static const ply_element *find_element(const ply_header *header, const char *name) {
    for (size_t i = 0; i < header->elements.count; i++)
        if (word_is(word_of(header->elements.items[i].name), name) &&
            header->elements.items[i].count)
            return &header->elements.items[i];
    return NULL;
}

static const ply_property *find_property(const ply_element *element, const char *names,
                                         bool is_list) {
    for (size_t i = 0; element && i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        if (property->is_list == is_list && word_among(word_of(property->name), names))
            return property;
    }
    return NULL;
}

static triple find_triple(const ply_element *element, const char *a, const char *b, const char *c) {
    const triple found = {{find_property(element, a, false), find_property(element, b, false),
                           find_property(element, c, false)}};
    return found.parts[0] && found.parts[1] && found.parts[2] ? found : (triple){0};
}

static triple find_color(const ply_element *element, color_list *colors) {
    const triple found =
        find_triple(element, "red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue");
    if (found.parts[0] && found.parts[0]->type == PLY_UINT8)
        colors->full = UINT8_MAX;
    return found;
}

static phong_status find_indices(model_load *load, const ply_element *element,
                                 const ply_property **indices) {
    *indices = find_property(element, "vertex_indices vertex_index", true);
    if (element && !*indices)
        return FAIL_AT(load, 0, "element \"%s\" has no list of vertex_indices", element->name);
    return PHONG_OK;
}

static void find_uvs(ply_reader *reader) {
    const ply_property *u = find_property(reader->vertices, "s u texture_u texture_s", false);
    const ply_property *v = find_property(reader->vertices, "t v texture_v texture_t", false);
    reader->face_uvs = find_property(reader->faces, "texcoord", true);
    if (!reader->face_uvs && !(u && v))
        return;
    reader->vertex_uv[0] = reader->face_uvs ? NULL : u;
    reader->vertex_uv[1] = v;
    reader->texture_number = find_property(reader->faces, "texnumber", false);
    reader->load->mesh.material = reader->materials->items[0];
}

static phong_status find_meanings(ply_reader *reader, const ply_header *header) {
    mesh_collector *mesh = &reader->load->mesh;
    reader->vertices = find_element(header, "vertex");
    reader->faces = find_element(header, "face");
    reader->strips = find_element(header, "tristrips");
    if (!reader->vertices)
        return FAIL_AT(reader->load, 0, "nothing to draw: there are no vertices");
    reader->position = find_triple(reader->vertices, "x", "y", "z");
    if (!reader->position.parts[0])
        return FAIL_AT(reader->load, 0, "the vertices lack x, y or z");
    reader->normal = find_triple(reader->vertices, "nx normal_x", "ny normal_y", "nz normal_z");
    reader->vertex_color = find_color(reader->vertices, &mesh->vertex_colors);
    reader->face_color = find_color(reader->faces, &mesh->face_colors);
    TRY(find_indices(reader->load, reader->faces, &reader->face_indices));
    TRY(find_indices(reader->load, reader->strips, &reader->strip_indices));
    reader->materials = &header->materials;
    if (header->materials.count)
        find_uvs(reader);
    /* Beside faces, edges only list the sides of those. */
    const ply_element *edges =
        reader->faces || reader->strips ? NULL : find_element(header, "edge");
    reader->edge_ends[0] = find_property(edges, "vertex1", false);
    reader->edge_ends[1] = find_property(edges, "vertex2", false);
    reader->edges = reader->edge_ends[0] && reader->edge_ends[1] ? edges : NULL;
    return PHONG_OK;
}

/* The counts have been checked against the file's size. */
static phong_status make_room(const ply_reader *reader, ply_encoding encoding) {
    mesh_collector *mesh = &reader->load->mesh;
    const uint64_t vertices = reader->vertices->count;
    const uint64_t faces = reader->faces ? reader->faces->count : 0;
    if (vertices > MAX_CORNERS || faces > MAX_CORNERS)
        return PHONG_ERROR_LIMIT;
    mesh->narrow = encoding != PLY_ASCII; /* text often has more digits than its type */
    for (size_t i = 0; i < 3; i++)
        mesh->narrow &= reader->position.parts[i]->type == PLY_FLOAT32;
    const size_t floats = 3 * vertices + RECORD_PADDING;
    NEED(MAKE_ROOM(mesh->float_positions, mesh->narrow ? floats : 0) &&
         MAKE_ROOM(mesh->normals, reader->normal.parts[0] ? floats : 0) &&
         MAKE_ROOM(mesh->vertex_colors.values, reader->vertex_color.parts[0] ? floats : 0) &&
         MAKE_ROOM(mesh->corners, 3 * faces + RECORD_PADDING));
    return PHONG_OK;
}

/* Fills reader->values with count properties of each record in turn. */
static phong_status decode(ply_reader *reader, const ply_batch *batch,
                           const ply_property *const *properties, size_t count) {
    const size_t step = count * properties[0]->length;
    NEED(RESERVE(reader->values.items, reader->values.capacity, step * batch->count + 1));
    for (size_t i = 0; i < count; i++)
        ph_ply_decode(batch, properties[i], reader->values.items + i, step);
    return PHONG_OK;
}

static phong_status add_colors(ply_reader *reader, const ply_batch *batch, triple color,
                               color_list *colors, size_t first) {
    if (!color.parts[0])
        return PHONG_OK;
    TRY(decode(reader, batch, color.parts, 3));
    double *values = reader->values.items;
    for (size_t i = 0; color.parts[0]->type == PLY_INT8 && i < 3 * batch->count; i++)
        values[i] += values[i] < 0 ? 256 : 0; /* bytes, declared as C's char */
    NEED(set_colors(colors, first, values, batch->count));
    return PHONG_OK;
}

static phong_status add_vertices(ply_reader *reader, const ply_batch *batch) {
    mesh_collector *mesh = &reader->load->mesh;
    if (reader->normal.parts[0]) {
        TRY(decode(reader, batch, reader->normal.parts, 3));
        NEED(append_as_floats(&mesh->normals, reader->values.items, 3 * batch->count));
    }
    if (reader->vertex_uv[0]) {
        TRY(decode(reader, batch, reader->vertex_uv, 2));
        NEED(append_as_floats(&mesh->uvs, reader->values.items, 2 * batch->count));
    }
    TRY(add_colors(reader, batch, reader->vertex_color, &mesh->vertex_colors,
                   mesh->position_count));
    TRY(decode(reader, batch, reader->position.parts, 3));
    return ph_collect_positions(mesh, reader->values.items, batch->count);
}

static phong_status add_face_uvs(ply_reader *reader, const ply_batch *batch, size_t size) {
    mesh_collector *mesh = &reader->load->mesh;
    if (!reader->face_uvs || reader->face_uvs->length == 0)
        return PHONG_OK;
    if (reader->face_uvs->length != 2 * size)
        return FAIL_AT(reader->load, batch->line, "face has %zu corners, but %zu texcoord numbers",
                       size, reader->face_uvs->length);
    const size_t first = mesh->uvs.count / 2, count = size * batch->count;
    TRY(decode(reader, batch, &reader->face_uvs, 1));
    NEED(append_as_floats(&mesh->uvs, reader->values.items, 2 * count) &&
         pad_indices(&mesh->corner_uvs, mesh->corner_count, NO_INDEX));
    for (size_t i = 0; i < count; i++)
        NEED(PUSH(mesh->corner_uvs, (uint32_t)(first + i)));
    return PHONG_OK;
}

/* MeshLab gives -1 to a face that has no texture. */
static phong_status add_face_materials(ply_reader *reader, const ply_batch *batch) {
    mesh_collector *mesh = &reader->load->mesh;
    const index_list *materials = reader->materials;
    if (!reader->texture_number)
        return PHONG_OK;
    TRY(decode(reader, batch, &reader->texture_number, 1));
    NEED(pad_indices(&mesh->face_materials, mesh->face_count, mesh->material));
    for (size_t i = 0; i < batch->count; i++) {
        const double number = reader->values.items[i];
        const bool is_listed = is_whole_below(number, (double)materials->count);
        reader->has_stray_number |= !is_listed && number != -1;
        NEED(PUSH(mesh->face_materials,
                  is_listed ? materials->items[(size_t)number] : DEFAULT_MATERIAL));
    }
    return PHONG_OK;
}

/* Makes a face of the given properties of each record. */
static phong_status add_faces(ply_reader *reader, const ply_batch *batch,
                              const ply_property *const *properties, size_t count) {
    mesh_collector *mesh = &reader->load->mesh;
    const size_t size = count * properties[0]->length;
    if (size == 0)
        return PHONG_OK;
    TRY(add_colors(reader, batch, reader->face_color, &mesh->face_colors, mesh->face_count));
    TRY(add_face_uvs(reader, batch, size));
    TRY(add_face_materials(reader, batch));
    TRY(decode(reader, batch, properties, count));
    return ph_add_listed_faces(reader->load, reader->values.items, size, batch->count,
                               reader->vertices->count, batch->line);
}

/* -1 starts a new strip, and a repeated vertex only turns a corner. */
static phong_status add_strip(ply_reader *reader, const double *indices, size_t count,
                              uint64_t line) {
    for (size_t i = 0, length = 0; i < count; i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        const size_t flip = 1 - length % 2;
        const double corners[3] = {indices[i - 2 + flip], indices[i - 1 - flip], indices[i]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            TRY(ph_add_listed_faces(reader->load, corners, 3, 1, reader->vertices->count, line));
    }
    return PHONG_OK;
}

static phong_status add_strips(ply_reader *reader, const ply_batch *batch) {
    const size_t length = reader->strip_indices->length;
    TRY(decode(reader, batch, &reader->strip_indices, 1));
    for (size_t i = 0; i < batch->count; i++)
        TRY(add_strip(reader, reader->values.items + i * length, length,
                      batch->line ? batch->line + i : 0));
    return PHONG_OK;
}

static phong_status add_batch(void *context, const ply_batch *batch) {
    ply_reader *reader = context;
    if (batch->element == reader->vertices)
        return add_vertices(reader, batch);
    if (batch->element == reader->faces)
        return add_faces(reader, batch, &reader->face_indices, 1);
    if (batch->element == reader->edges)
        return add_faces(reader, batch, reader->edge_ends, 2);
    return batch->element == reader->strips ? add_strips(reader, batch) : PHONG_OK;
}

static bool is_uniform(const float_list *colors) {
    for (size_t i = 3; i < colors->count; i++)
        if (colors->items[i] != colors->items[i - 3])
            return false;
    return true;
}

static phong_status read_mesh(ply_reader *reader, ply_header *header) {
    model_load *load = reader->load;
    mesh_collector *mesh = &load->mesh;
    TRY(ph_ply_read_header(load, header));
    TRY(ph_ply_check_size(load, header));
    TRY(find_meanings(reader, header));
    TRY(make_room(reader, header->encoding));
    TRY(ph_ply_read_body(load, header, add_batch, reader));
    /* MeshLab saves both kinds of colour, of which one may be a mere default. */
    if (mesh->face_colors.values.count && !is_uniform(&mesh->vertex_colors.values))
        mesh->face_colors.values.count = 0;
    NEED(pad_indices(&mesh->corner_uvs, mesh->corner_uvs.count ? mesh->corner_count : 0, NO_INDEX));
    NEED(pad_indices(&mesh->face_materials, mesh->face_materials.count ? mesh->face_count : 0,
                     mesh->material));
    if (reader->has_stray_number)
        TRY(ph_load_warn(load, 0,
                         "some faces have a texnumber that no TextureFile comment matches"));
    if (reader->faces || reader->strips || reader->edges)
        return PHONG_OK;
    return ph_collect_faces(mesh, 1, mesh->position_count);
}

phong_status ph_read_ply(model_load *load) {
    ply_reader reader = {.load = load};
    ply_header header = {0};
    const phong_status status = read_mesh(&reader, &header);
    ph_ply_free_header(&header);
    free(reader.values.items);
    return status;
}
