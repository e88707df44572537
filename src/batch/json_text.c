#include "batch/json_text.h"

#include "base/memory.h"
#include "job/text.h"

#include <string.h>

/* In UTF-8 an escape is these two bytes, then HIGH_BITS with the byte's top two, then the rest. */
#define ESCAPE_START "\xf4\x8f"
enum { HIGH_BITS = 0xbc, LOW_BITS = 0x80, ESCAPE_BYTES = 4 };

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
    if (ph_is_utf8(text) && !strstr(text, ESCAPE_START))
        return cJSON_CreateString(text);
    char *room = ph_alloc(strlen(text) + 1, ESCAPE_BYTES);
    if (!room)
        return NULL;
    cJSON *string = cJSON_CreateString(escape(text, room));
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
