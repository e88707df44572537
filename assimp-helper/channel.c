/* The socket to the library, through the standard streams. */
#include "importer.h"

#include <stdio.h>
#include <unistd.h>

void ph_receive(void *bytes, size_t size) {
    if (fread(bytes, 1, size, stdin) != size)
        _exit(EXIT_FAILURE);
}

void ph_send(const void *bytes, size_t size) {
    if (size > 0 && fwrite_unlocked(bytes, 1, size, stdout) != size)
        _exit(EXIT_FAILURE);
}

void ph_send_record(record_kind kind, const void *bytes, size_t size) {
    ph_send(&(uint32_t){kind}, sizeof(uint32_t));
    ph_send(bytes, size);
}

void ph_flush(void) {
    if (fflush(stdout) != 0)
        _exit(EXIT_FAILURE);
}

void ph_finish(record_kind kind) {
    ph_send_record(kind, NULL, 0);
    ph_flush();
    _exit(EXIT_SUCCESS);
}

void ph_refuse(const char *cause) {
    const wire_name text = ph_name_of(cause);
    ph_send_record(RECORD_DAMAGED, &text, sizeof text);
    ph_finish(RECORD_END);
}

wire_name ph_name_of(const char *text) {
    wire_name name = {0};
    memcpy(name.text, text, strnlen(text, sizeof name.text - 1));
    return name;
}
