/* How far the drawn vertices of a scene reach, for bounds and for fitting cameras. */
#ifndef PHONG_SCENE_REACH_H
#define PHONG_SCENE_REACH_H

#include "scene/scene.h"

/* Measures p as (p - origin) . direction, plus radial times its distance from the axis through the
 * origin. That is its furthest reach as it turns round the axis. */
typedef struct gauge {
    dvec3 origin, direction;
    dvec3 axis; /* of unit length */
    double radial;
    bool spherical; /* measures only the distance from the origin instead */
    bool takes_all; /* also faces that are fully transparent, or have next to no area */
} gauge;

/* The largest measure of any vertex that shows, in a complete scene, or 0 if there is none. */
double ph_scene_reach(const phong_scene *scene, const gauge *along);
/* The box round all that shows, after a rotation. */
dbox ph_scene_box(const phong_scene *scene, const affine *rotation);
/* Also round what does not show. */
dbox ph_scene_whole_box(const phong_scene *scene);

#endif
