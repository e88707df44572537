/* Draws a mesh from arrays into the program's own memory, and saves it. */
#include <phong.h>
#include <stdio.h>

int main(void) {
    static const float positions[] = {1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1};
    static const uint32_t indices[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    static uint8_t pixels[512 * 512 * 4];
    const phong_mesh mesh = {
        .vertex_count = 4, .positions = positions, .face_count = 4, .indices = indices};
    const phong_view view = {.shading = PHONG_FLAT};
    phong_image image = {pixels, 512, 512};
    phong_error error;

    phong_scene *scene = phong_scene_create();
    phong_renderer *renderer = phong_renderer_create(NULL, &error);
    const bool failed = !renderer || phong_scene_add_mesh(scene, &mesh, &error) ||
                        phong_render(renderer, scene, &view, &image, &error) ||
                        phong_image_save(&image, view.gamma, "tetrahedron.png", &error);
    puts(failed ? error.message : "tetrahedron.png");
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
    return failed;
}
