#include "frame/ground.h"

#include "base/memory.h"
#include "scene/reach.h"

#include <string.h>

enum {
    LEVELS = 4, /* each has half the texels of the one before, each way */
    COARSEST = 1 << (LEVELS - 1),
    BORDER = 7 * COARSEST /* texels, past which no blur reaches */
};

static const double TEXEL = 1.0 / 120;     /* of the scene's radius */
static const double OCCLUDED_HEIGHT = 0.4; /* of the same */

/* What each level adds under a solid that rests on the ground, and the height, in texels, at which
 * a surface no longer counts for it. */
static const struct {
    float darkness, height;
} LAYERS[LEVELS] = {{0.2F, 2.5F}, {0.2F, 8}, {0.2F, 28}, {0.3F, 130}};

/* ---- The map, and where the picture shows it ---- */

static dbox footprint_of(effect_plans *planned, const phong_scene *scene, const affine *axes) {
    if (planned->footprint_revision != scene->revision ||
        !dzero(dsub(planned->footprint_up, scene->up))) {
        planned->footprint = ph_scene_box(scene, axes);
        planned->footprint_up = scene->up;
        planned->footprint_revision = scene->revision;
    }
    return planned->footprint;
}

/* The camera looks up, from a radius below the ground. */
static void plan_map(effect_plans *planned, const phong_scene *scene, map_plan *plan) {
    const dvec3 right = dperpendicular(scene->up), back = dscale(scene->up, -1);
    const affine axes = {{right, dcross(back, right), back}};
    const dbox box = footprint_of(planned, scene, &axes);
    const dvec3 middle = dbox_centre(box), half = dbox_half(box);
    plan->two_sided = true;
    plan->camera = (pose){
        .eye = affine_transposed(&axes, (dvec3){middle.x, middle.y, box.max.z + scene->radius}),
        .axes = axes,
        .ortho = true,
        .far = 4 * scene->radius,
        .keeps_far = true};
    ph_open_window(plan, &(map_window){-half.x, -half.y, half.x, half.y, TEXEL * scene->radius,
                                       BORDER, COARSEST});
}

/* The ground's z in the map's view space. */
static double ground_level(const phong_scene *scene, const map_plan *plan) {
    const view_space space = ph_view_space(scene, &plan->camera);
    return (space.step - scene->radius) / space.unit;
}

/* From (u, v, 1) in texels to (x w, y w, w) in pixels from the picture's centre. */
static affine texels_to_pixels(const frame *color, const depth_map *map, double level) {
    const view_constants *view = &color->view;
    const float(*m)[4] = map->from_view;
    const affine to_map = {{dvec3_from(m[0]), dvec3_from(m[1]), dvec3_from(m[2])}};
    const affine to_view = affine_transpose(&to_map);
    const double texel = map->texel;
    const affine on_ground = {{{texel, 0, -texel * map->centre[0] - m[0][3]},
                               {0, -texel, texel * map->centre[1] - m[1][3]},
                               {0, 0, level - m[2][3]}}};
    const affine seen = affine_compose(&to_view, &on_ground);
    affine result = {0};
    result.rows[2] = view->lighting.ortho ? (dvec3){0, 0, 1} : dscale(seen.rows[2], -1);
    for (int axis = 0; axis < 2; axis++)
        result.rows[axis] = dscale(dstep(seen.rows[axis], result.rows[2], -view->ray_centre[axis]),
                                   1.0 / view->pixel_size[axis]);
    return result;
}

static int32_t to_pixel(double from_centre, int size) {
    return (int32_t)fmin(fmax(from_centre + size / 2.0, 0), size - 1);
}

static void bound_ground(const affine *to_pixels, const view_constants *view,
                         ground_constants *ground) {
    dbox box = dbox_empty();
    for (int i = 0; i < 4; i++) {
        const dvec3 p = affine_vector(
            to_pixels, (dvec3){i & 1 ? ground->width : 0, i & 2 ? ground->height : 0, 1});
        box = p.z > 0 ? dbox_with(box, dscale(p, 1 / p.z))
                      : (dbox){{-HUGE_VAL, -HUGE_VAL, 0}, {HUGE_VAL, HUGE_VAL, 0}};
    }
    ground->x0 = to_pixel(box.min.x, view->width);
    ground->y0 = to_pixel(box.min.y, view->height);
    ground->x1 = to_pixel(box.max.x, view->width);
    ground->y1 = to_pixel(box.max.y, view->height);
}

