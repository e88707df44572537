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

static double pixel_size(const phong_view *view) {
    const phong_camera *camera = view->camera;
    return (camera->ortho ? camera->ortho_height : 2 * tan(camera->fov / 2 * DEGREE)) /
           view->height;
}

static ray ray_through(const reference *r, double x, double y) {
    const vec from_centre = {x - r->view->width / 2.0, r->view->height / 2.0 - y, 0};
    const vec across = times(r->pixel_size, combine(from_centre, r->right, r->up, r->back));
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
        const double size = r->pixel_size * (r->view->camera->ortho ? 1 : -dot(p, r->back));
        const double x = r->view->width / 2.0 + dot(p, r->right) / size;
        const double y = r->view->height / 2.0 - dot(p, r->up) / size;
        const double margin = size > 0 ? 0.1 : HUGE_VAL;
        t->left = fmin(t->left, x - 1 - margin);
        t->top = fmin(t->top, y - 1 - margin);
        t->right = fmax(t->right, x + margin);
        t->bottom = fmax(t->bottom, y + margin);
    }
}

static const triangle **list_row(const reference *r, int y) {
    size_t count = 0;
    for (const triangle *t = r->triangles; t < r->triangles + r->triangle_count; t++)
        count += y >= t->top && y <= t->bottom;
    const triangle **row = test_calloc(count + 1, sizeof(const triangle *)), **end = row;
    for (const triangle *t = r->triangles; end < row + count; t++)
        if (y >= t->top && y <= t->bottom)
            *end++ = t;
    return row;
}

reference reference_create(const phong_mesh *meshes, size_t count, const phong_image *textures,
                           const phong_view *view) {
    reference r = {.view = view, .back = unit(minus(view->camera->eye, view->camera->target))};
    r.pixel_size = pixel_size(view);
    r.right = unit(cross(view->camera->up, r.back));
    r.up = cross(r.back, r.right);
    size_t polygons = 0;
    for (size_t i = 0; i < count; i++)
        polygons +=
            meshes[i].face_count * (meshes[i].instance_count ? meshes[i].instance_count : 1);
    r.polygons = test_malloc(polygons * sizeof *r.polygons);
    r.triangles = test_malloc(polygons * REFERENCE_MAX_CORNERS * sizeof *r.triangles);
    r.map_count = count * PHONG_MAP_KINDS;
    r.maps = test_calloc(r.map_count, sizeof *r.maps);
    for (size_t i = 0; i < count; i++) {
        reference_load_maps(&r, meshes[i].material, textures, r.maps + i * PHONG_MAP_KINDS);
        reference_add_mesh(&r, &meshes[i], r.maps + i * PHONG_MAP_KINDS);
    }
    for (size_t i = 0; i < r.triangle_count; i++)
        bound(&r, &r.triangles[i]);
    r.rows = test_malloc((size_t)view->height * sizeof *r.rows);
    for (int y = 0; y < view->height; y++)
        r.rows[y] = list_row(&r, y);
    return r;
}

void reference_destroy(reference *r) {
    for (size_t i = 0; i < r->map_count; i++)
        pyramid_destroy(&r->maps[i]);
    for (int y = 0; y < r->view->height; y++)
        test_free(r->rows[y]);
    test_free(r->rows);
    test_free(r->maps);
    test_free(r->polygons);
    test_free(r->triangles);
}

/* Möller and Trumbore, "Fast, minimum storage ray-triangle intersection", 1997. */
static hit meet_plane(ray sight, const triangle *t) {
    const vertex *corners = t->polygon->corners;
    const vec A = corners[t->corners[0]].position, AO = minus(sight.origin, A);
    const vec AB = minus(corners[t->corners[1]].position, A);
    const vec AC = minus(corners[t->corners[2]].position, A);
    const vec p = cross(sight.direction, AC), q = cross(AO, AB);
    const double facing = dot(AB, p), b = dot(AO, p) / facing, c = dot(sight.direction, q) / facing;
    return (hit){.triangle = t,
                 .position = plus(A, plus(times(b, AB), times(c, AC))),
                 .barycentric = {1 - b - c, b, c},
                 .depth = dot(AC, q) / facing,
                 .from_behind = (facing < 0) != t->polygon->mirrored};
}

static bool is_inside(const hit *h) {
    return h->barycentric.y >= 0 && h->barycentric.z >= 0 &&
           h->barycentric.y + h->barycentric.z <= 1;
}

static bool intersect(const reference *r, double x, double y, const triangle *t, hit *h) {
    *h = meet_plane(ray_through(r, x, y), t);
    if (!is_inside(h))
        return false;
    const double step = 1e-4;
    const vec right = meet_plane(ray_through(r, x + step, y), t).barycentric;
    const vec below = meet_plane(ray_through(r, x, y + step), t).barycentric;
    h->rightward = times(1 / step, minus(right, h->barycentric));
    h->downward = times(1 / step, minus(below, h->barycentric));
    return true;
}

