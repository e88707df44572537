/* Looks at the model's own bytes, where Assimp cannot be relied on. */
#include "importer.h"

enum { CHUNK_HEADER = 6, FBX_VERSION_AT = 23, FBX_HEADER = 27, FBX_WIDE_VERSION = 7500 };

/* Little-endian. Bytes past the end count as 0. */
static uint64_t number_at(word bytes, uint64_t offset, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size && offset + i < bytes.length; i++)
        value |= (uint64_t)(unsigned char)bytes.at[offset + i] << 8 * i;
    return value;
}

/* Each record starts with the offset of its end, and one of zeros follows the last. */
static bool is_binary_fbx_cut(word bytes) {
    const size_t width = number_at(bytes, FBX_VERSION_AT, 4) >= FBX_WIDE_VERSION ? 8 : 4;
    for (uint64_t at = FBX_HEADER; at < bytes.length && bytes.length - at > 3 * width;) {
        const uint64_t end = number_at(bytes, at, width);
        if (end <= at)
            return false;
        at = end;
    }
    return true;
}

static bool is_text_fbx_cut(word bytes) {
    int64_t depth = 0;
    char closer = 0; /* of the string or comment that is open */
    for (size_t i = 0; i < bytes.length; i++) {
        const char c = (char)(bytes.at[i] == '\r' ? '\n' : bytes.at[i]);
        if (closer)
            closer = (char)(c == closer ? 0 : closer);
        else if (c == '"' || c == ';')
            closer = c == ';' ? '\n' : '"';
        else
            depth += (c == '{') - (c == '}');
    }
    return depth > 0;
}

/* Assimp loads some cut files in part, and crashes on others. */
bool ph_is_cut_short(wire_format format, word bytes) {
    if (format == WIRE_DAE)
        return word_find(bytes, "<COLLADA") && !word_find(bytes, "</COLLADA");
    if (format == WIRE_3DS)
        return word_starts(bytes, "mm") && number_at(bytes, 2, 4) > bytes.length;
    return word_starts(bytes, "kaydara fbx binary") ? is_binary_fbx_cut(bytes)
                                                    : is_text_fbx_cut(bytes);
}

/* Where the chunk's children start, if they can lead to smoothing groups; otherwise its end. */
static uint64_t next_chunk(word bytes, uint64_t at) {
    enum { MAIN = 0x4d4d, EDITOR = 0x3d3d, OBJECT = 0x4000, MESH = 0x4100, FACES = 0x4120 };
    const uint64_t id = number_at(bytes, at, 2), body = at + CHUNK_HEADER;
    if (id == MAIN || id == EDITOR || id == MESH)
        return body;
    if (id == OBJECT)
        return body + strnlen(bytes.at + body, bytes.length - body) + 1;
    if (id == FACES)
        return body + 2 + 8 * number_at(bytes, body, 2);
    return at + MAX(number_at(bytes, at + 2, 4), CHUNK_HEADER);
}

bool ph_3ds_has_smoothing_groups(word bytes) {
    enum { SMOOTHING_GROUPS = 0x4150 };
    for (uint64_t at = 0; at + CHUNK_HEADER < bytes.length; at = next_chunk(bytes, at)) {
        if (number_at(bytes, at, 2) != SMOOTHING_GROUPS)
            continue;
        const uint64_t end = MIN(next_chunk(bytes, at), bytes.length);
        for (uint64_t i = at + CHUNK_HEADER; i < end; i++)
            if (bytes.at[i])
                return true;
    }
    return false;
}

/* Assimp refuses a colour that starts with a blank, and misreads such an axis or file name. */
size_t ph_trim_xml(char *bytes, size_t size) {
    static const char BLANKS[] = " \t\n\r";
    size_t kept = 0;
    for (size_t at = 0; at < size; bytes[kept++] = bytes[at++]) {
        if (kept == 0 || bytes[kept - 1] == '>')
            at += strspn(bytes + at, BLANKS);
        const size_t length = strcspn(bytes + at, "<>");
        memmove(bytes + kept, bytes + at, length);
        kept += length, at += length;
        if (at == size)
            break;
        while (bytes[at] == '<' && kept > 0 && bytes[kept - 1] && strchr(BLANKS, bytes[kept - 1]))
            kept--;
    }
    return kept;
}
