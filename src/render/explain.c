/* A pixel's working, from view space to the scene's coordinates. */
#include "base/memory.h"
#include "cpu/bins.h"
#include "render/renderer.h"

#include <string.h>

typedef struct way_back {
    affine turn; /* a rotation */
    dvec3 origin;
    double unit;
} way_back;

static way_back way_back_of(const frame *view) {
    const double unit = view->view.unit;
    const affine enlarge = affine_scaling(unit, (dvec3){0}),
                 axes = affine_compose(&enlarge, &view->world_to_view);
    return (way_back){affine_transpose(&axes), dscale(affine_transposed(&axes, axes.offset), -1),
                      unit};
}

static void turn_back(const way_back *way, dvec3 *direction) {
    *direction = affine_vector(&way->turn, *direction);
}

static void move_back(const way_back *way, dvec3 *point) {
    *point = dstep(way->origin, affine_vector(&way->turn, *point), way->unit);
}

static void restore_point(const way_back *way, phong_point_working *point) {
    move_back(way, &point->P);
    turn_back(way, &point->N);
    turn_back(way, &point->V);
    for (size_t i = 0; i < point->light_count; i++) {
        phong_light_working *light = &point->lights[i];
        turn_back(way, &light->L);
        turn_back(way, &light->R);
        turn_back(way, &light->H);
        light->distance *= way->unit;
    }
}

static void restore_layer(const way_back *way, phong_layer_working *layer) {
    move_back(way, &layer->P);
    for (size_t k = 0; k < layer->corner_count; k++)
        turn_back(way, &layer->normals[k]);
    for (size_t i = 0; i < layer->point_count; i++)
        restore_point(way, &layer->points[i]);
}

static phong_status explain_drawn(drawn_view drawn, const phong_image *image, int x, int y,
                                  phong_pixel_working *result, phong_error *error) {
    if (x < 0 || y < 0 || x >= image->width || y >= image->height)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the pixel %d,%d is outside the picture, which runs from 0,0 to %d,%d", x, y,
                    image->width - 1, image->height - 1);
    frame centres = *drawn.color;
    ph_place_samples(&centres.view, 1);
    if (!ph_tile_prepare(drawn.workspace, 1) ||
        !drawn.code->explain_pixel(*drawn.workspace, &centres,
                                   &drawn.sorted->rows[y / TILE].clusters, x, y, result))
        return FAIL_MEMORY(error);
    const way_back way = way_back_of(&centres);
    for (size_t i = 0; i < result->layer_count; i++)
        restore_layer(&way, &result->layers[i]);
    memcpy(result->ambient, centres.view.lighting.ambient, sizeof result->ambient);
    memcpy(result->rendered, image->pixels + (size_t)y * image->stride + 4 * (size_t)x,
           sizeof result->rendered);
    return PHONG_OK;
}

phong_status phong_explain_pixel(phong_renderer *renderer, const phong_scene *scene,
                                 const phong_view *view, int x, int y, phong_pixel_working *result,
                                 phong_error *error) {
    if (!result)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "explaining a pixel needs a place for the result");
    *result = (phong_pixel_working){0};
    if (view && view->term != PHONG_TERM_ALL)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a pixel's working has every term, not just one");
    if (renderer && strcmp(phong_renderer_describe(renderer).device, "cpu") != 0)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED,
                    "the device cuda cannot explain a pixel; cpu can");
    phong_image image = {0};
    TRY(phong_render(renderer, scene, view, &image, error));
    const phong_status status =
        explain_drawn(ph_renderer_last_view(renderer), &image, x, y, result, error);
    phong_image_free(&image);
    if (status != PHONG_OK)
        phong_pixel_working_free(result);
    return status;
}

void phong_pixel_working_free(phong_pixel_working *working) {
    for (size_t i = 0; i < working->layer_count; i++)
        for (size_t k = 0; k < working->layers[i].point_count; k++)
            free(working->layers[i].points[k].lights);
    free(working->layers);
    *working = (phong_pixel_working){0};
}
