#include "formats/gltf/instances.h"

#include "formats/gltf/nodes.h"

phong_status ph_copies_find(document *doc, item holder, copies *found) {
    static const char *const NAMES[INSTANCE_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    const item attributes =
        ph_json_member(ph_json_extension(holder, "EXT_mesh_gpu_instancing"), "attributes");
    *found = (copies){1};
    bool is_counted = false;
    for (int i = 0; i < INSTANCE_PARTS; i++) {
        TRY(ph_accessor_find(doc, attributes, NAMES[i], &found->parts[i]));
        if (!found->parts[i])
            continue;
        if (!is_counted)
            found->count = found->parts[i]->count;
        is_counted = true;
        const size_t width = i == ROTATIONS ? 4 : 3;
        TRY(ph_accessor_require(doc, found->parts[i], NAMES[i], found->count, width, width));
    }
    return PHONG_OK;
}

phong_status ph_copies_read(document *doc, copies *all) {
    for (int i = 0; i < INSTANCE_PARTS; i++)
        if (all->parts[i])
            TRY(ph_accessor_floats(doc, all->parts[i], all->count, &all->values[i]));
    return PHONG_OK;
}

void ph_copies_free(copies *all) {
    for (int i = 0; i < INSTANCE_PARTS; i++)
        free(all->values[i]);
}

affine ph_copy_transform(const copies *all, size_t index) {
    const float *moves = all->values[TRANSLATIONS], *scales = all->values[SCALES];
    double rotation[4] = {0, 0, 0, 1};
    for (size_t i = 0; all->values[ROTATIONS] && i < 4; i++)
        rotation[i] = all->values[ROTATIONS][4 * index + i];
    return ph_affine_of_parts(moves ? dvec3_from(moves + 3 * index) : (dvec3){0}, rotation,
                              scales ? dvec3_from(scales + 3 * index) : (dvec3){1, 1, 1});
}
