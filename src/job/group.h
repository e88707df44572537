/* The views that are drawn, encoded and written together, in memory that each group uses again. */
#ifndef PHONG_JOB_GROUP_H
#define PHONG_JOB_GROUP_H

#include "job/destination.h"
#include "job/views.h"

typedef struct pass_file {
    pass_pixels pixels;
    file_parts parts;
    phong_error error;
} pass_file;

typedef struct view_group {
    destination *destination;
    size_t first, count, capacity; /* of views */
    size_t passes;
    uint8_t *memory;
    phong_camera *cameras;
    phong_view *views; /* of those cameras */
    phong_passes *targets;
    pass_file *files; /* each pass of each view */
} view_group;

/* The caller frees the group, also after a failure. */
phong_status ph_group_create(view_group *group, destination *to, int threads, phong_error *error);
void ph_group_free(view_group *group);

/* Takes as many views as fit, from that number on. */
phong_status ph_group_aim(view_group *group, const view_plan *plan, size_t first,
                          phong_error *error);
phong_status ph_group_encode(view_group *group, pool *workers, phong_error *error);
phong_status ph_group_write(view_group *group, pool *workers, phong_error *error);

#endif
