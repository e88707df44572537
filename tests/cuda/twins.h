/* Draws the same views on the CPU and with CUDA, and holds the two to each other. */
#ifndef PHONG_TESTS_CUDA_TWINS_H
#define PHONG_TESTS_CUDA_TWINS_H

#include "cuda/host/driver.h"
#include "support/check.h"

/* These last until the program ends. If there is no GPU, it ends now, as a skipped test. */
phong_renderer *cuda_renderer(void);
phong_renderer *cpu_renderer(void);
bool is_twin(const phong_renderer *renderer);

/* NULL on a real GPU. */
host_gpu_state *stand_in(void);

enum { COLOR = 1, ALBEDO = 2, NORMAL = 4, DEPTH = 8, MASK = 16, ID = 32, EVERY_PASS = 63 };

/* Room for the wanted passes of a view with a size, in one block that starts at
 * the given address. With NULL, it only counts the bytes. */
size_t lay_out_passes(const phong_view *view, unsigned wanted, uint8_t *block,
                      phong_passes *passes);

/* Ids and masks must be equal, and depths nearly. Pictures must be within a level, on all but one
 * pixel in 10,000. */
void assert_passes_agree(const phong_view *view, const phong_passes *on_cpu,
                         const phong_passes *on_gpu);

/* Draws them in one call on each device. Gives the number of pixels that show something in the
 * mask. */
size_t assert_devices_agree(phong_renderer *gpu, const phong_scene *scene, const phong_view *views,
                            size_t count, unsigned wanted);

#endif
