#include "frame/edges.h"

#include "base/memory.h"
#include "frame/lights.h"
#include "scene/material.h"
#include "scene/neighbours.h"

static const uint32_t DEFAULT_COLOR = 0x1c1f24;
static const float DEFAULT_ANGLE = 40;

static float default_width(const phong_view *view) {
    const float side = (float)MIN(view->width, view->height);
    return fmaxf(side / (view->edges == PHONG_EDGES_FEATURE ? 512.0F : 1024.0F), 1);
}

phong_status ph_prepare_edges(frame *result, const phong_view *view, pool *workers,
                              phong_error *error) {
    if (view->edges == PHONG_EDGES_NONE)
        return PHONG_OK;
    if (view->edges > PHONG_EDGES_FEATURE)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "unknown kind of edges in the view");
    if (!(view->edge_width >= 0 && view->edge_width <= PHONG_MAX_EDGE_WIDTH))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the edge width must be from 0 to %d pixels",
                    PHONG_MAX_EDGE_WIDTH);
    if (!(view->edge_angle >= 0 && view->edge_angle <= 180))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the edge angle must be from 0 to 180 degrees");
    const phong_color color = view->edge_color ? *view->edge_color : phong_hex(DEFAULT_COLOR);
    TRY(ph_check_color(color, "edge", error));

    const float width = view->edge_width > 0 ? view->edge_width : default_width(view);
    /* A little more, so that rounding cannot decide about faces that meet at just that angle. */
    const double angle = (view->edge_angle > 0 ? view->edge_angle : DEFAULT_ANGLE) + 0.05;
    edge_constants *edges = &result->view.edges;
    *edges = (edge_constants){.kind = view->edges,
                              .reach = (fmaxf(width, 1) + 1) / 2,
                              .strength = fminf(width, 1),
                              .crease_versine = angle < 180 ? (float)(1 - cos(radians(angle))) : 3};
    ph_store_color(ph_linear_color(color, view->gamma), edges->color);
    return ph_scene_find_neighbours(result->scene, workers) ? PHONG_OK : FAIL_MEMORY(error);
}
