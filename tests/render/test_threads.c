/* The same bytes, however the work is shared out. */
#include "render/pictures.h"
#include "render/textures.h"

#include <pthread.h>

enum { VIEWS = 9, CALLERS = 3 };

static void set_scene(stage *s) {
    add_textured_still_life(s, 100);
    POLYGON(add_model(s), {-2, 1, 0}, {2, 0, 1});
    build_scene(s);
    s->view.width = 200;
    s->view.height = 150;
}

STAGE_TEST(any_number_of_threads) {
    set_scene(s);
    const int counts[] = {2, 3, 8};
    for (int i = 0; i < 9; i++) {
        s->view.shading = (phong_shading)(i % 3);
        s->view.samples = 1 << i / 3 * 2;
        s->camera.near = i % 2 ? 4.8 : 0;
        s->options.threads = 1;
        const phong_image alone = redraw(s);
        s->options.threads = counts[(i + i / 3) % 3];
        assert_same_picture(alone, redraw(s));
    }
}

/* Views that differ in size, samples, shading, gamma and camera, and so in what they need. */
static void vary_views(const stage *s, phong_view *views, phong_camera *cameras) {
    for (int i = 0; i < VIEWS; i++) {
        cameras[i] = phong_turn_camera(s->scene, s->camera, 40 * i);
        views[i] = s->view;
        views[i].camera = i == 4 ? NULL : &cameras[i];
        views[i].width = 20 + i * 53 % 130;
        views[i].height = 20 + i * 37 % 90;
        views[i].samples = 1 << i % 3 * 2;
        views[i].shading = (phong_shading)(i / 3);
        views[i].gamma = (float)(i % 4);
    }
}

/* Frees the images. */
static void assert_drawn_as_alone(stage *s, const phong_view *views, phong_image *images) {
    s->options.threads = 1;
    for (int i = 0; i < VIEWS; i++) {
        s->view = views[i];
        assert_same_picture(images[i], redraw(s));
        phong_image_free(&images[i]);
    }
}

STAGE_TEST(several_views_at_once) {
    set_scene(s);
    phong_view views[VIEWS];
    phong_camera cameras[VIEWS];
    vary_views(s, views, cameras);
    for (int threads = 1; threads <= 16; threads *= 4) {
        phong_image images[VIEWS] = {0};
        phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){threads}, NULL);
        assert_int_equal(phong_renderer_describe(renderer).threads, threads);
        assert_ok(phong_render_views(renderer, s->scene, views, images, VIEWS, &error));
        phong_renderer_destroy(renderer);
        assert_drawn_as_alone(s, views, images);
    }
}

typedef struct caller {
    pthread_t thread;
    const phong_scene *scene;
    const phong_view *views;
    phong_image images[VIEWS];
    phong_status status;
} caller;

static void *draw_views_in_turn(void *argument) {
    caller *c = argument;
    phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){2}, NULL);
    for (int i = 0; i < VIEWS && c->status == PHONG_OK; i++)
        c->status = phong_render(renderer, c->scene, &c->views[i], &c->images[i], NULL);
    phong_renderer_destroy(renderer);
    return NULL;
}

STAGE_TEST(several_renderers_share_a_fresh_scene) {
    set_scene(s);
    phong_view views[VIEWS];
    phong_camera cameras[VIEWS];
    vary_views(s, views, cameras);
    caller callers[CALLERS];
    for (caller *c = callers; c < callers + CALLERS; c++) {
        *c = (caller){.scene = s->scene, .views = views};
        assert_int_equal(pthread_create(&c->thread, NULL, draw_views_in_turn, c), 0);
    }
    for (caller *c = callers; c < callers + CALLERS; c++)
        assert_int_equal(pthread_join(c->thread, NULL), 0);
    for (caller *c = callers; c < callers + CALLERS; c++) {
        assert_int_equal(c->status, PHONG_OK);
        assert_drawn_as_alone(s, views, c->images);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(any_number_of_threads),
        stage_test(several_views_at_once),
        stage_test(several_renderers_share_a_fresh_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