void ph_plan_ground(effect_plans *planned, frame *color) {
    const phong_scene *scene = color->scene;
    ground_constants *ground = &color->view.effects.ground;
    map_plan *plan = &planned->maps[GROUND_MAP];
    plan_map(planned, scene, plan);
    const depth_map map = ph_map_constants(color, plan);
    const double level = ground_level(scene, plan), eye_height = level - map.from_view[2][3];
    const dvec3 up = dscale(dvec3_from(map.from_view[2]), -1);
    const double per_height = power_of_two_near(scene->radius) / (OCCLUDED_HEIGHT * scene->radius);
    dvec3_store(up, ground->up);
    dvec3_store(dscale(up, per_height), ground->plane);
    ground->plane[3] = (float)(eye_height * per_height);
    if ((color->camera.ortho ? up.z : eye_height) < 1e-6) {
        plan->faces = 0;
        return;
    }
    ground->width = plan->width;
    ground->height = plan->height;
    const affine to_pixels = texels_to_pixels(color, &map, level);
    const affine cofactors = affine_cofactors(&to_pixels), adjugate = affine_transpose(&cofactors);
    const double factor = copysign(1 / dlargest(adjugate.rows[2]), affine_determinant(&to_pixels));
    for (int i = 0; i < 3; i++)
        dvec3_store(dscale(adjugate.rows[i], factor), ground->from_pixel[i]);
    bound_ground(&to_pixels, &color->view, ground);
}

/* ---- From depths to darkness ---- */

typedef struct plane {
    float *texels;
    size_t width, height;
} plane;

/* Adds to each texel of a level its share of the keys under it that lie above a threshold. */
static void add_layer(const plane *keys, int level, float floor_key, float texel, float *row,
                      const plane *sum) {
    const size_t cell = (size_t)1 << level;
    const float height = LAYERS[level].height * texel, lowest = floor_key - height;
    const float gain = LAYERS[level].darkness / (height * height * (float)(cell * cell));
    for (size_t y = 0; y < sum->height; y++) {
        memset(row, 0, keys->width * sizeof *row);
        for (const float *from = keys->texels + y * cell * keys->width;
             from < keys->texels + (y + 1) * cell * keys->width; from += keys->width)
            for (size_t x = 0; x < keys->width; x++) {
                const float above = from[x] - lowest, nearness = (above + fabsf(above)) / 2;
                row[x] += nearness * nearness;
            }
        for (size_t width = keys->width / 2; width >= sum->width; width /= 2)
            for (size_t x = 0; x < width; x++)
                row[x] = row[2 * x] + row[2 * x + 1];
        for (size_t x = 0; x < sum->width; x++)
            sum->texels[y * sum->width + x] += gain * row[x];
    }
}

/* By 1 4 6 4 1. The borders are empty, so rows may run into each other. */
static void blur_along(const float *restrict from, float *restrict to, size_t count, size_t step) {
    memset(to, 0, 2 * step * sizeof *to);
    memset(to + count - 2 * step, 0, 2 * step * sizeof *to);
    for (size_t i = 2 * step; i < count - 2 * step; i++)
        to[i] = (from[i - 2 * step] + from[i + 2 * step] + 4 * (from[i - step] + from[i + step]) +
                 6 * from[i]) /
                16;
}

/* Each texel becomes four. The next blur smooths them. */
static void enlarge(const plane *from, float *to) {
    for (size_t y = 0; y < 2 * from->height; y++)
        for (size_t x = 0; x < from->width; x++, to += 2)
            to[0] = to[1] = from->texels[y / 2 * from->width + x];
}

void ph_darken_ground(const phong_scene *scene, const map_plan *plan, float *texels) {
    const size_t count = texels_of(plan);
    const view_space space = ph_view_space(scene, &plan->camera);
    const float floor_key = (float)(ground_level(scene, plan) + space.far),
                texel = (float)(TEXEL * scene->radius / space.unit);
    const plane keys = {texels, (size_t)plan->width, (size_t)plan->height};
    plane sum = {texels + count, keys.width / COARSEST, keys.height / COARSEST};
    float *spare = texels + 2 * count;
    memset(sum.texels, 0, sum.width * sum.height * sizeof *texels);
    for (int level = LEVELS - 1;; level--) {
        add_layer(&keys, level, floor_key, texel, spare, &sum);
        blur_along(sum.texels, spare, sum.width * sum.height, 1);
        blur_along(spare, level > 0 ? sum.texels : texels, sum.width * sum.height, sum.width);
        if (level == 0)
            return;
        enlarge(&sum, spare);
        const plane finer = {spare, 2 * sum.width, 2 * sum.height};
        spare = sum.texels;
        sum = finer;
    }
}
