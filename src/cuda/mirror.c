#include "cuda/mirror.h"

#include "base/memory.h"

#include <string.h>

/* The pieces of one block of memory on the GPU. The first describes the others. */
enum { MAX_PIECES = 24 };
typedef struct parcel {
    struct {
        const void *from;
        size_t size, offset;
        void *field; /* the pointer that is to lead to the copy, or NULL */
    } pieces[MAX_PIECES];
    size_t count, size;
} parcel;

/* field is the address of a pointer to the array, which may be NULL or already in the parcel. */
static void add_array(parcel *all, void *field, size_t size) {
    const void *from;
    memcpy(&from, field, sizeof from);
    if (!from)
        return;
    size_t same = 0;
    while (same < all->count && all->pieces[same].from != from)
        same++;
    const bool is_new = same == all->count;
    all->pieces[all->count].from = from;
    all->pieces[all->count].size = is_new ? size : 0;
    all->pieces[all->count].offset = is_new ? all->size : all->pieces[same].offset;
    all->pieces[all->count++].field = field;
    all->size += is_new ? on_boundary(size + RECORD_PADDING * sizeof(float)) : 0;
}

static parcel start_parcel(const void *header, size_t size) {
    return (parcel){{{header, size}}, 1, on_boundary(size)};
}

/* Redirects the fields, and waits until the arrays have been read. */
static phong_status send(const parcel *all, const card *gpu, card_buffer *memory,
                         phong_error *error) {
    TRY(ph_card_reserve(gpu, memory, all->size, error));
    for (size_t i = all->count; i-- > 0;) {
        uint8_t *to = memory->bytes + all->pieces[i].offset;
        if (all->pieces[i].field)
            memcpy(all->pieces[i].field, &to, sizeof to);
        if (all->pieces[i].size > 0)
            TRY(CUDA(cuMemcpyHtoDAsync, to, all->pieces[i].from, all->pieces[i].size, gpu->stream));
    }
    return CUDA(cuStreamSynchronize, gpu->stream);
}

/* ---- Meshes ---- */

static size_t count_values(const uint32_t *indices, size_t count) {
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, indices[i]);
    return (size_t)highest + 1;
}

static void add_geometry(parcel *all, geometry *shape, size_t primitives) {
    for (attribute_name name = 0; name < ATTRIBUTES; name++) {
        attribute *each = &shape->attributes[name];
        const size_t record = attribute_floats(name) * sizeof(float);
        if (name < UVS && shape->faces)
            add_array(all, &shape->face_values[name], record * (shape->faces[primitives - 1] + 1));
        if (!each->values) {
            each->indices = NULL;
            continue;
        }
        add_array(all, &each->values, record * count_values(each->indices, 3 * primitives));
        add_array(all, &each->indices, 3 * primitives * sizeof(uint32_t));
    }
    add_array(all, &shape->partners, primitives * sizeof(uint32_t));
    add_array(all, &shape->faces, primitives * sizeof(uint32_t));
}

/* The clusters' labels by primitive, which is how shading looks for them. */
static uint32_t *list_surfaces(const mesh *owner) {
    uint32_t *surfaces = ph_alloc_zeroed(owner->primitive_count, sizeof *surfaces);
    for (size_t i = 0; surfaces && i < owner->cluster_count; i++) {
        const cluster *group = &owner->clusters[i];
        const bool has_labels = owner->parts[group->part].kind == TRIANGLES;
        const uint32_t *numbers = cluster_column(owner, group, NUMBER_COLUMN),
                       *labels =
                           has_labels ? cluster_column(owner, group, SURFACE_COLUMN) : numbers;
        for (size_t row = 0; row < group->count; row++)
            surfaces[numbers[row]] = labels[row];
    }
    return surfaces;
}

static phong_status send_mesh(const mesh *owner, const card *gpu, card_buffer *memory,
                              phong_error *error) {
    uint32_t *surfaces = list_surfaces(owner);
    if (!surfaces)
        return FAIL_MEMORY(error);
    gpu_mesh copy = {owner->geometry,
                     owner->clusters,
                     owner->columns,
                     surfaces,
                     owner->parts,
                     (uint32_t)owner->part_count,
                     (uint32_t)owner->primitive_count,
                     owner->drawn[POINTS] > 0,
                     owner->drawn[LINES] > 0};
    parcel all = start_parcel(&copy, sizeof copy);
    if (owner->cluster_count > 0) {
        const cluster *last = &owner->clusters[owner->cluster_count - 1];
        add_geometry(&all, &copy.shape, owner->primitive_count);
        add_array(&all, &copy.clusters, owner->cluster_count * sizeof *last);
        add_array(&all, &copy.columns, COLUMNS * sizeof(uint32_t) * (last->first + last->count));
        add_array(&all, &copy.surfaces, owner->primitive_count * sizeof *surfaces);
        add_array(&all, &copy.parts, owner->part_count * sizeof *owner->parts);
    }
    const phong_status status = send(&all, gpu, memory, error);
    free(surfaces);
    return status;
}

