/* Takes the listed clusters to snapped triangles, with a thread for each primitive. */
#ifndef PHONG_CUDA_KERNELS_SET_UP_H
#define PHONG_CUDA_KERNELS_SET_UP_H

#include "cuda/kernels/fill.h"
#include "kernel/clip.h"

/* A thread fills a triangle whose box holds no more samples than this. */
enum { SMALL_SAMPLES = 64 };

/* These two are false if the queue is full. */
KERNEL bool queue_medium(const launch *job, const queued_triangle *t) {
    const uint32_t index = atomic_add(&job->counts->medium_triangles, 1);
    if (index < job->medium_capacity)
        job->medium[index] = *t;
    return index < job->medium_capacity;
}

/* One addition numbers the triangle and its pieces, so both are in the same order. */
KERNEL bool queue_large(const launch *job, const queued_triangle *t, uint32_t pieces) {
    const uint64_t one = (uint64_t)1 << PIECE_COUNT_BITS;
    uint64_t before = *(volatile uint64_t *)&job->counts->large_triangles;
    if (before / one < job->large_capacity) /* or else the counter could overflow */
        before = atomic_add_wide(&job->counts->large_triangles, one + pieces);
    if (before / one >= job->large_capacity)
        return false;
    job->large[before / one] = *t;
    job->first_pieces[before / one] = before % one;
    return true;
}

/* When a queue is full there are triangles enough to keep every thread busy with its own. */
KERNEL void fill_alone(const launch *job, const queued_triangle *t, pixel_box bounds) {
    for (uint32_t i = 0; i < piece_count(bounds); i++)
        fill_piece(job, t, piece_of(bounds, i), 0, 0);
}

/* The corners are in bounds. t has all but its place on the screen. */
KERNEL void draw_in_bounds(const launch *job, queued_triangle t, const vvec4 corners[3],
                           bool culled) {
    const view_constants *view = &job->views[t.view].constants;
    t.screen = snap(corners, (float)view->width * (SUBPIXELS / 2.0F),
                    (float)view->height * (SUBPIXELS / 2.0F));
    const pixel_box bounds = bounds_of(job, &t.screen);
    const float size = signed_area(&t.screen);
    if (bounds.x1 < bounds.x0 || bounds.y1 < bounds.y0 || !((culled ? size : absolute(size)) > 0))
        return;
    const float span = maximum(most_of(t.screen.x) - least_of(t.screen.x),
                               most_of(t.screen.y) - least_of(t.screen.y));
    const int32_t pixels = (bounds.x1 - bounds.x0 + 1) * (bounds.y1 - bounds.y0 + 1);
    if (span < (PIECE - 1) * SUBPIXELS && pixels * job->samples <= SMALL_SAMPLES) {
        fill_small(job, &t);
        return;
    }
    const uint32_t pieces = piece_count(bounds);
    if (!(pieces == 1 ? queue_medium(job, &t) : queue_large(job, &t, pieces)))
        fill_alone(job, &t, bounds);
}

/* Leaves the corners of a triangle so that they go round it as they do in the world. */
KERNEL void read_clip_corners(const listed_cluster *group, uint32_t row, bool is_triangle,
                              vvec4 corners[3]) {
    const instance_constants *placed = ON_BOUNDARY(group->placed);
    const uint32_t swap = placed->mirrored && is_triangle;
    const uint32_t columns[3] = {CORNER_COLUMN, CORNER_COLUMN + 1 + swap, CORNER_COLUMN + 2 - swap};
    UNROLLED
    for (int k = 0; k < 3; k++)
        corners[k] = to_clip_space(
            placed, splat3(group->positions + group->columns[columns[k] * group->count + row]));
}

KERNEL queued_triangle triangle_in(const listed_cluster *group, uint32_t row) {
    return (queued_triangle){.id = group->first_id +
                                   group->columns[NUMBER_COLUMN * group->count + row],
                             .view = group->view};
}

KERNEL void run_set_up_plain(const launch *job, thread self) {
    const uint32_t count = job->counts->plain_clusters, row = self.in_block % CLUSTER_SIZE;
    for (uint32_t i = thread_number(self) / CLUSTER_SIZE; i < count;
         i += thread_count(self) / CLUSTER_SIZE) {
        const listed_cluster group = job->clusters[i];
        if (row >= group.count)
            continue;
        vvec4 corners[3];
        read_clip_corners(&group, row, true, corners);
        draw_in_bounds(job, triangle_in(&group, row), corners, group.culled);
    }
}

KERNEL vvec4 polygon_corner(const clip_polygon *polygon, int k) {
    const double *p = polygon->corners[k];
    return (vvec4){(float)p[0], (float)p[1], (float)p[2], (float)p[3]};
}

KERNEL_CALL void clip_triangle(const view_constants *view, const vvec4 corners[3],
                               clip_polygon *polygon) {
    polygon->count = 3;
    for (int k = 0; k < 3; k++) {
        const double p[4] = {corners[k].x, corners[k].y, corners[k].z, corners[k].w};
        memcpy(polygon->corners[k], p, sizeof p);
    }
    clip_to_view(view, polygon);
}

KERNEL void draw_with_clipping(const launch *job, queued_triangle t, vvec4 corners[3],
                               bool culled) {
    const view_constants *view = &job->views[t.view].constants;
    const bool whole = all(is_in_bounds(view, corners[0]) & is_in_bounds(view, corners[1]) &
                           is_in_bounds(view, corners[2]));
    clip_polygon polygon;
    if (!whole)
        clip_triangle(view, corners, &polygon);
    for (int last = 2; last < (whole ? 3 : polygon.count); last++) {
        if (!whole) {
            corners[0] = polygon_corner(&polygon, 0);
            corners[1] = polygon_corner(&polygon, last - 1);
            corners[2] = polygon_corner(&polygon, last);
        }
        draw_in_bounds(job, t, corners, culled);
    }
}

KERNEL void set_up_primitive(const launch *job, const listed_cluster *group, uint32_t row) {
    queued_triangle t = triangle_in(group, row);
    const draw what = source_of(job, &job->views[t.view], t.id).what;
    t.hides = solidity_of(what.material, what.geometry);
    vvec4 quad[4] = {0};
    read_clip_corners(group, row, what.kind == TRIANGLES, quad);
    if (what.kind == POINTS)
        point_quad(what.view, what.instance, quad[0], quad);
    else if (what.kind == LINES)
        line_quad(what.view, quad[0], quad[1], quad);
    for (int half = 0; half < (what.kind == TRIANGLES ? 1 : 2); half++) {
        vvec4 corners[3] = {half ? quad[2] : quad[0], half ? quad[3] : quad[1],
                            half ? quad[0] : quad[2]};
        draw_with_clipping(job, t, corners, group->culled);
    }
}

/* For clusters that need clipping, are not solid, or hold points or lines. */
KERNEL void run_set_up_any(const launch *job, thread self) {
    const uint32_t count = job->counts->other_clusters, row = self.in_block % CLUSTER_SIZE;
    for (uint32_t i = thread_number(self) / CLUSTER_SIZE; i < count;
         i += thread_count(self) / CLUSTER_SIZE) {
        const listed_cluster group = job->clusters[job->view_count * job->cluster_count - 1 - i];
        if (row < group.count)
            set_up_primitive(job, &group, row);
    }
}

#endif
