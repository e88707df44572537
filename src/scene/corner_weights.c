#include "scene/corner_weights.h"

#include "scene/baseline_lanes.h"

/* The angle is atan2 from 0 to 2 pi, to a relative 1e-6. Its steps wait on each other, and a
 * processor overlaps more of them in three short loops than in one. */
void ph_weigh_angles(angle_batch *batch, size_t count, phong_normals weighing) {
    static const float fit[] = {0.00800690609F, -0.0374429989F, 0.0843541132F, -0.135121772F,
                                0.198873216F,   -0.333270134F,  0.999999417F};
    const bool by_angle = weighing == PHONG_NORMALS_AUTO || weighing == PHONG_NORMALS_ANGLE;
    for (size_t i = 0; i < count; i += LANES) {
        const vfloat across = absolute(load(batch->sines + i)),
                     along = absolute(load(batch->cosines + i));
        store(batch->weights + i, minimum(across, along) / (maximum(across, along) + 1e-37F));
    }
    for (size_t i = 0; i < count; i += LANES) {
        const vfloat tangent = load(batch->weights + i);
        store(batch->weights + i, tangent * polynomial(tangent * tangent, fit, 7));
    }
    for (size_t i = 0; i < count; i += LANES) {
        const vfloat sine = load(batch->sines + i), cosine = load(batch->cosines + i);
        vfloat angle = load(batch->weights + i);
        angle =
            absolute(keep(less(absolute(cosine), absolute(sine)), splat((float)M_PI_2)) - angle);
        angle = absolute(keep(less(cosine, splat(0)), splat((float)M_PI)) - angle);
        angle = absolute(keep(less(sine, splat(0)), splat((float)(2 * M_PI))) - angle);
        store(batch->weights + i, by_angle ? angle : keep(less(splat(0), angle), splat(1)));
    }
}
