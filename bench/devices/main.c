#include "base/error.h"
#include "devices.h"

#include <stdio.h>
#include <string.h>

static const char usage[] = "Usage: phong_bench_devices threads|cuda [TEXT]...\n"
                            "Times the cases whose names hold every TEXT, such as: coral 512\n";

phong_status make_batch(const subject *wanted, subject_stage *made, phong_view first, size_t count,
                        view_batch *batch, phong_error *error) {
    phong_camera camera;
    TRY(stage_view(wanted, made, &first, &camera, error));
    batch->scene = made->scene;
    batch->count = count;
    batch->picture_bytes = 4 * (size_t)first.width * (size_t)first.height;
    for (size_t i = 0; i < count; i++) {
        batch->cameras[i] =
            phong_turn_camera(made->scene, camera, 360.0 * (double)i / (double)count);
        batch->views[i] = first;
        batch->views[i].camera = &batch->cameras[i];
    }
    return PHONG_OK;
}

void aim_batch(view_batch *batch, uint8_t *pixels) {
    for (size_t i = 0; i < batch->count; i++) {
        batch->passes[i] = (phong_passes){{NULL, batch->views[i].width, batch->views[i].height}};
        batch->passes[i].color.pixels = pixels + i * batch->picture_bytes;
    }
}

bool is_wanted(char *const *filters, const char *name) {
    while (*filters && strstr(name, *filters))
        filters++;
    return !*filters;
}

int main(int argc, char **argv) {
    const bool threads = argc > 1 && strcmp(argv[1], "threads") == 0;
    if (!threads && (argc < 2 || strcmp(argv[1], "cuda") != 0)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    phong_error error = {0};
    const phong_status status = (threads ? bench_threads : bench_cuda)(argv + 2, &error);
    if (status != PHONG_OK)
        (void)fprintf(stderr, "phong_bench_devices: %s\n", error.message);
    return status != PHONG_OK;
}
