/* One GPU: its context, our kernels on it, and memory. Work goes to a stream, in order. */
#ifndef PHONG_CUDA_CARD_H
#define PHONG_CUDA_CARD_H

#include "cuda/driver.h"
#include "cuda/kernel_list.h"

struct launch;

/* Start it at zero. */
typedef struct card {
    int ordinal, device, processors;
    void *context; /* the primary one, which PyTorch and the CUDA runtime use too */
    void *module, *kernels[KERNEL_COUNT];
    void *own_stream, *stream;
    void *finished; /* an event, after all the work so far */
} card;

/* Call ph_card_close afterwards, even if it fails. */
phong_status ph_card_open(card *self, int ordinal, phong_error *error);
void ph_card_close(card *self);

/* The calls below belong between these two. The stream's work follows all earlier work. */
phong_status ph_card_enter(card *self, void *stream, phong_error *error);
/* Yields the status of the work, unless that is good and leaving fails. */
phong_status ph_card_leave(card *self, phong_status work, phong_error *error);

typedef struct grid {
    uint32_t x, y, z; /* blocks */
} grid;

phong_status ph_card_run(const card *self, kernel_name name, grid blocks, const struct launch *job,
                         phong_error *error);

/* Memory that serves frame after frame. Start it at zero. */
typedef struct card_buffer {
    uint8_t *bytes;
    size_t size;
    bool on_host; /* pinned there, for copies that need not wait */
} card_buffer;

/* Growing waits for the stream, and loses what the buffer held. */
phong_status ph_card_reserve(const card *self, card_buffer *buffer, size_t size,
                             phong_error *error);
/* Waits for the stream. */
void ph_card_release(const card *self, card_buffer *buffer);

/* Every array on the GPU starts on such a boundary. */
static inline size_t on_boundary(size_t size) { return (size + 15) / 16 * 16; }

#endif
