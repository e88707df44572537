/* The back faces of a two-sided surface are mostly hidden. They wait until the front faces are
 * drawn, and each is then tested against the furthest depth of each block that it touches. */
#include "cpu/simd/queue.h"

/* The least key of each block that may hold something. */
KERNEL void find_floors(const tile *workspace, float floors[BLOCKS_ACROSS][BLOCKS_ACROSS],
                        int samples_per_pixel) {
    const rect blocks = workspace->touched;
    for (int y = blocks.y0; y <= blocks.y1; y++)
        for (int x = blocks.x0; x <= blocks.x1; x++)
            floors[y][x] = least_lane(furthest_in_block(workspace, x, y, samples_per_pixel));
}

static bool may_show(const float floors[BLOCKS_ACROSS][BLOCKS_ACROSS], rect blocks, float key) {
    for (int y = blocks.y0; y <= blocks.y1; y++)
        for (int x = blocks.x0; x <= blocks.x1; x++)
            if (floors[y][x] <= key)
                return true;
    return false;
}

/* The lanes whose bits are set. */
KERNEL vmask lanes_in(int32_t bits) {
    static const int32_t own[MAX_LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                           256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return less_int(splat_int(0), load_int(own) & bits);
}

void draw_back_faces(tile *workspace) {
    const rect area = workspace->area;
    const int32_t inset = workspace->frame->view.sample_inset;
    const float large_size = least_large_size(workspace->frame->view.samples);
    float floors[BLOCKS_ACROSS][BLOCKS_ACROSS];
    if (workspace->back_faces.count == 0)
        return;
    draw_small(workspace, true);
    WITH_SAMPLES(workspace, find_floors, workspace, floors);
    while (workspace->back_faces.count > 0) {
        triangles some;
        const uint32_t count = count_lanes(dequeue(&workspace->back_faces, &some));
        const pixel_range x = pixels_under(some.screen.x, inset, area.x0, area.x1),
                          y = pixels_under(some.screen.y, inset, area.y0, area.y1);
        int32_t blocks[4][LANES], showing = 0;
        float keys[LANES];
        store_int(blocks[0], round_to_int(x.first) >> 2);
        store_int(blocks[1], round_to_int(y.first) >> 2);
        store_int(blocks[2], last_pixel(x) >> 2);
        store_int(blocks[3], last_pixel(y) >> 2);
        store(keys, most_of(some.screen.key));
        for (uint32_t i = 0; i < count; i++)
            showing |=
                may_show(floors, (rect){blocks[0][i], blocks[1][i], blocks[2][i], blocks[3][i]},
                         keys[i])
                << i;
        const vmask active = lanes_in(showing),
                    small =
                        is_small(maximum(x.span, y.span), -small_area(&some.screen), large_size);
        draw_by_size(workspace, &some, active & small, active & negate(small), false);
    }
}
