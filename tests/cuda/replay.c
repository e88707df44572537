/* Linked into the renderer's own tests. With PHONG_REPLAY_ON_CUDA=N, every Nth view that they draw
 * is drawn again on both devices, in every pass, and the two are compared. */
#include "cuda/requests.h"
#include "cuda/twins.h"

#include <stdlib.h>
#include <sys/resource.h>

#define WRAPPED(name)                                                                              \
    __typeof__(name) real_##name __asm__("__real_" #name);                                         \
    __typeof__(name) wrap_##name __asm__("__wrap_" #name)
WRAPPED(phong_render);
WRAPPED(phong_render_passes);

/* The driver cannot live within a test's cap on memory, and the host takes long over large views.
 */
static bool can_replay(const phong_view *view) {
    struct rlimit memory;
    const long pixels = (long)view->width * view->height;
    return pixels > 0 && (pixels < 10000 || !stand_in()) &&
           ph_cuda_check_view(view, NULL) == PHONG_OK && getrlimit(RLIMIT_DATA, &memory) == 0 &&
           memory.rlim_cur == memory.rlim_max;
}

static void replay(const phong_scene *scene, phong_view view, const phong_image *image) {
    static long views;
    const char *every = getenv("PHONG_REPLAY_ON_CUDA");
    view.width = view.width ? view.width : image->width;
    view.height = view.height ? view.height : image->height;
    if (every && cuda_renderer() && can_replay(&view) && views++ % strtol(every, NULL, 10) == 0)
        assert_devices_agree(cuda_renderer(), scene, &view, 1, EVERY_PASS);
}

phong_status wrap_phong_render(phong_renderer *renderer, const phong_scene *scene,
                               const phong_view *view, phong_image *image, phong_error *error) {
    const phong_status status = real_phong_render(renderer, scene, view, image, error);
    if (status == PHONG_OK)
        replay(scene, *view, image);
    return status;
}

phong_status wrap_phong_render_passes(phong_renderer *renderer, const phong_scene *scene,
                                      const phong_view *views, const phong_passes *passes,
                                      size_t count, phong_error *error) {
    const phong_status status =
        real_phong_render_passes(renderer, scene, views, passes, count, error);
    for (size_t i = 0; status == PHONG_OK && !is_twin(renderer) && i < count; i++)
        replay(scene, views[i], &passes[i].color);
    return status;
}
