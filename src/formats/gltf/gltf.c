#include "formats/readers.h"

phong_status ph_read_gltf(model_load *load) {
    return FAIL(load->error, PHONG_ERROR_UNSUPPORTED, "%s: this format is not read yet",
                load->file.name);
}

bool ph_is_gltf(const input *file, text head) {
    (void)file, (void)head;
    return false;
}
