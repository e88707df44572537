#include "render/passes.h"

#include "render/reference.h"

#include <string.h>

shown seen;

void draw_passes(stage *s, const phong_passes *passes) {
    s->view.width = WIDTH;
    s->view.height = HEIGHT;
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    assert_ok(phong_render_passes(renderer, s->scene, &s->view, passes, 1, &error));
    phong_renderer_destroy(renderer);
}

/* Into seen, over bytes that no pass would leave. */
void draw_all(stage *s) {
    memset(&seen, 0x55, sizeof seen);
    draw_passes(s, &(phong_passes){image_of(seen.color), image_of(seen.albedo),
                                   image_of(seen.data.normal), seen.data.depth[0],
                                   seen.data.mask[0], seen.data.id[0][0]});
}

void assert_pixel(int x, int y, double depth, int instance, int face) {
    assert_near(seen.data.depth[y][x], depth, 1e-5 * depth);
    assert_int_equal(seen.data.mask[y][x], depth > 0 ? 255 : 0);
    assert_int_equal(seen.data.id[y][x][0], instance);
    assert_int_equal(seen.data.id[y][x][1], face);
}

/* ---- Rays ---- */

typedef struct sighting {
    const polygon *polygon; /* NULL for none */
    double depth;
    vec normal; /* in the world, toward the camera's side of the face */
} sighting;

/* Where a point of the picture lies at depth 1, in the camera's axes. */
static vec on_film(const phong_camera *camera, double x, double y) {
    const phong_intrinsics *k = &camera->intrinsics;
    if (k->fx > 0)
        return (vec){((x + 0.5) * k->width / WIDTH - 0.5 - k->cx) / k->fx,
                     (k->cy + 0.5 - (y + 0.5) * k->height / HEIGHT) / k->fy};
    const double span = camera->ortho ? camera->ortho_height : 2 * tan(camera->fov / 2 * DEGREE);
    return times(span / HEIGHT, (vec){x - (WIDTH - 1) / 2.0, (HEIGHT - 1) / 2.0 - y});
}

/* x and y count from the first pixel's centre. */
static sighting cast(const reference *r, double x, double y) {
    const phong_camera *camera = r->view->camera;
    const vec across = combine(on_film(camera, x, y), r->right, r->up, r->back);
    const vec start = camera->ortho ? across : (vec){0},
              ray = minus(camera->ortho ? (vec){0} : across, r->back);
    sighting nearest = {.depth = camera->far > 0 ? camera->far : HUGE_VAL};
    for (const triangle *t = r->triangles; t < r->triangles + r->triangle_count; t++) {
        const bool is_elsewhere = x < t->left || x > t->right || y < t->top || y > t->bottom;
        if (is_elsewhere && camera->intrinsics.fx == 0) /* the bounds know no intrinsics */
            continue;
        const vertex *v[3];
        vec p[3];
        for (int i = 0; i < 3; i++) {
            v[i] = &t->polygon->corners[t->corners[i]];
            p[i] = minus(minus(v[i]->position, camera->eye), start);
        }
        const vec volumes = {dot(ray, cross(p[1], p[2])), dot(ray, cross(p[2], p[0])),
                             dot(ray, cross(p[0], p[1]))};
        const double facing = volumes.x + volumes.y + volumes.z;
        const vec weights = times(1 / facing, volumes);
        const double depth = -dot(combine(weights, p[0], p[1], p[2]), r->back);
        if (largest(times(-1, weights)) <= 0 && depth > camera->near && depth < nearest.depth)
            nearest =
                (sighting){t->polygon, depth,
                           times((facing > 0) != t->polygon->mirrored ? -1 : 1,
                                 unit(combine(weights, v[0]->normal, v[1]->normal, v[2]->normal)))};
    }
    return nearest.polygon ? nearest : (sighting){0};
}

/* Polygons are listed mesh by mesh, and instance by instance. */
static void assert_id(const stage *s, const int32_t id[2], size_t polygon_number) {
    size_t instance = 0;
    for (const model *const *m = (const model *const *)s->models;; m++) {
        const size_t faces = (*m)->mesh.face_count,
                     copies = (*m)->mesh.instance_count + !(*m)->mesh.instance_count;
        if (polygon_number < faces * copies) {
            assert_int_equal(id[0], instance + polygon_number / faces);
            assert_int_equal(id[1], polygon_number % faces);
            return;
        }
        polygon_number -= faces * copies;
        instance += copies;
    }
}

static void assert_normal(const reference *r, const uint8_t pixel[4], vec n) {
    if (!r->view->world_normals)
        n = (vec){dot(n, r->right), dot(n, r->up), dot(n, r->back)};
    assert_near(pixel[0], 127.5 * (n.x + 1), 1);
    assert_near(pixel[1], 127.5 * (n.y + 1), 1);
    assert_near(pixel[2], 127.5 * (n.z + 1), 1);
    assert_int_equal(pixel[3], 255);
}

/* Whether it shows a surface, away from the edges of polygons. */
static bool check_pixel(const stage *s, const reference *r, int x, int y) {
    const sighting centre = cast(r, x, y);
    double slack = 1e-5 * centre.depth;
    for (int i = 0; i < 4; i++) {
        const sighting beside = cast(r, x + (i & 1 ? 0.01 : -0.01), y + (i & 2 ? 0.01 : -0.01));
        if (beside.polygon != centre.polygon)
            return false;
        slack = fmax(slack, fabs(beside.depth - centre.depth));
    }
    if (!centre.polygon) {
        assert_pixel(x, y, 0, -1, -1);
        assert_memory_equal(seen.data.normal[y][x], "\0\0\0", 4);
        return false;
    }
    assert_near(seen.data.depth[y][x], centre.depth, slack);
    assert_int_equal(seen.data.mask[y][x], 255);
    assert_id(s, seen.data.id[y][x], (size_t)(centre.polygon - r->polygons));
    /* At the outline, a normal that faces away is bent toward the eye. */
    if (dot(centre.normal, r->back) > 0.5)
        assert_normal(r, seen.data.normal[y][x], centre.normal);
    return true;
}

void assert_matches_rays(stage *s) {
    s->view.quads = PHONG_QUADS_SPLIT;
    build_scene(s);
    draw_all(s);
    phong_mesh meshes[MAX_MODELS];
    for (size_t i = 0; i < s->model_count; i++)
        meshes[i] = s->models[i]->mesh;
    reference r = reference_create(meshes, s->model_count, s->textures, &s->view);
    int checked = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        checked += check_pixel(s, &r, i % WIDTH, i / WIDTH);
    reference_destroy(&r);
    assert_true(checked > 300);
}
