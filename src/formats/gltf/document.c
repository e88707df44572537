#include "formats/gltf/document.h"

#include <stdarg.h>
#include <stdio.h>

const char *ph_list_key(list_name list) {
    static const char *const KEYS[LISTS] = {"accessors", "buffers",   "bufferViews", "images",
                                            "lights",    "materials", "meshes",      "nodes",
                                            "samplers",  "scenes",    "skins",       "textures"};
    return KEYS[list];
}

void ph_document_free(document *doc) {
    for (size_t i = 0; i < doc->blocks.count; i++)
        free(doc->blocks.items[i]);
    free(doc->blocks.items);
    free(doc->renumbering.items);
    cJSON_Delete(doc->root);
}

bool ph_document_keep(document *doc, void *block) {
    if (PUSH(doc->blocks, block))
        return true;
    free(block);
    return false;
}

void *ph_document_alloc(document *doc, size_t count, size_t size) {
    void *block = ph_alloc_zeroed(count, size);
    return ph_document_keep(doc, block) ? block : NULL;
}

bool ph_document_pay(document *doc, account from, double numbers) {
    const uint64_t price = (uint64_t)fmin(numbers, (double)doc->allowance + 1);
    return doc->spent[from] <= doc->allowance &&
           atomic_fetch_add(&doc->spent[from], price) + price <= doc->allowance;
}

phong_status ph_document_charge(document *doc, account from, double numbers) {
    if (ph_document_pay(doc, from, numbers))
        return PHONG_OK;
    return FAIL(doc->load->error, PHONG_ERROR_LIMIT,
                "%s: %s past the limit of %d million numbers, plus %d for each byte of its files",
                doc->load->file.name, from == UNPACKING ? "unpacks" : "expands",
                FREE_NUMBERS / 1000000, NUMBERS_PER_BYTE);
}

enum { CAUSE_SIZE = 480 };

__attribute__((format(printf, 3, 0))) static void describe(char cause[CAUSE_SIZE], item place,
                                                           const char *format, va_list rest) {
    int length = 0;
    if (place.list != LISTS)
        length = snprintf(cause, CAUSE_SIZE, "%s[%u]: ", ph_list_key(place.list), place.index);
    (void)vsnprintf(cause + length, (size_t)(CAUSE_SIZE - length), format, rest);
}

void ph_item_complain(document *doc, item place, const char *format, ...) {
    char cause[CAUSE_SIZE];
    va_list rest;
    va_start(rest, format);
    describe(cause, place, format, rest);
    va_end(rest);
    ph_load_complain(doc->load, 0, "%s", cause);
}

phong_status ph_item_warn(document *doc, item place, const char *format, ...) {
    char cause[CAUSE_SIZE];
    va_list rest;
    va_start(rest, format);
    describe(cause, place, format, rest);
    va_end(rest);
    return ph_load_warn(doc->load, 0, "%s", cause);
}
