#include "render/pictures.h"

#include "render/reference.h"

#include <stdlib.h>

const uint8_t *pixel_at(phong_image image, int x, int y) {
    const size_t stride = image.stride ? image.stride : 4 * (size_t)image.width;
    return image.pixels + (size_t)y * stride + 4 * (size_t)x;
}

uint32_t rgba_at(phong_image image, int x, int y) {
    const uint8_t *p = pixel_at(image, x, y);
    return (uint32_t)p[RED] << 24 | (uint32_t)p[GREEN] << 16 | (uint32_t)p[BLUE] << 8 | p[ALPHA];
}

const uint8_t *pixel_showing(const stage *s, phong_image image, vec point) {
    phong_calibration lens;
    assert_ok(phong_calibrate(s->scene, &s->camera, image.width, image.height, &lens, &error));
    const double *m = lens.to_world;
    const vec from_eye = minus(point, s->camera.eye);
    const vec seen = combine(from_eye, (vec){m[0], m[1], m[2]}, (vec){m[4], m[5], m[6]},
                             (vec){m[8], m[9], m[10]});
    const double w = s->camera.ortho ? 1 : -seen.z;
    const int x = (int)lround(lens.intrinsics.cx + lens.intrinsics.fx * seen.x / w),
              y = (int)lround(lens.intrinsics.cy - lens.intrinsics.fy * seen.y / w);
    assert_true(x >= 0 && x < image.width && y >= 0 && y < image.height);
    return pixel_at(image, x, y);
}

int count_rgba(phong_image image, uint32_t rgba) {
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++)
        count += rgba_at(image, i % image.width, i / image.width) == rgba;
    return count;
}

static int larger(int a, int b) { return a > b ? a : b; }
static int smaller(int a, int b) { return a < b ? a : b; }

int brightest(phong_image image, int channel) {
    int most = 0;
    for (int i = 0; i < image.width * image.height; i++)
        most = larger(most, pixel_at(image, i % image.width, i / image.width)[channel]);
    return most;
}

extent extent_of(phong_image image) {
    extent e = {image.width, image.height};
    for (int i = 0; i < image.width * image.height; i++) {
        const int x = i % image.width, y = i / image.width, alpha = pixel_at(image, x, y)[ALPHA];
        if (alpha > 0)
            e = (extent){smaller(e.left, x),      smaller(e.top, y), larger(e.right, x + 1),
                         larger(e.bottom, y + 1), e.count + 1,       e.area + alpha / 255.0};
    }
    return e;
}

static double largest_of(const double values[4]) {
    return fmax(fmax(values[0], values[1]), fmax(values[2], values[3]));
}

difference compare(phong_image a, phong_image b) {
    assert_true(a.width == b.width && a.height == b.height);
    difference d = {0};
    double sums[4] = {0}, covered = 0;
    for (int i = 0; i < a.width * a.height; i++) {
        const uint8_t *p = pixel_at(a, i % a.width, i / a.width);
        const uint8_t *q = pixel_at(b, i % a.width, i / a.width);
        covered += p[ALPHA] || q[ALPHA];
        d.worst_alpha = larger(d.worst_alpha, abs(p[ALPHA] - q[ALPHA]));
        for (int channel = 0; channel < 4; channel++) {
            d.worst = larger(d.worst, abs(p[channel] - q[channel]));
            sums[channel] += abs(p[channel] - q[channel]);
        }
    }
    d.mean = largest_of(sums) / fmax(covered, 1);
    return d;
}

/* Whether the colour jumps, rather than slopes, close to the pixel's centre. Snapping moves an edge
 * by 1/256 pixel, but the bias of a steep back face moves the line where it cuts another further.
 */
static bool is_on_edge(const reference *r, int x, int y, const double centre[4]) {
    for (int i = 0; i < 12; i++) {
        const double dx = (1 << i / 2) / 256.0, dy = i % 2 ? dx : -dx;
        double before[4], after[4];
        reference_pixel(r, x, y, -dx, -dy, before);
        reference_pixel(r, x, y, dx, dy, after);
        for (int channel = 0; channel < 4; channel++)
            if (fabs(before[channel] - 2 * centre[channel] + after[channel]) > 1)
                return true;
    }
    return false;
}

