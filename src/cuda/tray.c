/* The way of constants to the GPU, and of results back. */
#include "base/memory.h"
#include "cuda/portion.h"

#include <string.h>

enum { DELIVERY_BYTES = 1 << 18 }; /* for one thread to copy at a time */

bool ph_add_delivery(tray *through, delivery whole) {
    const size_t most_rows = DELIVERY_BYTES / whole.row_bytes + 1;
    for (size_t row = 0; row < whole.rows; row += most_rows) {
        if (!RESERVE(through->deliveries, through->delivery_capacity, through->delivery_count + 1))
            return false;
        through->deliveries[through->delivery_count++] =
            (delivery){whole.from + row * whole.row_bytes,
                       {whole.to.rows + row * whole.to.stride, whole.to.stride},
                       whole.row_bytes,
                       MIN(most_rows, whole.rows - row)};
    }
    return true;
}

static void deliver(void *context, size_t index, int thread) {
    const delivery *each = (const delivery *)context + index;
    (void)thread;
    for (size_t row = 0; row < each->rows; row++)
        memcpy(each->to.rows + row * each->to.stride, each->from + row * each->row_bytes,
               each->row_bytes);
}

phong_status ph_take_tray(cuda_device *device, pool *workers, tray **taken, phong_error *error) {
    tray *next = *taken = &device->trays[device->next_tray++ % 2];
    TRY(CUDA(cuEventSynchronize, next->done));
    ph_pool_run(workers, next->delivery_count, deliver, next->deliveries);
    next->delivery_count = 0;
    return PHONG_OK;
}

phong_status ph_send_tray(cuda_device *device, tray *through, const packed_launch *packed,
                          phong_error *error) {
    TRY(ph_run_stages(device, packed, error));
    if (packed->result_bytes > 0)
        TRY(CUDA(cuMemcpyDtoHAsync, through->results.bytes, device->scratch[RESULTS].bytes,
                 packed->result_bytes, device->gpu.stream));
    return CUDA(cuEventRecord, through->done, device->gpu.stream);
}
