/* What shadows, occlusion, the ground and edges cost, in plain frames of a scanned mesh at the
 * default settings. Usage: phong_bench_effects [MODEL] */
#include "../timing.h"
#include "base/error.h"
#include "base/memory.h"
#include "peer/meshes.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1024, TRIANGLES = 70000 };

static const double SECONDS = 0.4; /* for each cell of the table */

typedef struct effect_case {
    const char *name;
    phong_view view;
    phong_light_kind kind;
    double
        light_distance; /* from the centre, in the scene's radii; 0 leaves the lights to the rig */
} effect_case;

static const effect_case CASES[] = {
    {"a directional light's shadow", {.shadows = true}, PHONG_DIRECTIONAL, 1},
    {"a spot light's shadow", {.shadows = true}, PHONG_SPOT, 3},
    {"a point light's shadow, from outside", {.shadows = true}, PHONG_POINT, 3},
    {"a point light's shadow, on a cube", {.shadows = true}, PHONG_POINT, 0.7},
    {"`--shadows`, of the studio's three lights", {.shadows = true}},
    {"`--occlusion`", {.occlusion = true}},
    {"`--ground`", {.ground = true}},
    {"`--edges`", {.edges = PHONG_EDGES_POLYGON}},
    {"`--edges feature`", {.edges = PHONG_EDGES_FEATURE}},
    {"`--preset product`",
     {.rig = PHONG_RIG_SOFT, .shadows = true, .occlusion = true, .ground = true}}};

typedef enum motion { CAMERA_TURNS, LIGHT_TURNS_TOO, FIRST_FRAME, MOTIONS } motion;

typedef struct drawing {
    const phong_scene *scene;
    phong_renderer *renderer;
    phong_image *image;
    phong_view view;
    phong_camera camera;
    phong_light light;
    motion moves;
} drawing;

static phong_status draw_frame(void *context, double phase, phong_error *error) {
    drawing *self = context;
    const phong_camera camera = phong_turn_camera(self->scene, self->camera, 360 * phase);
    phong_light light = self->light;
    if (self->moves == LIGHT_TURNS_TOO) {
        const phong_camera lamp = {light.position, dadd(light.position, light.direction)};
        const phong_camera turned = phong_turn_camera(self->scene, lamp, 360 * phase);
        light.position = turned.eye;
        light.direction = dsub(turned.target, turned.eye);
    }
    phong_view view = self->view;
    view.camera = &camera;
    view.lights = &light;
    if (!self->renderer)
        self->renderer = phong_renderer_create(NULL, error);
    return self->renderer ? phong_render(self->renderer, self->scene, &view, self->image, error)
                          : error->status;
}

static void forget_renderer(void *context) {
    drawing *self = context;
    phong_renderer_destroy(self->renderer);
    self->renderer = NULL;
}

/* The effect's frame, and a plain one with the same light, or else with the default rig. */
static phong_status time_case(const drawing *base, const effect_case *wanted, motion moves,
                              contender results[2], phong_error *error) {
    const phong_scene_info info = phong_scene_describe(base->scene);
    const dbox bounds = {info.min, info.max};
    drawing both[2] = {*base, *base};

    both[1].moves = moves;
    both[1].light = phong_default_light(wanted->kind);
    both[1].light.direction = dscale(dnormalize((dvec3){0.4, -0.8, -0.5}),
                                     wanted->light_distance * dlength(dbox_half(bounds)));
    both[1].light.position = dsub(dbox_centre(bounds), both[1].light.direction);
    both[0] = both[1];
    both[1].view = wanted->view;
    both[0].view.light_count = both[1].view.light_count = wanted->light_distance > 0;
    for (int i = 0; i < 2; i++)
        results[i] =
            (contender){draw_frame, &both[i], moves == FIRST_FRAME ? forget_renderer : NULL};
    const phong_status status = time_contenders(results, 2, SECONDS, error);
    for (int i = 0; i < 2; i++) {
        forget_renderer(&both[i]);
        results[i].context = NULL;
    }
    return status;
}

static phong_status print_table(const drawing *base, phong_error *error) {
    printf("\n| In plain frames: %llu triangles, %dx%d, 4 samples | The camera turns | The light "
           "turns too | First frame | A plain frame, ms |\n|---|--:|--:|--:|--:|\n",
           (unsigned long long)phong_scene_describe(base->scene).triangles, SIDE, SIDE);
    for (const effect_case *each = CASES; each < CASES + COUNT_OF(CASES); each++) {
        double plain = 0;
        printf("| %s |", each->name);
        for (motion moves = 0; moves < MOTIONS; moves++) {
            contender results[2];
            if (moves == LIGHT_TURNS_TOO && each->light_distance == 0) {
                printf(" |"); /* a rig follows the camera anyway */
                continue;
            }
            TRY(time_case(base, each, moves, results, error));
            printf(" %.2f× |", results[1].milliseconds / results[0].milliseconds);
            plain = moves == CAMERA_TURNS ? results[0].milliseconds : plain;
        }
        printf(" %.2f |\n", plain);
    }
    return PHONG_OK;
}

static phong_status add_coral(phong_scene *scene, phong_error *error) {
    triangle_mesh arrays = {0};
    phong_status status = mesh_generate(MESH_CORAL, TRIANGLES, &arrays, error);
    const phong_mesh coral = {arrays.vertex_count, arrays.positions,
                              .face_count = arrays.triangle_count, .indices = arrays.indices};
    if (status == PHONG_OK)
        status = phong_scene_add_mesh(scene, &coral, error);
    mesh_free(&arrays);
    return status;
}

static phong_status run(phong_scene *scene, const char *path, phong_image *image,
                        phong_error *error) {
    if (!scene || !image->pixels)
        return FAIL_MEMORY(error);
    TRY(path ? phong_scene_load(scene, path, NULL, error) : add_coral(scene, error));
    drawing base = {scene, .image = image};
    phong_framing framing = phong_default_framing();
    framing.turntable = true;
    TRY(phong_frame_scene(scene, &framing, 1, &base.camera, error));
    return print_table(&base, error);
}

int main(int argc, char **argv) {
    phong_error error = {0};
    phong_scene *scene = phong_scene_create();
    phong_image image = {ph_alloc_aligned(SIDE, (size_t)4 * SIDE), SIDE, SIDE};
    const phong_status status = run(scene, argc > 1 ? argv[1] : NULL, &image, &error);
    if (status != PHONG_OK)
        (void)fprintf(stderr, "phong_bench_effects: %s\n", error.message);
    phong_image_free(&image);
    phong_scene_destroy(scene);
    return status != PHONG_OK;
}
