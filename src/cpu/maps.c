#include "cpu/maps.h"

#include "base/memory.h"
#include "frame/ground.h"

#include <stdatomic.h>
#include <string.h>

enum { ROWS_AT_A_TIME = 8 };

typedef struct face_job {
    const map_tools *tools;
    const frame *drawing;
    float *keys;
    atomic_bool out_of_memory;
} face_job;

static void draw_face_tile(void *context, size_t index, int thread) {
    face_job *job = context;
    const view_constants *view = &job->drawing->view;
    const int columns = tiles_across(view->width);
    const int row = (int)index / columns, column = (int)index % columns;
    const row_bin *bin = &job->tools->sorted->rows[row];
    const rect area = pixels_of(view, row, column, column);
    tile **slot = &job->tools->tiles[thread];
    if (column < bin->first_column || column > bin->last_column) {
        for (int y = area.y0; y <= area.y1; y++)
            memset(job->keys + (ptrdiff_t)y * view->width + area.x0, 0,
                   (size_t)(area.x1 - area.x0 + 1) * sizeof(float));
    } else if (ph_tile_prepare(slot, 1)) {
        place_tile(*slot, area);
        job->tools->code->draw_depth(*slot, job->drawing, &bin->clusters, job->keys);
        if ((*slot)->out_of_memory)
            job->out_of_memory = true;
    } else {
        job->out_of_memory = true;
    }
}

static bool draw_faces(frame_set *views, const map_plan *plan, const map_tools *tools,
                       float *keys) {
    face_job job = {tools, &views->planned.drawing};
    for (int face = 0; face < plan->faces && !job.out_of_memory; face++) {
        if (!ph_effects_frame(&views->planned, &views->color, plan, face, tools->workers) ||
            !ph_bins_fill(tools->sorted, tools->code, job.drawing, tools->workers))
            return false;
        job.keys = keys + (ptrdiff_t)face * plan->width * plan->height;
        ph_pool_run(tools->workers,
                    (size_t)tiles_across(plan->width) * (size_t)tiles_across(plan->height),
                    draw_face_tile, &job);
    }
    return !job.out_of_memory;
}

typedef struct horizon_job {
    const backend *code;
    const horizon_search *search;
    const float *found;
    float *result;
} horizon_job;

static void search_rows(void *context, size_t begin, size_t end) {
    const horizon_job *job = context;
    for (size_t row = begin; row < end; row++)
        job->code->find_occlusion(job->search, job->found, (int)row, job->result);
}

/* texels holds the result, what the search finds, and the keys, in that order. */
static void find_occlusion(horizon_search *search, const map_plan *plan, const map_tools *tools,
                           float *texels) {
    const size_t rows = (size_t)(plan->height - 2 * search->margin);
    float *found = texels + texels_of(plan);
    search->map.keys = found + texels_of(plan);
    ph_pool_run_ranges(tools->workers, rows, ROWS_AT_A_TIME, search_rows,
                       &(horizon_job){tools->code, search, NULL, found});
    ph_pool_run_ranges(tools->workers, rows, ROWS_AT_A_TIME, search_rows,
                       &(horizon_job){tools->code, search, found, texels});
}

static size_t floats_for(size_t index, const map_plan *plan) {
    if (index == GROUND_MAP)
        return ground_floats(plan);
    return keys_offset(plan, index) + texels_of(plan);
}

/* Leaves what the kernel reads at the start of the map's texels. */
static bool make_map(kept_map *map, size_t index, frame_set *views, const map_tools *tools) {
    const map_plan *plan = &views->planned.maps[index];
    const size_t floats = floats_for(index, plan);
    map->drawn = (map_plan){0};
    /* With some to spare, since a light that turns changes the size. */
    if (floats > map->capacity) {
        free(map->texels);
        map->texels = ph_alloc_aligned(floats + floats / 2, sizeof(float));
        map->capacity = map->texels ? floats + floats / 2 : 0;
    }
    if (!map->texels)
        return false;
    float *keys = map->texels + keys_offset(plan, index);
    if (!draw_faces(views, plan, tools, keys))
        return false;
    if (index == GROUND_MAP)
        ph_darken_ground(views->color.scene, plan, keys);
    if (index == OCCLUSION_MAP)
        find_occlusion(views->planned.search, plan, tools, map->texels);
    map->drawn = *plan;
    return true;
}

bool ph_draw_maps(kept_maps *kept, frame_set *views, const map_tools *tools) {
    const effect_plans *planned = &views->planned;
    if (planned->map_count > kept->count && !RESIZE(kept->items, planned->map_count))
        return false;
    while (kept->count < planned->map_count)
        kept->items[kept->count++] = (kept_map){0};
    for (size_t i = 0; i < planned->map_count; i++) {
        kept_map *map = &kept->items[i];
        if (planned->maps[i].faces == 0)
            continue;
        if (!ph_same_map(&map->drawn, &planned->maps[i]) && !make_map(map, i, views, tools))
            return false;
        ph_use_map(planned, &views->color, i, map->texels);
    }
    return true;
}

void ph_maps_free(kept_maps *kept) {
    for (size_t i = 0; i < kept->count; i++)
        free(kept->items[i].texels);
    free(kept->items);
}
