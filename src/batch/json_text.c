#include "batch/json_text.h"

#include "base/memory.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

/* In UTF-8 an escape is these two bytes, then HIGH_BITS with the byte's top two, then the rest. */
#define ESCAPE_START "\xf4\x8f"
enum { HIGH_BITS = 0xbc, LOW_BITS = 0x80, ESCAPE_BYTES = 4 };

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* room has ESCAPE_BYTES for each byte of text. */
static bool is_utf8(const char *text, char *room) {
    iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
    if ((intptr_t)converter == -1)
        return false;
    size_t left = strlen(text), room_left = ESCAPE_BYTES * left;
    (void)iconv(converter, (char **)&text, &left, &room, &room_left);
    (void)iconv_close(converter);
    return left == 0;
}

static const char *escape(const char *text, char *room) {
    char *end = room;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte >= 0x80) {
            end = stpcpy(end, ESCAPE_START);
            *end++ = (char)(HIGH_BITS | *byte >> 6);
        }
        *end++ = (char)(*byte >= 0x80 ? LOW_BITS | (*byte & 0x3f) : *byte);
    }
    *end = '\0';
    return room;
}

cJSON *ph_json_of_text(const char *text) {
    if (is_ascii(text))
        return cJSON_CreateString(text);
    char *room = ph_alloc(strlen(text) + 1, ESCAPE_BYTES);
    if (!room)
        return NULL;
    const bool is_plain = is_utf8(text, room) && !strstr(text, ESCAPE_START);
    cJSON *string = cJSON_CreateString(is_plain ? text : escape(text, room));
    free(room);
    return string;
}

char *ph_text_of_json(const cJSON *string) {
    const char *from = cJSON_GetStringValue(string);
    char *text = from ? strdup(from) : NULL, *end = text;
    if (!text)
        return NULL;
    while (*from) {
        const bool is_escape = strncmp(from, ESCAPE_START, 2) == 0 && from[2] && from[3];
        *end++ = (char)(is_escape ? (from[2] & 3) << 6 | (from[3] & 0x3f) : *from);
        from += is_escape ? ESCAPE_BYTES : 1;
    }
    *end = '\0';
    return text;
}
