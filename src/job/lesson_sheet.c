/* A lesson's panels on one sheet. Each cell has room for its row's heading, then the panel, and
 * then the panel's own two lines. */
#include "job/lesson.h"

#include "base/memory.h"
#include "image/grid.h"
#include "image/label.h"

#include <math.h>

static const uint8_t PAGE[4] = {255, 255, 255, 255}, TITLE_INK[3] = {24, 27, 32},
                     CAPTION_INK[3] = {88, 94, 104};
static const uint32_t BACKDROP = 0xeef0f3;

typedef struct page {
    image_grid grid;
    phong_image sheet;
    int panel_width, panel_height;
    int above; /* pixels from a cell's top to its panel's */
    float em;  /* of a panel's title */
} page;

static page lay_out(const lesson *plan) {
    const phong_view *view = &plan->rows[0].panels[0].view;
    const float em = fmaxf((float)view->width / 19, 12);
    const int above = (int)(2 * em), below = (int)(2.7F * em);
    return (page){{LESSON_COLUMNS, (int)plan->row_count, MAX(view->width, (int)(12 * em)),
                   above + view->height + below, (int)(1.5F * em)},
                  .panel_width = view->width,
                  .panel_height = view->height,
                  .above = above,
                  .em = em};
}

static phong_image panel_in(const page *layout, size_t cell) {
    const phong_image whole = ph_grid_cell(&layout->grid, &layout->sheet, cell);
    const size_t left = (size_t)(whole.width - layout->panel_width) / 2;
    return (phong_image){whole.pixels + (size_t)layout->above * whole.stride + 4 * left,
                         layout->panel_width, layout->panel_height, whole.stride};
}

static bool label_row(const page *layout, const lesson_row *row, int index) {
    const image_grid *grid = &layout->grid;
    const float em = layout->em, gap = (float)grid->gap, width = (float)grid->cell_width;
    const float top = gap + (float)(index * (grid->cell_height + grid->gap)) + (float)layout->above;
    const float bottom = top + (float)layout->panel_height, indent = 8.5F * em;

    label lines[2 + 3 * LESSON_COLUMNS] = {{row->title, 1.35F * em, gap, top - 0.6F * em, indent},
                                           {row->caption, 0.9F * em, gap + indent, top - 0.6F * em,
                                            (float)layout->sheet.width - 2 * gap - indent}};
    for (int i = 0; i < LESSON_COLUMNS; i++) {
        const lesson_panel *panel = &row->panels[i];
        const float left = gap + (float)i * (width + gap), middle = left + width / 2;
        lines[2 + 3 * i] = (label){panel->title, em, middle, bottom + 1.3F * em, width, true};
        lines[3 + 3 * i] =
            (label){panel->caption, 0.8F * em, middle, bottom + 2.45F * em, width, true};
        lines[4 + 3 * i] =
            (label){panel->sign, 2 * em, left - gap / 2, (top + bottom) / 2 + 0.7F * em, gap, true};
    }
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        lines[i].ink = lines[i].size < em ? CAPTION_INK : TITLE_INK;
        if (lines[i].text && !ph_draw_label(&layout->sheet, &lines[i]))
            return false;
    }
    return true;
}

static phong_status fill_page(phong_renderer *renderer, const phong_scene *scene,
                              const lesson *plan, const page *layout, phong_error *error) {
    const phong_color backdrop = phong_hex(BACKDROP);
    phong_view views[MAX_PANELS];
    phong_image panels[MAX_PANELS];
    const size_t count = count_panels(plan);
    for (size_t i = 0; i < count; i++) {
        views[i] = panel_at(plan, i)->view;
        views[i].background = views[i].background ? views[i].background : &backdrop;
        panels[i] = panel_in(layout, i);
    }
    TRY(phong_render_views(renderer, scene, views, panels, count, error));
    for (size_t i = 0; i < plan->row_count; i++)
        if (!label_row(layout, &plan->rows[i], (int)i))
            return FAIL_MEMORY(error);
    return PHONG_OK;
}

phong_status ph_draw_lesson(phong_renderer *renderer, const phong_scene *scene, const lesson *plan,
                            phong_image *sheet, phong_error *error) {
    page layout = lay_out(plan);
    TRY(ph_grid_create(&layout.grid, PAGE, &layout.sheet, error));
    const phong_status status = fill_page(renderer, scene, plan, &layout, error);
    if (status != PHONG_OK)
        phong_image_free(&layout.sheet);
    *sheet = layout.sheet;
    return status;
}
