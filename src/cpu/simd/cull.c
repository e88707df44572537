/* Drops the clusters that are out of view or face away, and bounds the rest in the picture. */
#include "kernel/cull.h"
#include "cpu/simd/stages.h"

size_t cull_clusters(const frame *view, uint32_t index, const cluster *clusters, size_t count,
                     visible_cluster *visible) {
    const mesh *owner = &view->scene->meshes[view->scene->instances[index].mesh];
    const float margin = cull_margin(&view->view, owner->drawn[POINTS], owner->drawn[LINES]);
    size_t found = 0;
    for (size_t first = 0; first < count; first += LANES) {
        lane_results results;
        test_clusters(&view->view, &view->instances[index], margin, clusters + first,
                      MIN(count - first, LANES), &results);
        for (uint32_t lanes = results.in_view; lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            const cluster *group = clusters + first + lane;
            const material_constants *material =
                &view->materials[owner->parts[group->part].material];
            const solidity solid = solidity_of(material, &owner->geometry);
            const bool culled = material->culled || group->has_twins;
            const bool faces_away = results.faces_away >> lane & 1;
            visible[found] = (visible_cluster){cluster_column(owner, group, 0),
                                               owner->geometry.attributes[POSITIONS].values,
                                               index,
                                               group->part,
                                               results.nearest_keys[lane],
                                               (int16_t)results.bounds[0][lane],
                                               (int16_t)results.bounds[1][lane],
                                               (int16_t)results.bounds[2][lane],
                                               (int16_t)results.bounds[3][lane],
                                               (uint8_t)group->count,
                                               results.needs_clipping >> lane & 1,
                                               faces_away,
                                               solid == BLENDED,
                                               culled};
            found += !(faces_away && culled) && material->opacity > 0;
        }
    }
    return found;
}
