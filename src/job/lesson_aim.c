#include "job/lesson_aim.h"

#include "base/memory.h"
#include "frame/camera.h"

enum { SURVEY_SIZE = 96, SURVEY_PIXELS = SURVEY_SIZE * SURVEY_SIZE };

static phong_view small_view(phong_view view) {
    const int longer = MAX(view.width, view.height);
    view.width = MAX(view.width * SURVEY_SIZE / longer, 1);
    view.height = MAX(view.height * SURVEY_SIZE / longer, 1);
    view.edges = PHONG_EDGES_NONE;
    view.shadows = view.occlusion = view.ground = false;
    return view;
}

/* ---- The lamp ---- */

/* What a small picture shows. */
typedef struct survey {
    int width, count;
    bool ortho;
    phong_calibration lens;
    float depths[SURVEY_PIXELS];
} survey;

/* In the camera's space. False if the pixel is empty. */
static bool point_at(const survey *seen, int pixel, dvec3 *point) {
    const phong_intrinsics *k = &seen->lens.intrinsics;
    const int x = pixel % seen->width, y = pixel / seen->width;
    const double depth = seen->depths[pixel], w = seen->ortho ? 1 : depth;
    *point = (dvec3){(x - k->cx) / k->fx * w, (k->cy - y) / k->fy * w, -depth};
    return depth > 0;
}

phong_status ph_place_lamp(phong_renderer *renderer, const phong_scene *scene,
                           const phong_view *view, phong_light *lamp, double *nearest,
                           phong_error *error) {
    const phong_view small = small_view(*view);
    survey seen = {small.width, small.width * small.height, view->camera->ortho};
    TRY(phong_render_passes(renderer, scene, &small, &(phong_passes){.depth = seen.depths}, 1,
                            error));
    TRY(phong_calibrate(scene, view->camera, small.width, small.height, &seen.lens, error));

    const dvec3 toward = dnormalize((dvec3){-0.5, 0.45, 0.74});
    dvec3 point, sum = {0};
    double count = 0, radius = 0, height = 0;
    for (int i = 0; i < seen.count; i++)
        if (point_at(&seen, i, &point)) {
            sum = dadd(sum, point);
            count++;
        }
    const dvec3 centre = dscale(sum, 1 / fmax(count, 1));
    for (int i = 0; i < seen.count; i++)
        if (point_at(&seen, i, &point)) {
            radius = fmax(radius, dlength(dsub(point, centre)));
            height = fmax(height, ddot(dsub(point, centre), toward));
        }
    *nearest = height + 0.45 * (radius > 0 ? radius : scene->radius);
    lamp->space = PHONG_CAMERA;
    lamp->position = dstep(centre, toward, *nearest);
    lamp->direction = dscale(toward, -1);
    for (int i = 0; i < seen.count; i++)
        if (point_at(&seen, i, &point) && dlength(dsub(point, lamp->position)) < *nearest) {
            lamp->direction = dsub(point, lamp->position);
            *nearest = dlength(lamp->direction);
        }
    return PHONG_OK;
}

/* ---- The close-up ---- */

/* The middle of the pixel where two pictures differ most, from 0 at the left or top to 1. */
static void find_difference(const phong_image pair[2], double place[2]) {
    int most = 0;
    place[0] = place[1] = 0.5;
    for (int y = 0; y < pair->height; y++)
        for (int x = 0; x < pair->width; x++) {
            const size_t first = 4 * (size_t)(y * pair->width + x);
            int difference = 0;
            for (size_t i = first; i < first + 3; i++)
                difference += abs(pair[0].pixels[i] - pair[1].pixels[i]);
            if (difference > most) {
                most = difference;
                place[0] = (x + 0.5) / pair->width;
                place[1] = (y + 0.5) / pair->height;
            }
        }
}

phong_status ph_aim_at_quads(phong_renderer *renderer, const phong_scene *scene,
                             const phong_view *view, phong_camera *close_up, phong_error *error) {
    phong_view views[2] = {small_view(*view), small_view(*view)};
    uint8_t pixels[2][4 * SURVEY_PIXELS];
    phong_image pair[2];
    const phong_color black = {0};
    for (int i = 0; i < 2; i++) {
        views[i].shading = PHONG_GOURAUD;
        views[i].quads = i ? PHONG_QUADS_SPLIT : PHONG_QUADS_BILINEAR;
        views[i].background = &black;
        pair[i] = (phong_image){pixels[i], views[i].width, views[i].height};
    }
    pose whole;
    TRY(phong_render_views(renderer, scene, views, pair, 2, error));
    TRY(ph_camera_pose(scene, view->camera, (double)view->width / view->height, &whole, error));

    /* A few polygons across, if they are spread evenly over a ball. */
    const double zoom = fmin(fmax(sqrt((double)phong_scene_describe(scene).polygons) / 4, 1), 16);
    double middle[2];
    find_difference(pair, middle);
    for (int axis = 0; axis < 2; axis++) /* from the camera's axis, and within the picture */
        middle[axis] = fmin(fmax(middle[axis], 0.5 / zoom), 1 - 0.5 / zoom) - whole.axis_at[axis];
    *close_up = *view->camera;
    if (whole.ortho) {
        const dvec3 shift = affine_transposed(
            &whole.axes, (dvec3){middle[0] * whole.spans[0], -middle[1] * whole.spans[1], 0});
        close_up->eye = dadd(close_up->eye, shift);
        close_up->target = dadd(close_up->target, shift);
        close_up->ortho_height = whole.spans[1] / zoom;
    } else {
        close_up->intrinsics = (phong_intrinsics){zoom * view->width / whole.spans[0],
                                                  zoom * view->height / whole.spans[1],
                                                  (0.5 - zoom * middle[0]) * view->width - 0.5,
                                                  (0.5 - zoom * middle[1]) * view->height - 0.5,
                                                  view->width,
                                                  view->height};
    }
    return PHONG_OK;
}
