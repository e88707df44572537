/* A renderer whose threads have run works on in the child of a fork(), as data loaders need. */
#include "render/pictures.h"
#include "render/props.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool draws_the_same(phong_renderer *renderer, const stage *s, phong_image expected) {
    phong_image image = {0};
    const size_t bytes = 4 * (size_t)expected.width * (size_t)expected.height;
    const bool same = phong_render(renderer, s->scene, &s->view, &image, NULL) == PHONG_OK &&
                      memcmp(image.pixels, expected.pixels, bytes) == 0;
    phong_image_free(&image);
    return same;
}

STAGE_TEST(parent_and_children_draw_on) {
    add_still_life(s, 60);
    s->view.width = s->view.height = 200;
    const phong_image expected = draw(s);
    phong_renderer *renderer = phong_renderer_create(&(phong_renderer_options){3}, NULL);
    for (int i = 0; i < 3; i++) {
        assert_true(draws_the_same(renderer, s, expected));
        const pid_t child = fork();
        if (child == 0) {
            alarm(120); /* ends a child that hangs */
            const bool only_destroys = i == 0;
            const bool passed = only_destroys || draws_the_same(renderer, s, expected);
            phong_renderer_destroy(renderer);
            _exit(passed ? 0 : 1);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    phong_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(parent_and_children_draw_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
