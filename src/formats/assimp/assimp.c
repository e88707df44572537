#include "formats/readers.h"

phong_status ph_read_assimp(model_load *load) {
    return FAIL(load->error, PHONG_ERROR_UNSUPPORTED, "%s: this format is not read yet",
                load->file.name);
}

bool ph_is_fbx(const input *file, text head) {
    (void)file, (void)head;
    return false;
}

bool ph_is_dae(const input *file, text head) {
    (void)file, (void)head;
    return false;
}

bool ph_is_3ds(const input *file, text head) {
    (void)file, (void)head;
    return false;
}
