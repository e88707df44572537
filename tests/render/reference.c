/* Rays, what they hit, and how samples become a pixel. */
#include "render/reference.h"

#include "support/check.h"

enum { MAX_CANDIDATES = 1024, MAX_LAYERS = 64 };

/* A point of it at some depth along the camera's axis is origin + depth * direction. */
typedef struct ray {
    vec origin, direction;
} ray;

/* Linear light, multiplied by alpha. */
typedef struct premultiplied {
    vec color;
    double alpha;
} premultiplied;

/* Vulkan's standard positions, in sixteenths of a pixel from its top left. */
static const int positions_1[][2] = {{8, 8}};
static const int positions_4[][2] = {{6, 2}, {14, 6}, {2, 10}, {10, 14}};
static const int positions_16[][2] = {{9, 9},   {7, 5},  {5, 10},  {12, 7}, {3, 6}, {10, 13},
                                      {13, 11}, {11, 3}, {6, 14},  {8, 1},  {4, 2}, {2, 12},
                                      {0, 8},   {15, 4}, {14, 15}, {1, 0}};

/* What a pixel spans: at any depth if the camera is orthographic, and otherwise at depth 1. */
static double pixel_size(const phong_view *view) {
    const phong_camera *camera = view->camera;
    return (camera->ortho ? camera->ortho_height : 2 * tan(camera->fov / 2 * DEGREE)) /
           view->height;
}

static ray ray_through(const reference *r, double x, double y) {
    const vec from_centre = {x - r->view->width / 2.0, r->view->height / 2.0 - y, 0};
    const vec across = times(pixel_size(r->view), combine(from_centre, r->right, r->up, r->back));
    const vec eye = r->view->camera->eye;
    return r->view->camera->ortho ? (ray){plus(eye, across), times(-1, r->back)}
                                  : (ray){eye, minus(across, r->back)};
}

/* Only saves time. A triangle that reaches behind the eye may be anywhere. */
static void bound(const reference *r, triangle *t) {
    t->left = t->top = HUGE_VAL;
    t->right = t->bottom = -HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        const vec p = minus(t->polygon->corners[t->corners[i]].position, r->view->camera->eye);
        const double size = pixel_size(r->view) * (r->view->camera->ortho ? 1 : -dot(p, r->back));
        const double x = r->view->width / 2.0 + dot(p, r->right) / size;
        const double y = r->view->height / 2.0 - dot(p, r->up) / size;
        const double margin = size > 0 ? 0.1 : HUGE_VAL;
        t->left = fmin(t->left, x - 1 - margin);
        t->top = fmin(t->top, y - 1 - margin);
        t->right = fmax(t->right, x + margin);
        t->bottom = fmax(t->bottom, y + margin);
    }
}

reference reference_create(const phong_mesh *meshes, size_t count, const phong_view *view) {
    reference r = {.view = view, .back = unit(minus(view->camera->eye, view->camera->target))};
    r.right = unit(cross(view->camera->up, r.back));
    r.up = cross(r.back, r.right);
    size_t polygons = 0;
    for (size_t i = 0; i < count; i++)
        polygons +=
            meshes[i].face_count * (meshes[i].instance_count ? meshes[i].instance_count : 1);
    r.polygons = test_malloc(polygons * sizeof *r.polygons);
    r.triangles = test_malloc(polygons * REFERENCE_MAX_CORNERS * sizeof *r.triangles);
    for (size_t i = 0; i < count; i++)
        reference_add_mesh(&r, &meshes[i]);
    for (size_t i = 0; i < r.triangle_count; i++)
        bound(&r, &r.triangles[i]);
    return r;
}

void reference_destroy(reference *r) {
    test_free(r->polygons);
    test_free(r->triangles);
}

