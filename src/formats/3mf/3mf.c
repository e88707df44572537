#include "formats/readers.h"

phong_status ph_read_3mf(model_load *load) {
    return FAIL(load->error, PHONG_ERROR_UNSUPPORTED, "%s: this format is not read yet",
                load->file.name);
}

bool ph_is_3mf(const input *file, text head) {
    (void)file, (void)head;
    return false;
}
