/* Plans the depth map from the camera in which occlusion is sought, and the rays of that search. */
#include "base/memory.h"
#include "frame/effects.h"

enum {
    FINE_SIDE = 256, /* up to this size of picture, a texel is a pixel; from twice that, two */
    MAX_SIDE = 4096,
    MIN_REACH = HORIZON_PATTERNS,
    WIDEST_VECTOR = 16
};

static const double RADIUS = 0.28;    /* of the scene's */
static const double MAX_REACH = 0.25; /* of the picture's side */
static const double FIRST_STEP = 2;   /* texels; what is smaller would flicker */

/* Steps grow geometrically, and each direction's are staggered, so that no two see an edge at the
 * same distance. */
static horizon_ray plan_ray(int number, int reach, int width) {
    const double angle = 2 * M_PI * (number + 0.5) / (HORIZON_PATTERNS * HORIZON_DIRECTIONS);
    const double x = cos(angle), y = sin(angle), stagger = fmod(number * (3 - sqrt(5)) / 2, 1);
    const double growth = pow(reach / FIRST_STEP, 1.0 / HORIZON_STEPS);
    horizon_ray ray = {{(float)x, (float)y}};
    double distance = FIRST_STEP * pow(growth, stagger);
    for (int i = 0; i < HORIZON_STEPS; i++) {
        const double column = rint(x * distance), row = rint(y * distance);
        const double along = column * x + row * y;
        ray.steps[i] = (horizon_step){(int32_t)(row * width + column),
                                      (float)along,
                                      {(float)(column - along * x), (float)(row - along * y)}};
        distance *= growth;
    }
    return ray;
}

void ph_plan_occlusion(effect_plans *planned, frame *color) {
    const phong_scene *scene = color->scene;
    const pose *camera = &color->camera;
    const double *spans = camera->spans, *axis_at = camera->axis_at;
    const int width = color->view.width, height = color->view.height;
    const double side = sqrt((double)width * height);
    const double pixels =
        fmax(fmin(fmax(side / FINE_SIDE, 1), 2), (double)MAX(width, height) / MAX_SIDE);
    const double texel = pixels * fmax(spans[0] / width, spans[1] / height);

    const double radius = RADIUS * scene->radius;
    const double nearest =
        camera->ortho ? 1 : fmax(dlength(dsub(camera->eye, scene->centre)) - scene->radius, 0);
    const int reach =
        (int)ceil(fmax(fmin(radius / (texel * nearest), MAX_REACH * side / pixels), MIN_REACH));

    /* The margin also shows what occludes from just outside the picture. */
    const double filter = 0.5 * FILTER_BLOCK * texel + texel;
    map_plan *plan = &planned->maps[OCCLUSION_MAP];
    plan->camera = *camera;
    ph_open_window(
        plan, &(map_window){-axis_at[0] * spans[0] - filter, (axis_at[1] - 1) * spans[1] - filter,
                            (1 - axis_at[0]) * spans[0] + filter, axis_at[1] * spans[1] + filter,
                            texel, reach, WIDEST_VECTOR});

    horizon_search *search = planned->search;
    depth_map *found = &color->view.effects.occlusion;
    search->map = *found = ph_map_constants(color, plan);
    found->width -= 2 * reach;
    found->height -= 2 * reach;
    found->centre[0] -= (float)reach;
    found->centre[1] -= (float)reach;
    search->margin = reach;
    search->radius = (float)(radius / power_of_two_near(scene->radius));
    search->reach = (float)reach;
    for (int i = 0; i < HORIZON_PATTERNS * HORIZON_DIRECTIONS; i++)
        search->rays[i % HORIZON_PATTERNS][i / HORIZON_PATTERNS] = plan_ray(i, reach, plan->width);
}
