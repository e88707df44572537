/* libFuzzer's entry, compiled once for each READER. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    phong_error error;
    (void)try_input(READER, bytes, size, &error);
    return 0;
}
