#include "scene/reach.h"

#include "base/memory.h"

/* A gauge in a mesh's stored coordinates: one row along it, and two across its axis. */
typedef struct local_gauge {
    affine rows;
    double radial;
    bool spherical, takes_all;
} local_gauge;

static local_gauge localize(const gauge *along, const instance *placed) {
    const dvec3 across = dperpendicular(along->axis);
    const affine rows = along->spherical
                            ? affine_scaling(1, (dvec3){0})
                            : (affine){{along->direction, across, dcross(along->axis, across)}};
    affine from_origin = placed->to_world;
    from_origin.offset = dsub(from_origin.offset, along->origin);
    return (local_gauge){affine_compose(&rows, &from_origin), along->radial, along->spherical,
                         along->takes_all};
}

static double combine(const local_gauge *along, dvec3 p) {
    if (along->spherical)
        return dlength(p);
    return along->radial > 0 ? p.x + along->radial * sqrt(p.y * p.y + p.z * p.z) : p.x;
}

static double box_bound(const local_gauge *along, dvec3 stored_centre, dvec3 stored_half) {
    const dvec3 centre = affine_point(&along->rows, stored_centre);
    const dvec3 half = affine_half_box(&along->rows, stored_half);
    return combine(along, dadd((dvec3){along->spherical ? fabs(centre.x) : centre.x, fabs(centre.y),
                                       fabs(centre.z)},
                               half));
}

/* Less the margin that its box was given for rounding. With that, every cluster that touches a flat
 * side of the model would need a look. */
static double cluster_bound(const local_gauge *along, const cluster *group) {
    return box_bound(along, dvec3_from(group->centre), dscale(dvec3_from(group->half), 1 - 1.5e-6));
}

static double block_bound(const local_gauge *along, dbox box) {
    return box_bound(along, dbox_centre(box), dbox_half(box));
}

static double cluster_reach(const local_gauge *along, const phong_scene *scene, const mesh *owner,
                            const cluster *group, double reach) {
    const part *style = &owner->parts[group->part];
    if (!along->takes_all && is_invisible(&scene->materials[style->material]))
        return reach;
    const uint32_t *offsets = cluster_column(owner, group, CORNER_COLUMN);
    for (uint32_t i = 0; i < group->count; i++) {
        dvec3 corners[3];
        double furthest = reach;
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = dvec3_from(owner->geometry.attributes[POSITIONS].values +
                                    offsets[k * group->count + i]);
            const double each = combine(along, affine_point(&along->rows, corners[k]));
            furthest = MAX(furthest, each);
        }
        if (furthest > reach && (along->takes_all || style->kind != TRIANGLES ||
                                 spans_area(corners[0], corners[1], corners[2])))
            reach = furthest;
    }
    return reach;
}

/* These two start with the most promising cluster or block, after which few others need a look. */
static double block_reach(const local_gauge *along, const phong_scene *scene, const mesh *owner,
                          size_t block, double reach) {
    const cluster *groups = owner->clusters + block * BLOCK_CLUSTERS;
    const size_t count = MIN(owner->cluster_count - block * BLOCK_CLUSTERS, BLOCK_CLUSTERS);
    double bounds[BLOCK_CLUSTERS];
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        bounds[i] = cluster_bound(along, &groups[i]);
        best = bounds[i] > bounds[best] ? i : best;
    }
    for (size_t i = best, left = count; left > 0; left--, i = i + 1 < count ? i + 1 : 0)
        if (bounds[i] > reach)
            reach = cluster_reach(along, scene, owner, &groups[i], reach);
    return reach;
}

static double instance_reach(const phong_scene *scene, const instance *placed, const gauge *along,
                             double reach) {
    const mesh *owner = &scene->meshes[placed->mesh];
    const local_gauge local = localize(along, placed);
    if (owner->cluster_count == 0 || block_bound(&local, owner->box) <= reach)
        return reach;
    const size_t count = (owner->cluster_count + BLOCK_CLUSTERS - 1) / BLOCK_CLUSTERS;
    size_t best = 0;
    double best_bound = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const double bound = block_bound(&local, owner->blocks[i]);
        best = bound > best_bound ? i : best;
        best_bound = MAX(best_bound, bound);
    }
    for (size_t i = best, left = count; left > 0; left--, i = i + 1 < count ? i + 1 : 0)
        if (block_bound(&local, owner->blocks[i]) > reach)
            reach = block_reach(&local, scene, owner, i, reach);
    return reach;
}

double ph_scene_reach(const phong_scene *scene, const gauge *along) {
    gauge chosen = *along;
    chosen.takes_all |= scene->nothing_shows;
    double reach = scene->cluster_count ? -HUGE_VAL : 0;
    for (size_t i = 0; i < scene->instance_count; i++)
        reach = instance_reach(scene, &scene->instances[i], &chosen, reach);
    return reach;
}

static dbox box_round(const phong_scene *scene, const affine *rotation, bool takes_all) {
    double low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        const dvec3 along = rotation->rows[axis];
        low[axis] = -ph_scene_reach(
            scene, &(gauge){.direction = dscale(along, -1), .takes_all = takes_all});
        high[axis] = ph_scene_reach(scene, &(gauge){.direction = along, .takes_all = takes_all});
    }
    return (dbox){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

dbox ph_scene_box(const phong_scene *scene, const affine *rotation) {
    return box_round(scene, rotation, false);
}

dbox ph_scene_whole_box(const phong_scene *scene) {
    const affine unturned = affine_scaling(1, (dvec3){0});
    return box_round(scene, &unturned, true);
}