typedef struct tally {
    double error_sums[4];
    int covered, excused, wrong;
} tally;

static void check_pixel(const reference *r, phong_image image, int x, int y, uint32_t empty,
                        tally *t) {
    const uint8_t *got = pixel_at(image, x, y);
    double wanted[4], errors[4];
    reference_pixel(r, x, y, 0, 0, wanted);
    for (int channel = 0; channel < 4; channel++) {
        errors[channel] = fabs(got[channel] - round(wanted[channel]));
        t->error_sums[channel] += errors[channel];
    }
    t->covered += rgba_at(image, x, y) != empty;
    if (r->view->samples > 1 || largest_of(errors) <= 1)
        return;
    if (is_on_edge(r, x, y, wanted))
        t->excused++;
    else if (t->wrong++ < 3)
        print_error("pixel %d,%d is %d %d %d %d, not %.1f %.1f %.1f %.1f\n", x, y, got[0], got[1],
                    got[2], got[3], wanted[0], wanted[1], wanted[2], wanted[3]);
}

/* The colour of a pixel that shows only the background. */
static uint32_t empty_rgba(reference r) {
    double wanted[4];
    const triangle *nothing[] = {NULL}, **first_row = nothing;
    r.rows = &first_row;
    reference_pixel(&r, 0, 0, 0, 0, wanted);
    uint32_t rgba = 0;
    for (int channel = 0; channel < 4; channel++)
        rgba = rgba << 8 | (uint32_t)round(wanted[channel]);
    return rgba;
}

void assert_matches_reference(stage *s) {
    const phong_image image = draw(s);
    phong_mesh meshes[MAX_MODELS];
    for (size_t i = 0; i < s->model_count; i++)
        meshes[i] = s->models[i]->mesh;
    reference r = reference_create(meshes, s->model_count, s->textures, &s->view);
    const uint32_t empty = empty_rgba(r);
    tally t = {0};
    for (int i = 0; i < image.width * image.height; i++)
        check_pixel(&r, image, i % image.width, i / image.width, empty, &t);
    reference_destroy(&r);

    const double mean = largest_of(t.error_sums) / t.covered;
    const bool shows_enough = t.covered > image.width * image.height / 20;
    if (!shows_enough || t.wrong > 0 || t.excused > t.covered / 100 ||
        (s->view.samples > 1 && mean >= 1))
        fail_msg("shading %d, %d samples: of %d pixels, %d are wrong and %d more differ on edges; "
                 "the mean error is %.2f",
                 s->view.shading, s->view.samples, t.covered, t.wrong, t.excused, mean);
}

void check_each_shading(stage *s) {
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++)
        assert_matches_reference(s);
    s->view.shading = PHONG_PHONG;
}

static bool runs_here(const char *isa) {
    phong_error error = {0};
    phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){1, isa}, &error);
    if (!renderer) {
        assert_int_equal(error.status, PHONG_ERROR_UNSUPPORTED);
        return false;
    }
    assert_string_equal(phong_renderer_describe(renderer).isa, isa);
    phong_renderer_destroy(renderer);
    return true;
}

void check_instruction_sets(stage *s) {
    static const char *const others[] = {"sse", "avx2", "avx512", "neon"};
    assert_true(runs_here("scalar"));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (!runs_here(others[i]))
            continue;
        s->options.isa = "scalar";
        const phong_image plain = redraw(s);
        s->options.isa = others[i];
        const difference d = compare(plain, redraw(s));
        if (d.worst_alpha > 0 || d.worst > 1)
            fail_msg("%s, shading %d, %d samples: alpha differs by %d and colour by %d", others[i],
                     s->view.shading, s->view.samples, d.worst_alpha, d.worst);
    }
    s->options.isa = NULL;
}
