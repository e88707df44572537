#include "formats/collector.h"

enum {
    /* Past this many positions, doubles cost too much memory to keep without need. */
    NARROWING_COUNT = 1 << 18,
    /* They are needed where the distance from the origin is this many times the size. */
    FAR_RATIO = 128
};

/* Pairs of positions vote, so that a stray one decides nothing. */
static bool floats_will_do(const double *xyz) {
    const size_t pairs = NARROWING_COUNT / 2, step = 61;
    ptrdiff_t votes = 0;
    for (size_t i = 0; i < pairs; i += step) {
        const double *p = xyz + 3 * i, *q = p + 3 * pairs;
        const dvec3 a = {p[0], p[1], p[2]}, b = {q[0], q[1], q[2]};
        const double distance = dlargest(a), size = dlargest(dsub(a, b));
        votes += distance <= FAR_RATIO * size && size > 1e-20 && size < 1e20 ? 1 : -1;
    }
    return votes > 0;
}

phong_status ph_collect_positions(mesh_collector *mesh, const double *xyz, size_t count) {
    const bool was_small = mesh->position_count < NARROWING_COUNT;
    mesh->position_count += count;
    if (mesh->position_count > MAX_CORNERS)
        return PHONG_ERROR_LIMIT;
    if (mesh->narrow) {
        NEED(append_as_floats(&mesh->float_positions, xyz, 3 * count));
        return PHONG_OK;
    }
    double_list *wide = &mesh->positions;
    NEED(APPEND(*wide, xyz, 3 * count));
    if (was_small && mesh->position_count >= NARROWING_COUNT && floats_will_do(wide->items)) {
        NEED(append_as_floats(&mesh->float_positions, wide->items, wide->count));
        free(wide->items);
        *wide = (double_list){0};
        mesh->narrow = true;
    }
    return PHONG_OK;
}

static bool add_starts(index_list *starts, size_t first_corner, size_t size, size_t count) {
    if (!MAKE_ROOM(*starts, count))
        return false;
    for (size_t i = 0; i < count; i++)
        starts->items[starts->count++] = (uint32_t)(first_corner + i * size);
    return true;
}

phong_status ph_collect_faces(mesh_collector *mesh, size_t size, size_t count) {
    if (size > MAX_CORNERS || count > MAX_CORNERS ||
        mesh->corner_count + size * count > MAX_CORNERS)
        return PHONG_ERROR_LIMIT;
    index_list *starts = &mesh->face_starts;
    if (mesh->face_count == 0)
        mesh->face_size = (uint32_t)size;
    if (size != mesh->face_size && starts->count == 0)
        NEED(add_starts(starts, 0, mesh->face_size, mesh->face_count + 1));
    if (starts->count)
        NEED(add_starts(starts, mesh->corner_count + size, size, count));
    mesh->face_count += count;
    mesh->corner_count += size * count;
    return PHONG_OK;
}

/* Brings the values to 0..1, and says whether any colour is missing. */
static bool scale_colors(color_list *colors) {
    float *values = colors->values.items, largest = 0;
    bool has_gaps = false;
    for (size_t i = 0; i < colors->values.count; i++) {
        largest = values[i] > largest && values[i] <= UINT16_MAX ? values[i] : largest;
        has_gaps |= isnan(values[i]);
    }
    if (colors->full == 0 && largest <= 2) /* filters leave values a little over 1 */
        colors->full = 1;
    else if (colors->full == 0)
        colors->full = largest <= 256 ? UINT8_MAX : UINT16_MAX;
    const float full = colors->full;
    for (size_t i = 0; i < colors->values.count; i++) {
        const float value = values[i] < 0 ? 0 : values[i] / full;
        values[i] = value > 1 ? 1 : value;
    }
    return has_gaps;
}

static bool has_color(const color_list *colors, size_t index) {
    const float *rgb = colors->values.items;
    return 3 * index < colors->values.count &&
           !isnan(rgb[3 * index] + rgb[3 * index + 1] + rgb[3 * index + 2]);
}

