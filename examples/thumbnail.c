/* thumbnail MODEL PICTURE */
#include <phong.h>
#include <stdio.h>

int main(int argc, char **argv) {
    phong_error error = {.message = "usage: thumbnail MODEL PICTURE"};
    phong_scene *scene = phong_scene_create();
    phong_renderer *renderer = phong_renderer_create(NULL, &error);
    phong_view view = {.width = 512, .height = 512}; /* no camera given: frame the scene */
    phong_image image = {0};
    bool failed = argc != 3 || !renderer || phong_scene_load(scene, argv[1], NULL, &error) ||
                  phong_render(renderer, scene, &view, &image, &error) ||
                  phong_image_save(&image, view.gamma, argv[2], &error);
    if (failed)
        puts(error.message);
    phong_image_free(&image);
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
    return failed;
}
