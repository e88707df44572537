/* Sorts each sample's list of blended hits, nearest first. */
#ifndef PHONG_CUDA_KERNELS_LAYERS_H
#define PHONG_CUDA_KERNELS_LAYERS_H

#include "cuda/kernels/threads.h"

/* Ends a list after at most count layers, and gives the rest. */
KERNEL uint32_t cut_list(layer *layers, uint32_t first, uint32_t count) {
    for (; first && count > 1; count--)
        first = layers[first].next;
    if (!first)
        return 0;
    const uint32_t rest = layers[first].next;
    layers[first].next = 0;
    return rest;
}

/* Hangs two sorted lists on a link as one, and gives its last link. */
KERNEL uint32_t *merge_lists(layer *layers, uint32_t a, uint32_t b, uint32_t *link) {
    while (a || b) {
        const bool takes_a = !b || (a && layers[a].seen > layers[b].seen);
        *link = takes_a ? a : b;
        link = &layers[*link].next;
        a = takes_a ? *link : a;
        b = takes_a ? b : *link;
    }
    return link;
}

/* Merges runs of 1, then of 2, and so on. */
KERNEL void sort_list(layer *layers, uint32_t *first) {
    for (uint32_t length = 1, merges = 2; merges > 1; length *= 2) {
        uint32_t *link = first;
        merges = 0;
        for (uint32_t a = *first; a; merges++) {
            const uint32_t b = cut_list(layers, a, length), rest = cut_list(layers, b, length);
            link = merge_lists(layers, a, b, link);
            a = rest;
        }
    }
}

KERNEL void run_sort_layers(const launch *job, thread self) {
    const uint32_t count = job->view_count * (uint32_t)(job->rows * job->width * job->samples);
    for (uint32_t place = thread_number(self); place < count; place += thread_count(self))
        sort_list(job->layers, &job->first_layers[place]);
}

#endif
