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

static double upper_bound(const local_gauge *along, const cluster *group) {
    return box_bound(along, dvec3_from(group->centre), dvec3_from(group->half));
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

/* Starts with the most promising cluster, after which few others need a look. */
static double instance_reach(const phong_scene *scene, const instance *placed, const gauge *along,
                             double at_least) {
    const mesh *owner = &scene->meshes[placed->mesh];
    if (owner->cluster_count == 0)
        return at_least;
    const local_gauge local = localize(along, placed);
    if (box_bound(&local, dbox_centre(owner->box), dbox_half(owner->box)) <= at_least)
        return at_least;
    const cluster *best = NULL, *past = owner->clusters + owner->cluster_count;
    double best_bound = at_least;
    for (const cluster *group = owner->clusters; group < past; group++) {
        const double bound = upper_bound(&local, group);
        best = bound > best_bound ? group : best;
        best_bound = MAX(best_bound, bound);
    }
    if (!best)
        return at_least;
    double reach = cluster_reach(&local, scene, owner, best, at_least);
    for (const cluster *group = owner->clusters; group < past; group++)
        if (group != best && upper_bound(&local, group) > reach)
            reach = cluster_reach(&local, scene, owner, group, reach);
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

dbox ph_scene_box(const phong_scene *scene, const affine *rotation) {
    double low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = -ph_scene_reach(scene, &(gauge){.direction = dscale(rotation->rows[axis], -1)});
        high[axis] = ph_scene_reach(scene, &(gauge){.direction = rotation->rows[axis]});
    }
    return (dbox){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}
