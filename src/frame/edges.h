/* How a view draws edges. */
#ifndef PHONG_FRAME_EDGES_H
#define PHONG_FRAME_EDGES_H

#include "frame/frame.h"

/* Checks the view's fields, fills in the frame's, and has the scene find its neighbours. */
phong_status ph_prepare_edges(frame *result, const phong_view *view, pool *workers,
                              phong_error *error);

#endif
