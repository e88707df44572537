#include "formats/textures.h"

phong_status ph_texture_of_file(model_load *load, side_file *file, uint32_t *number) {
    return ph_scene_declare_texture(load->scene, file->path, number, load->error);
}

phong_status ph_texture_of_bytes(model_load *load, const char *name, void *bytes, size_t size,
                                 uint32_t *number) {
    (void)size;
    free(bytes);
    return ph_scene_declare_texture(load->scene, name, number, load->error);
}
