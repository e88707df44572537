/* The cameras of a transforms.json, in NeRF's dialect or nerfstudio's. */
#ifndef PHONG_JOB_READ_CAMERAS_H
#define PHONG_JOB_READ_CAMERAS_H

#include "base/names.h"

typedef struct camera_list {
    phong_camera *items; /* each with intrinsics for the size at which it is drawn */
    size_t count;
    bool normalized;     /* they were saved round a normalised model */
    phong_vec3 model_up; /* the --up that they were saved under, or zero */
    name_list inputs;    /* the file itself, and then the files that it names */
} camera_list;

typedef struct picture_size {
    int width, height;
    bool is_given; /* if not, it yields to the file's */
} picture_size;

/* The caller frees the list, also after a failure. */
phong_status ph_read_cameras(const char *path, picture_size size, camera_list *list,
                             phong_error *error);
void ph_cameras_free(camera_list *list);

#endif