/* Faces' colours are numbered after those of the vertices. */
static void choose_colors(const mesh_collector *mesh, uint32_t *corner_colors) {
    const size_t face_base = mesh->vertex_colors.values.count / 3;
    for (size_t face = 0, corner = 0; face < mesh->face_count; face++) {
        const size_t end =
            mesh->face_starts.count ? mesh->face_starts.items[face + 1] : corner + mesh->face_size;
        const bool is_painted = has_color(&mesh->face_colors, face);
        for (; corner < end; corner++) {
            const uint32_t vertex =
                mesh->corners.count ? mesh->corners.items[corner] : (uint32_t)corner;
            if (is_painted)
                corner_colors[corner] = (uint32_t)(face_base + face);
            else
                corner_colors[corner] = has_color(&mesh->vertex_colors, vertex) ? vertex : NO_INDEX;
        }
    }
}

static phong_status index_colors(mesh_collector *mesh, mesh_source *source) {
    float_list *all = &mesh->vertex_colors.values;
    const float_list *of_faces = &mesh->face_colors.values;
    const bool has_gaps = scale_colors(&mesh->vertex_colors);
    if (!has_gaps && !of_faces->count && (!all->count || all->count == 3 * mesh->position_count))
        return PHONG_OK;
    (void)scale_colors(&mesh->face_colors);
    NEED(source->corner_colors = ph_alloc(mesh->corner_count, sizeof(uint32_t)));
    choose_colors(mesh, source->corner_colors);
    NEED(APPEND(*all, of_faces->items, of_faces->count));
    for (size_t i = 0; i < all->count; i++)
        all->items[i] = isnan(all->items[i]) ? 1 : all->items[i];
    return PHONG_OK;
}

/* Yields the items, or NULL if there are none, and forgets them. */
#define TAKE(list) take_items(&(list).items, (list).count)

static void *take_items(void *items_address, size_t count) {
    void *items = NULL;
    if (count) {
        memcpy(&items, items_address, sizeof items);
        memcpy(items_address, &(void *){NULL}, sizeof items);
    }
    return items;
}

phong_status ph_collector_finish(mesh_collector *mesh, mesh_source *source) {
    TRY(index_colors(mesh, source));
    source->position_count = mesh->position_count;
    source->positions = TAKE(mesh->positions);
    source->float_positions = TAKE(mesh->float_positions);
    source->normal_count = mesh->normals.count / 3;
    source->normals = TAKE(mesh->normals);
    source->uv_counts[0] = mesh->uvs.count / 2;
    source->uvs[0] = TAKE(mesh->uvs);
    source->color_count = mesh->vertex_colors.values.count / 3;
    source->colors = TAKE(mesh->vertex_colors.values);
    source->colors_encoded = true;
    source->was_soup = mesh->was_soup;
    source->face_count = mesh->face_count;
    source->face_size = mesh->face_size;
    source->face_starts = TAKE(mesh->face_starts);
    source->corners = TAKE(mesh->corners);
    source->corner_normals = TAKE(mesh->corner_normals);
    source->corner_uvs[0] = TAKE(mesh->corner_uvs);
    source->material = mesh->material;
    source->face_materials = TAKE(mesh->face_materials);
    source->face_groups = TAKE(mesh->face_groups);
    ph_collector_free(mesh);
    const size_t most = MAX(source->normal_count, source->color_count);
    return MAX(most, source->uv_counts[0]) > MAX_CORNERS ? PHONG_ERROR_LIMIT : PHONG_OK;
}

void ph_collector_free(mesh_collector *mesh) {
    free(mesh->positions.items);
    free(mesh->float_positions.items);
    free(mesh->normals.items);
    free(mesh->uvs.items);
    free(mesh->vertex_colors.values.items);
    free(mesh->face_colors.values.items);
    free(mesh->face_starts.items);
    free(mesh->corners.items);
    free(mesh->corner_normals.items);
    free(mesh->corner_uvs.items);
    free(mesh->face_materials.items);
    free(mesh->face_groups.items);
    *mesh = (mesh_collector){0};
}
