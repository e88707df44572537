/* From a primitive in a pose to a mesh of the scene. */
#include "formats/gltf/pose.h"

double ph_primitive_cost(document *doc, const primitive *shape, const pose *given) {
    const size_t listed = listed_corners(shape);
    const size_t corners = ph_primitive_faces(shape) * corners_of_face(shape->mode);
    const double vertices = (double)MIN(listed, shape->attributes[POSITION]->count);
    double cost = COST_OF_PRIMITIVE + (double)MAX(listed, corners), morphed = 0;
    for (slot which = 0; which < SLOTS; which++) {
        const accessor *values = shape->attributes[which];
        cost += values ? vertices * (double)values->width : 0;
        morphed += values && which < JOINTS ? vertices * (double)values->width : 0;
    }
    for (target_cursor at = first_target(doc, shape, given); has_target(at); at = next_target(at))
        cost += at.weight.json->valuedouble != 0 ? COST_OF_PRIMITIVE + morphed : 1;
    return cost;
}

/* Colours of whole numbers are fractions, whether or not the exporter said so. */
static phong_status read_attribute(document *doc, const primitive *shape, const pose *given,
                                   slot which, const vertex_set *vertices, float **values) {
    accessor *from = shape->attributes[which];
    if (!from)
        return PHONG_OK;
    from->normalized |= which == COLOR;
    TRY(read_vertices(doc, from, vertices, values));
    return ph_morph(doc, shape, given, which, vertices, *values);
}

static phong_status split_alphas(const primitive *shape, mesh_source *source) {
    if (shape->material.uses_alpha)
        NEED(source->alphas = ph_alloc(source->color_count, sizeof(float)));
    for (size_t i = 0; i < source->color_count; i++) {
        if (source->alphas)
            source->alphas[i] = source->colors[4 * i + 3];
        memmove(source->colors + 3 * i, source->colors + 4 * i, sizeof(float[3]));
    }
    return PHONG_OK;
}

static phong_status read_attributes(document *doc, const primitive *shape, const pose *given,
                                    const vertex_set *vertices, mesh_source *source) {
    float **values[JOINTS] = {&source->float_positions, &source->normals, &source->colors,
                              &source->uvs[0], &source->uvs[1]};
    size_t *counts[JOINTS] = {&source->position_count, &source->normal_count, &source->color_count,
                              &source->uv_counts[0], &source->uv_counts[1]};
    for (slot which = 0; which < JOINTS; which++) {
        TRY(read_attribute(doc, shape, given, which, vertices, values[which]));
        *counts[which] = *values[which] ? vertices->count : 0;
    }
    if (source->colors && shape->attributes[COLOR]->width == 4)
        TRY(split_alphas(shape, source));
    return is_skinned(given, shape) ? ph_skin(doc, shape, given->skin, vertices, source) : PHONG_OK;
}

/* With no normals a primitive is faceted. Only if the user asks for smoothing is it welded. */
static phong_status choose_smoothing(const phong_smoothing *wanted, mesh_source *source) {
    const bool is_auto = wanted->normals == PHONG_NORMALS_AUTO;
    source->smoothing = *wanted;
    source->join_by_index = is_auto && (source->normals || !wanted->has_crease);
    if (source->join_by_index && !source->normals && source->face_size == 3)
        NEED(source->face_groups = ph_alloc_zeroed(source->face_count, sizeof(uint32_t)));
    return PHONG_OK;
}

phong_status ph_primitive_build(document *doc, const primitive *shape, const pose *given) {
    model_load *load = doc->load;
    mesh_source source = {.material = shape->material.scene_index};
    vertex_set vertices;
    uint32_t index;
    phong_status status = ph_primitive_connect(doc, shape, &source, &vertices);
    if (status == PHONG_OK)
        status = read_attributes(doc, shape, given, &vertices, &source);
    if (status == PHONG_OK)
        status = choose_smoothing(&load->options.smoothing, &source);
    if (status == PHONG_OK)
        status = ph_scene_make_mesh(load->scene, &source, load->file.name, load->workers, &index,
                                    load->error);
    free(vertices.picks.items);
    ph_source_free(&source);
    return status;
}
