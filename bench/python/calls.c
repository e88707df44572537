/* The C time of the calls whose Python forms bench/python/overhead.py times, in microseconds. */
#include "base/clock.h"
#include "base/memory.h"
#include "phong.h"

#include <math.h>
#include <stdio.h>

enum { SIZE = 32, CALLS = 20, ROUNDS = 40 };

/* The best round's, or NAN if a call fails. */
static double time_calls(phong_renderer *renderer, const phong_scene *scene, const phong_view *view,
                         const phong_passes *passes) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = seconds_now();
        for (int call = 0; call < CALLS; call++)
            if (phong_render_passes(renderer, scene, view, passes, 1, NULL) != PHONG_OK)
                return NAN;
        best = fmin(best, seconds_now() - start);
    }
    return 1e6 * best / CALLS;
}

int main(void) {
    static uint8_t pixels[4 * SIZE * SIZE];
    static float depths[SIZE * SIZE];
    phong_scene *scene = phong_scene_create();
    phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){1}, NULL);
    if (phong_scene_add_shape(scene, "cube", NULL, NULL) != PHONG_OK)
        return EXIT_FAILURE;
    const phong_camera camera = {.eye = {3, 4, 5}};
    phong_light lamp = phong_default_light(PHONG_POINT);
    lamp.position = (phong_vec3){2, 3, 4};
    const phong_view views[] = {{SIZE, SIZE},
                                {SIZE, SIZE, .camera = &camera},
                                {SIZE, SIZE, .samples = 1, .shading = PHONG_FLAT, .camera = &camera,
                                 .background = &(phong_color){1, 1, 1}, .lights = &lamp,
                                 .light_count = 1},
                                {SIZE, SIZE}};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        printf("%f\n", time_calls(renderer, scene, &views[i],
                                  &(phong_passes){.color = {pixels, SIZE, SIZE},
                                                  .depth = i == 2 ? depths : NULL}));
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
    return EXIT_SUCCESS;
}
