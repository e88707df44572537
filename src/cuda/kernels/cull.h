/* Lists the clusters that each view may see: a thread for each cluster and view. */
#ifndef PHONG_CUDA_KERNELS_CULL_H
#define PHONG_CUDA_KERNELS_CULL_H

#include "cuda/kernels/threads.h"
#include "kernel/cull.h"

/* Most threads find nothing to change, and a load is cheaper than an atomic. */
KERNEL void extend(int32_t *far_side, int32_t pixels) {
    if (*far_side < pixels)
        atomic_raise(far_side, pixels);
}

KERNEL void extend_reach(const launch *job, view_reach *known, const lane_results *found) {
    extend(&known->to_left, job->width - found->bounds[0][0]);
    extend(&known->to_top, job->height - found->bounds[1][0]);
    extend(&known->to_right, found->bounds[2][0] + 1);
    extend(&known->to_bottom, found->bounds[3][0] + 1);
}

/* With layers it takes only the blended clusters, and without, only the others. */
KERNEL void run_cull(const launch *job, thread self) {
    const uint32_t number = thread_number(self), view_index = self.block[1];
    if (number >= job->cluster_count)
        return;
    uint32_t index = 0;
    for (uint32_t left = job->instance_count; left > 1; left -= left / 2)
        index += job->instances[index + left / 2].first_cluster <= number ? left / 2 : 0;
    const gpu_instance *placed = &job->instances[index];
    const gpu_mesh *owner = placed->owner;
    const gpu_view *view = &job->views[view_index];
    const cluster *group = &owner->clusters[number - placed->first_cluster];
    const part *style = &owner->parts[group->part];
    const material_constants *material = &view->materials[style->material];
    const solidity hides = solidity_of(material, &owner->shape);
    if (!(material->opacity > 0) || (hides == BLENDED) != (job->first_layers != NULL))
        return;

    lane_results found;
    test_clusters(&view->constants, ON_BOUNDARY(&view->instances[index]),
                  cull_margin(&view->constants, owner->has_points, owner->has_lines), group, 1,
                  &found);
    const bool culled = material->culled || group->has_twins;
    if (!found.in_view || (found.faces_away && culled) || found.bounds[3][0] < job->top ||
        found.bounds[1][0] >= job->top + job->rows)
        return;
    extend_reach(job, &job->reaches[view_index], &found);

    uint32_t place;
    if (hides == SOLID && style->kind == TRIANGLES && !found.needs_clipping)
        place = atomic_add(&job->counts->plain_clusters, 1);
    else
        place =
            job->view_count * job->cluster_count - 1 - atomic_add(&job->counts->other_clusters, 1);
    job->clusters[place] = (listed_cluster){owner->columns + COLUMNS * (size_t)group->first,
                                            owner->shape.attributes[POSITIONS].values,
                                            &view->instances[index],
                                            placed->first_id,
                                            (uint16_t)view_index,
                                            (uint8_t)group->count,
                                            culled};
}

#endif