/* Möller and Trumbore, "Fast, minimum storage ray-triangle intersection", 1997. */
static bool intersect(ray sight, const triangle *t, hit *h) {
    const vertex *corners = t->polygon->corners;
    const vec A = corners[t->corners[0]].position, AO = minus(sight.origin, A);
    const vec AB = minus(corners[t->corners[1]].position, A);
    const vec AC = minus(corners[t->corners[2]].position, A);
    const vec p = cross(sight.direction, AC), q = cross(AO, AB);
    const double facing = dot(AB, p), b = dot(AO, p) / facing, c = dot(sight.direction, q) / facing;
    if (!(b >= 0 && c >= 0 && b + c <= 1))
        return false;
    *h = (hit){.triangle = t,
               .position = plus(A, plus(times(b, AB), times(c, AC))),
               .barycentric = {1 - b - c, b, c},
               .depth = dot(AC, q) / facing,
               .from_behind = (facing < 0) != t->polygon->mirrored};
    return true;
}

static bool is_drawn(const phong_view *view, const hit *h) {
    const bool culled = !is_two_sided(view, h->triangle->polygon);
    return !(culled && h->from_behind) && h->depth > view->camera->near &&
           (view->camera->far == 0 || h->depth < view->camera->far);
}

/* The nearer face wins, then one that faces the camera, then the earlier. */
static bool hides(const hit *later, const hit *earlier) {
    if (fabs(later->depth - earlier->depth) > 1e-12 * earlier->depth)
        return later->depth < earlier->depth;
    return earlier->from_behind && !later->from_behind;
}

static premultiplied over(vec color, double alpha, premultiplied behind) {
    const vec clamped = {saturate(color.x), saturate(color.y), saturate(color.z)};
    return (premultiplied){plus(times(alpha, clamped), times(1 - alpha, behind.color)),
                           alpha + (1 - alpha) * behind.alpha};
}

static premultiplied trace(const reference *r, ray sight, const triangle *const *candidates,
                           size_t count) {
    hit layers[MAX_LAYERS], h; /* nearest first */
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!intersect(sight, candidates[i], &h) || !is_drawn(r->view, &h))
            continue;
        assert_true(found < MAX_LAYERS);
        size_t place = found++;
        for (; place > 0 && hides(&h, &layers[place - 1]); place--)
            layers[place] = layers[place - 1];
        layers[place] = h;
    }
    for (size_t i = 0; i < found; i++)
        if (layers[i].triangle->polygon->material->transparency == 0)
            found = i + 1;

    premultiplied sample = {0};
    if (r->view->background)
        sample = over(reference_decode(r, *r->view->background), 1, sample);
    while (found-- > 0)
        sample = over(reference_shade(r, &layers[found]),
                      1.0 - layers[found].triangle->polygon->material->transparency, sample);
    return sample;
}

static double encode(double c, double gamma) {
    if (gamma != PHONG_GAMMA_SRGB)
        return pow(c, 1 / gamma);
    return c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055;
}

void reference_pixel(const reference *r, int x, int y, double dx, double dy, double rgba[4]) {
    const triangle *candidates[MAX_CANDIDATES];
    size_t count = 0;
    for (const triangle *t = r->triangles; t < r->triangles + r->triangle_count; t++)
        if (x >= t->left && x <= t->right && y >= t->top && y <= t->bottom) {
            assert_true(count < MAX_CANDIDATES);
            candidates[count++] = t;
        }
    const int samples = r->view->samples;
    const int(*several)[2] = samples == 4 ? positions_4 : positions_16;
    const int(*positions)[2] = samples == 1 ? positions_1 : several;
    premultiplied sum = {0};
    for (int i = 0; i < samples; i++) {
        const ray sight =
            ray_through(r, x + dx + positions[i][0] / 16.0, y + dy + positions[i][1] / 16.0);
        const premultiplied sample = trace(r, sight, candidates, count);
        sum = (premultiplied){plus(sum.color, sample.color), sum.alpha + sample.alpha};
    }
    const vec straight = times(sum.alpha > 0 ? 1 / sum.alpha : 0, sum.color);
    rgba[0] = 255 * encode(straight.x, r->view->gamma);
    rgba[1] = 255 * encode(straight.y, r->view->gamma);
    rgba[2] = 255 * encode(straight.z, r->view->gamma);
    rgba[3] = 255 * sum.alpha / samples;
}