static phong_status update_meshes(mirror *self, const card *gpu, const phong_scene *scene,
                                  phong_error *error) {
    if (!RESERVE(self->meshes, self->mesh_capacity, scene->mesh_count))
        return FAIL_MEMORY(error);
    while (self->mesh_count > scene->mesh_count)
        ph_card_release(gpu, &self->meshes[--self->mesh_count].memory);
    while (self->mesh_count < scene->mesh_count)
        self->meshes[self->mesh_count++] = (mirrored_mesh){0};
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const mesh *owner = &scene->meshes[i];
        mirrored_mesh *copy = &self->meshes[i];
        if (!owner->is_placed || copy->revision == owner->revision)
            continue;
        copy->revision = 0;
        TRY(send_mesh(owner, gpu, &copy->memory, error));
        copy->revision = owner->revision;
    }
    return PHONG_OK;
}

static void note_uses(geometry *uses, const mesh *owner) {
    for (size_t i = 0; owner->is_placed && i < owner->part_count; i++) {
        geometry *use = &uses[owner->parts[i].material];
        use->has_alpha |= owner->geometry.has_alpha;
        if (owner->geometry.partners)
            use->partners = owner->geometry.partners;
        if (owner->geometry.attributes[COLORS].values)
            use->attributes[COLORS] = owner->geometry.attributes[COLORS];
    }
}

static bool list_instances(mirror *self, const phong_scene *scene) {
    if (!RESERVE(self->instances, self->instance_capacity, scene->instance_count) ||
        !RESERVE(self->uses, self->use_capacity, scene->material_count))
        return false;
    self->primitive_count = 0;
    for (size_t i = 0; i < scene->instance_count; i++) {
        const instance *placed = &scene->instances[i];
        self->instances[i] =
            (gpu_instance){(const void *)self->meshes[placed->mesh].memory.bytes, placed->number,
                           placed->first_face, placed->first_id, placed->first_cluster};
        self->primitive_count += scene->meshes[placed->mesh].primitive_count;
    }
    for (size_t i = 0; i < scene->material_count; i++)
        self->uses[i] = (geometry){0};
    for (size_t i = 0; i < scene->mesh_count; i++)
        note_uses(self->uses, &scene->meshes[i]);
    return true;
}

/* ---- Mip-maps ---- */

/* Where a mip-map is in the list, or would be. */
static size_t place_of_map(const mirror *self, uint64_t serial) {
    size_t low = 0;
    for (size_t high = self->map_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (self->maps[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static mirrored_map *find_map(const mirror *self, uint64_t serial) {
    const size_t place = place_of_map(self, serial);
    return place < self->map_count && self->maps[place].serial == serial ? &self->maps[place]
                                                                         : NULL;
}

static void drop_foreign_maps(mirror *self, const card *gpu, const phong_scene *scene) {
    for (size_t i = 0; i < scene->texture_names.count; i++)
        for (const built_mipmap *built = scene->textures[i].built; built; built = built->next) {
            mirrored_map *copy = find_map(self, built->mipmap.serial);
            if (copy)
                copy->is_wanted = true;
        }
    size_t kept = 0;
    for (size_t i = 0; i < self->map_count; i++) {
        mirrored_map each = self->maps[i];
        if (each.is_wanted)
            self->maps[kept++] = (mirrored_map){each.serial, each.memory};
        else
            ph_card_release(gpu, &each.memory);
    }
    self->map_count = kept;
}

static phong_status add_map(mirror *self, const card *gpu, const mipmap *levels,
                            phong_error *error) {
    if (!RESERVE(self->maps, self->map_capacity, self->map_count + 1))
        return FAIL_MEMORY(error);
    mipmap copy = *levels;
    parcel all = start_parcel(&copy, sizeof copy);
    for (mip_level *level = copy.levels; level < copy.levels + copy.level_count; level++)
        add_array(&all, &level->texels,
                  sizeof(uint32_t) * (size_t)level->width * (size_t)level->height);
    mirrored_map added = {levels->serial};
    const phong_status status = send(&all, gpu, &added.memory, error);
    if (status != PHONG_OK) {
        ph_card_release(gpu, &added.memory);
        return status;
    }
    const size_t place = place_of_map(self, levels->serial);
    memmove(self->maps + place + 1, self->maps + place, (self->map_count++ - place) * sizeof added);
    self->maps[place] = added;
    return PHONG_OK;
}

phong_status ph_mirror_maps(mirror *self, const card *gpu, material_constants *material,
                            phong_error *error) {
    for (map_constants *map = material->maps; map < material->maps + PHONG_MAP_KINDS; map++) {
        if (!map->mipmap)
            continue;
        if (!find_map(self, map->mipmap->serial))
            TRY(add_map(self, gpu, map->mipmap, error));
        map->mipmap =
            (const void *)self->maps[place_of_map(self, map->mipmap->serial)].memory.bytes;
    }
    return PHONG_OK;
}

/* ---- The whole ---- */

phong_status ph_mirror_update(mirror *self, const card *gpu, const phong_scene *scene,
                              phong_error *error) {
    if (self->revision == scene->revision)
        return PHONG_OK;
    self->revision = 0;
    drop_foreign_maps(self, gpu, scene);
    TRY(update_meshes(self, gpu, scene, error));
    if (!list_instances(self, scene))
        return FAIL_MEMORY(error);
    self->revision = scene->revision;
    return PHONG_OK;
}

void ph_mirror_free(mirror *self, const card *gpu) {
    for (size_t i = 0; i < self->mesh_count; i++)
        ph_card_release(gpu, &self->meshes[i].memory);
    for (size_t i = 0; i < self->map_count; i++)
        ph_card_release(gpu, &self->maps[i].memory);
    free(self->meshes);
    free(self->maps);
    free(self->instances);
    free(self->uses);
}
