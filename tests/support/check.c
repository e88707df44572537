#include "support/check.h"

/* Knuth's MMIX generator, of which only the high bits are used. */
double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}