/* Before transmission. */
static double opacity_at(const hit *h) {
    const phong_material *m = h->triangle->polygon->material;
    if (m->alpha == PHONG_ALPHA_CUT_OUT && reference_alpha(h) < m->alpha_cutoff)
        return 0;
    return (1.0 - m->transparency) * (m->alpha == PHONG_ALPHA_BLEND ? reference_alpha(h) : 1);
}

static bool is_drawn(const phong_view *view, const hit *h) {
    const bool culled = !is_two_sided(view, h->triangle->polygon);
    return !(culled && h->from_behind) && h->depth > view->camera->near &&
           (view->camera->far == 0 || h->depth < view->camera->far);
}

/* What the light sees casts a shadow, if it is at least half opaque. A face that the light sees
 * from behind is one that this ray meets from the front. */
bool reference_is_shadowed(const reference *r, const hit *from, vec L, double distance) {
    const double start = 1e-9 * length(minus(from->position, r->view->camera->eye));
    for (const triangle *t = r->triangles; t < r->triangles + r->triangle_count; t++) {
        const hit h = meet_plane((ray){from->position, L}, t);
        if (t != from->triangle && is_inside(&h) && h.depth > start && h.depth < distance &&
            (h.from_behind || is_two_sided(r->view, t->polygon)) &&
            opacity_at(&h) * (1 - 0.75 * t->polygon->material->transmission) >= 0.5)
            return true;
    }
    return false;
}

/* The nearer face wins, then one that faces the camera, then the earlier. */
static bool hides(const hit *later, const hit *earlier) {
    if (fabs(later->depth - earlier->depth) > 1e-12 * earlier->depth)
        return later->depth < earlier->depth;
    return earlier->from_behind && !later->from_behind;
}

static premultiplied over(vec color, double alpha, premultiplied behind) {
    return (premultiplied){plus(times(alpha, clamped(color)), times(1 - alpha, behind.color)),
                           alpha + (1 - alpha) * behind.alpha};
}

/* Transmission takes nothing off a highlight. No colour can outshine its alpha, so a bright one
 * gives some of the opacity back. */
static premultiplied lay_over(const reference *r, const hit *h, premultiplied behind) {
    const radiance light = reference_shade(r, h);
    const double kept = 1 - 0.75 * h->triangle->polygon->material->transmission;
    const vec color = clamped(plus(times(kept, light.body), light.highlight));
    const double cover = fmax(kept, largest(color));
    return over(times(1 / cover, color), cover * opacity_at(h), behind);
}

static premultiplied trace(const reference *r, double x, double y,
                           const triangle *const *candidates, size_t count) {
    hit layers[MAX_LAYERS], h; /* nearest first */
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!intersect(r, x, y, candidates[i], &h) || !is_drawn(r->view, &h) || opacity_at(&h) == 0)
            continue;
        assert_true(found < MAX_LAYERS);
        size_t place = found++;
        for (; place > 0 && hides(&h, &layers[place - 1]); place--)
            layers[place] = layers[place - 1];
        layers[place] = h;
    }
    for (size_t i = 0; i < found; i++)
        if (opacity_at(&layers[i]) == 1 && layers[i].triangle->polygon->material->transmission == 0)
            found = i + 1;

    premultiplied sample = {0};
    if (r->view->background)
        sample = over(reference_decode(r, *r->view->background), 1, sample);
    while (found-- > 0)
        sample = lay_over(r, &layers[found], sample);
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
    for (const triangle *const *t = r->rows[y]; *t; t++)
        if (x >= (*t)->left && x <= (*t)->right) {
            assert_true(count < MAX_CANDIDATES);
            candidates[count++] = *t;
        }
    const int samples = r->view->samples;
    const int(*several)[2] = samples == 4 ? positions_4 : positions_16;
    const int(*positions)[2] = samples == 1 ? positions_1 : several;
    premultiplied sum = {0};
    for (int i = 0; i < samples; i++) {
        const premultiplied sample = trace(r, x + dx + positions[i][0] / 16.0,
                                           y + dy + positions[i][1] / 16.0, candidates, count);
        sum = (premultiplied){plus(sum.color, sample.color), sum.alpha + sample.alpha};
    }
    const vec straight = times(sum.alpha > 0 ? 1 / sum.alpha : 0, sum.color);
    rgba[0] = 255 * encode(straight.x, r->view->gamma);
    rgba[1] = 255 * encode(straight.y, r->view->gamma);
    rgba[2] = 255 * encode(straight.z, r->view->gamma);
    rgba[3] = 255 * sum.alpha / samples;
}
