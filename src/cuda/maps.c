/* Draws the depth maps of shadows, occlusion and the ground. One launch takes the same light's of
 * many views, and views that follow each other share a map where they can. */
#include "base/memory.h"
#include "cuda/portion.h"
#include "frame/ground.h"

/* Faces that wait for a launch, and the size of the largest. */
typedef struct face_list {
    cuda_device *device;
    const cuda_order *order;
    map_face faces[MAX_VIEWS];
    size_t count, width, height;
} face_list;

static phong_status draw_faces(face_list *list, phong_error *error) {
    const size_t count = list->count;
    list->count = list->width = list->height = 0;
    if (count == 0)
        return PHONG_OK;
    tray *through;
    packed_launch packed;
    TRY(ph_take_tray(list->device, list->order->workers, &through, error));
    TRY(ph_pack_faces(list->device, list->order, list->faces, count, through, &packed, error));
    return ph_send_tray(list->device, through, &packed, error);
}

static phong_status add_face(face_list *list, map_face added, phong_error *error) {
    const size_t width = (size_t)plan_of(&added)->width, height = (size_t)plan_of(&added)->height;
    if (list->count == ph_most_views(list->order->scene) ||
        (list->count + 1) * MAX(list->width, width) * MAX(list->height, height) >
            MAX_SAMPLES_AT_ONCE)
        TRY(draw_faces(list, error));
    list->faces[list->count++] = added;
    list->width = MAX(list->width, width);
    list->height = MAX(list->height, height);
    return PHONG_OK;
}

static phong_status darken_through(const face_list *list, const map_plan *plan, float *texels,
                                   float *on_host, phong_error *error) {
    void *stream = list->device->gpu.stream;
    const size_t bytes = texels_of(plan) * sizeof *texels;
    TRY(CUDA(cuMemcpyDtoHAsync, on_host, texels, bytes, stream));
    TRY(CUDA(cuStreamSynchronize, stream));
    ph_darken_ground(list->order->scene, plan, on_host);
    TRY(CUDA(cuMemcpyHtoDAsync, texels, on_host, bytes, stream));
    return CUDA(cuStreamSynchronize, stream);
}

/* On the host, since the ground is small and lasts until the scene changes. */
static phong_status darken_ground(face_list *list, const map_plan *plan, float *texels,
                                  phong_error *error) {
    TRY(draw_faces(list, error));
    float *on_host = ph_alloc_aligned(ground_floats(plan), sizeof *on_host);
    if (!on_host)
        return FAIL_MEMORY(error);
    const phong_status status = darken_through(list, plan, texels, on_host, error);
    free(on_host);
    return status;
}

static size_t floats_in(const map_plan *plan, size_t index) {
    return keys_offset(plan, index) + texels_of(plan);
}

static phong_status add_map(face_list *list, frame_set *frames, size_t index, float *texels,
                            phong_error *error) {
    const map_plan *plan = &frames->planned.maps[index];
    if (index == OCCLUSION_MAP)
        return add_face(
            list, (map_face){frames, index, 0, texels + keys_offset(plan, index), texels}, error);
    for (int face = 0; face < plan->faces; face++)
        TRY(add_face(
            list,
            (map_face){frames, index, face, texels + (ptrdiff_t)face * plan->width * plan->height},
            error));
    return index == GROUND_MAP ? darken_ground(list, plan, texels, error) : PHONG_OK;
}

/* Of the maps at index that differ from the one before, starting with last. */
static size_t new_floats(const portion *work, size_t index, const map_plan *last) {
    size_t floats = 0;
    for (size_t i = 0; i < work->count; i++) {
        const map_plan *plan = &work->views[i].frames.planned.maps[index];
        if (plan->faces > 0 && !ph_same_map(plan, last)) {
            floats += floats_in(plan, index);
            last = plan;
        }
    }
    return floats;
}

static phong_status draw_maps_at(face_list *list, const portion *work, size_t index,
                                 phong_error *error) {
    gpu_maps *kept = &list->device->maps[index];
    if (new_floats(work, index, &kept->last) > 0) {
        kept->last = (map_plan){0};
        TRY(ph_card_reserve(&list->device->gpu, &kept->texels,
                            new_floats(work, index, &kept->last) * sizeof(float), error));
    }
    const map_plan *last = &kept->last;
    float *next = (float *)(void *)kept->texels.bytes;
    for (size_t i = 0; i < work->count; i++) {
        frame_set *frames = &work->views[i].frames;
        const map_plan *plan = &frames->planned.maps[index];
        if (plan->faces == 0)
            continue;
        if (!ph_same_map(plan, last)) {
            TRY(add_map(list, frames, index, next, error));
            last = plan;
            kept->last_texels = next;
            next += floats_in(plan, index);
        }
        ph_use_map(&frames->planned, &frames->color, index, kept->last_texels);
    }
    TRY(draw_faces(list, error));
    kept->last = *last;
    return PHONG_OK;
}

phong_status ph_cuda_draw_maps(cuda_device *device, const portion *work, phong_error *error) {
    const size_t count = work->views->frames.planned.map_count;
    if (count == 0)
        return PHONG_OK;
    if (!RESERVE(device->maps, device->map_capacity, count))
        return FAIL_MEMORY(error);
    while (device->map_count < count)
        device->maps[device->map_count++] = (gpu_maps){0};
    face_list list = {device, work->order};
    for (size_t index = 0; index < count; index++)
        TRY(draw_maps_at(&list, work, index, error));
    return PHONG_OK;
}
