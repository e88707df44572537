/* The pictures of `phong explain`: one view, drawn in the ways that show how it is lit. */
#ifndef PHONG_JOB_LESSON_H
#define PHONG_JOB_LESSON_H

#include "base/error.h"

#include <wchar.h>

enum { LESSON_COLUMNS = 4, LESSON_ROWS = 5, LESSON_PANEL_SIZE = 384 };

typedef struct lesson_panel {
    const char *name; /* for its file */
    const wchar_t *title, *caption;
    const wchar_t *sign; /* between it and the panel before, or NULL */
    phong_view view;
} lesson_panel;

typedef struct lesson_row {
    const wchar_t *title, *caption;
    lesson_panel panels[LESSON_COLUMNS];
} lesson_row;

/* Its views point into it, and to what the first view points to. */
typedef struct lesson {
    lesson_row rows[LESSON_ROWS];
    size_t row_count; /* the last is only for a scene with quads */
    phong_camera camera, close_up;
    phong_light lights[LESSON_COLUMNS];
} lesson;

enum { MAX_PANELS = LESSON_ROWS * LESSON_COLUMNS };

static inline size_t count_panels(const lesson *plan) { return plan->row_count * LESSON_COLUMNS; }

static inline const lesson_panel *panel_at(const lesson *plan, size_t index) {
    return &plan->rows[index / LESSON_COLUMNS].panels[index % LESSON_COLUMNS];
}

/* A view with no size gets LESSON_PANEL_SIZE. */
phong_status ph_plan_lesson(phong_renderer *renderer, const phong_scene *scene,
                            const phong_view *view, lesson *result, phong_error *error);

/* All the panels with their labels, on an opaque sheet for phong_image_free. */
phong_status ph_draw_lesson(phong_renderer *renderer, const phong_scene *scene, const lesson *plan,
                            phong_image *sheet, phong_error *error);

#endif
