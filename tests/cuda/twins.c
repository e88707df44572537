#include "cuda/twins.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77 };

static phong_renderer *cuda, *cpu;
static struct { size_t pixels, differing, far_off; } totals;

static void finish(void) {
    (void)fprintf(stderr,
                  "cuda against cpu: of %zu pixels, %zu differ, and %zu by more than a level\n",
                  totals.pixels, totals.differing, totals.far_off);
    phong_renderer_destroy(cuda);
    phong_renderer_destroy(cpu);
}

host_gpu_state *stand_in(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver ? dlsym(driver, "host_gpu") : NULL;
}

/* On the host the kernels round as the scalar code does, and on a GPU as AVX2 does. */
static void start(void) {
    phong_error error;
    cuda = phong_renderer_create(&(phong_renderer_options){.device = "cuda"}, &error);
    if (!cuda) {
        (void)fprintf(stderr, "skipped: %s\n", error.message);
        exit(error.status == PHONG_ERROR_UNSUPPORTED ? SKIPPED : EXIT_FAILURE);
    }
    cpu =
        phong_renderer_create(&(phong_renderer_options){.isa = stand_in() ? "scalar" : NULL}, NULL);
    if (!cpu || atexit(finish) != 0)
        abort();
}

phong_renderer *cuda_renderer(void) {
    if (!cuda)
        start();
    return cuda;
}

phong_renderer *cpu_renderer(void) { return cuda_renderer() ? cpu : NULL; }

bool is_twin(const phong_renderer *renderer) { return renderer == cuda || renderer == cpu; }

static void *take(uint8_t *block, size_t *used, bool wanted, size_t size) {
    const size_t offset = *used;
    *used += wanted ? (size + 3) / 4 * 4 : 0;
    return wanted && block ? block + offset : NULL;
}

size_t lay_out_passes(const phong_view *view, unsigned wanted, uint8_t *block,
                      phong_passes *passes) {
    const size_t pixels = (size_t)view->width * (size_t)view->height;
    size_t used = 0;
    *passes = (phong_passes){0};
    phong_image *images[] = {&passes->color, &passes->albedo, &passes->normal};
    for (int i = 0; i < 3; i++)
        *images[i] = (phong_image){take(block, &used, wanted >> i & 1, 4 * pixels), view->width,
                                   view->height};
    passes->depth = take(block, &used, wanted & DEPTH, 4 * pixels);
    passes->mask = take(block, &used, wanted & MASK, pixels);
    passes->id = take(block, &used, wanted & ID, 8 * pixels);
    return used;
}

static void assert_pictures_agree(const char *name, const uint8_t *a, const uint8_t *b,
                                  size_t pixels) {
    size_t far_off = 0, example = 0;
    for (size_t i = 0; a && i < pixels; i++) {
        int worst = 0;
        for (size_t at = 4 * i; at < 4 * i + 4; at++)
            worst = abs(a[at] - b[at]) > worst ? abs(a[at] - b[at]) : worst;
        totals.pixels++;
        totals.differing += worst > 0;
        far_off += worst > 1;
        example = worst > 1 ? i : example;
    }
    totals.far_off += far_off;
    if (far_off <= pixels / 10000)
        return;
    a += 4 * example;
    b += 4 * example;
    fail_msg("%s: %zu of %zu pixels differ; number %zu is %d %d %d %d on the CPU, but %d %d %d %d",
             name, far_off, pixels, example, a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]);
}

void assert_passes_agree(const phong_view *view, const phong_passes *on_cpu,
                         const phong_passes *on_gpu) {
    const size_t pixels = (size_t)view->width * (size_t)view->height;
    for (size_t i = 0; on_cpu->id && i < 2 * pixels; i++)
        if (on_cpu->id[i] != on_gpu->id[i])
            fail_msg("id: pixel %zu has %d on the CPU, but %d", i / 2, on_cpu->id[i],
                     on_gpu->id[i]);
    if (on_cpu->mask)
        assert_memory_equal(on_cpu->mask, on_gpu->mask, pixels);
    for (size_t i = 0; on_cpu->depth && i < pixels; i++)
        assert_near(on_gpu->depth[i], on_cpu->depth[i], 1e-6 * on_cpu->depth[i]);
    assert_pictures_agree("color", on_cpu->color.pixels, on_gpu->color.pixels, pixels);
    assert_pictures_agree("albedo", on_cpu->albedo.pixels, on_gpu->albedo.pixels, pixels);
    assert_pictures_agree("normal", on_cpu->normal.pixels, on_gpu->normal.pixels, pixels);
}

/* One block for free(), which starts with the passes of each view. */
static phong_passes *draw_on(phong_renderer *renderer, const phong_scene *scene,
                             const phong_view *views, size_t count, unsigned wanted) {
    size_t size = count * sizeof(phong_passes);
    for (size_t i = 0; i < count; i++)
        size += lay_out_passes(&views[i], wanted, NULL, &(phong_passes){0});
    phong_passes *passes = malloc(size + 1);
    if (!passes)
        abort();
    memset(passes, 0x5a, size);
    uint8_t *next = (uint8_t *)(passes + count);
    for (size_t i = 0; i < count; i++)
        next += lay_out_passes(&views[i], wanted, next, &passes[i]);
    assert_ok(phong_render_passes(renderer, scene, views, passes, count, &error));
    return passes;
}

size_t assert_devices_agree(phong_renderer *gpu, const phong_scene *scene, const phong_view *views,
                            size_t count, unsigned wanted) {
    phong_passes *on_cpu = draw_on(cpu_renderer(), scene, views, count, wanted);
    phong_passes *on_gpu = draw_on(gpu, scene, views, count, wanted);
    size_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        assert_passes_agree(&views[i], &on_cpu[i], &on_gpu[i]);
        for (int pixel = 0; on_gpu[i].mask && pixel < views[i].width * views[i].height; pixel++)
            shown += on_gpu[i].mask[pixel] != 0;
    }
    free(on_cpu);
    free(on_gpu);
    return shown;
}
