/* Loads a model through whichever shared library the loader finds. */
#include "phong.h"

#include <stdio.h>

int main(int count, char **arguments) {
    phong_scene *scene = phong_scene_create();
    phong_error error = {0};
    const phong_status status = phong_scene_load(scene, arguments[count - 1], NULL, &error);
    phong_scene_destroy(scene);
    (void)puts(error.message);
    return status != PHONG_OK;
}
