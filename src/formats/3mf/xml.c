#include "formats/3mf/xml.h"

#include "formats/number.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>

enum { MIN_STEP = 1 << 16, MAX_STEP = 1 << 28, MAX_NUMBERS_LENGTH = 4096 };

void ph_xml_complain(xml_reader *xml, phong_status status, const char *format, ...) {
    char cause[sizeof xml->error->message];
    va_list rest;
    va_start(rest, format);
    (void)vsnprintf(cause, sizeof cause, format, rest);
    va_end(rest);
    ph_set_error(xml->error, status, "%s: %.200s:%lu: %s", xml->stream.file_name, xml->stream.name,
                 (unsigned long)XML_GetCurrentLineNumber(xml->parser), cause);
}

/* Names are short, and this is faster than a call of strchr and one of strcmp. */
static inline bool has_local_name(const char *name, const char *wanted) {
    for (;;) {
        size_t same = 0;
        while (name[same] && name[same] == wanted[same])
            same++;
        if (name[same] == wanted[same])
            return true;
        for (name += same; *name != ':'; name++)
            if (!*name)
                return false;
        name++;
    }
}

static void stop_on_failure(xml_reader *xml, phong_status status) {
    xml->status = status;
    if (status != PHONG_OK)
        (void)XML_StopParser(xml->parser, XML_FALSE);
}

static phong_status enter(xml_reader *xml, const char *name) {
    if (xml->depth == MAX_XML_DEPTH)
        return XML_FAIL(xml, PHONG_ERROR_LIMIT, "past the limit of %d nested elements",
                        MAX_XML_DEPTH);
    const xml_rule *rule = xml->rules;
    while (rule->name &&
           (rule->parent != xml->states[xml->depth] || !has_local_name(name, rule->name)))
        rule++;
    xml->states[++xml->depth] = rule->name ? rule->state : XML_LEAF;
    xml->element = rule->name;
    return rule->start ? rule->start(xml) : PHONG_OK;
}

static void on_start(void *context, const char *name, const char **attributes) {
    xml_reader *xml = context;
    xml->attributes = attributes;
    stop_on_failure(xml, enter(xml, name));
}

static void on_end(void *context, const char *name) {
    (void)name;
    xml_reader *xml = context;
    xml->finished = --xml->depth == 0;
}

/* 3MF forbids them, because their entities can expand without bound. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    stop_on_failure(context, XML_FAIL(context, PHONG_ERROR_FORMAT, "3MF allows no DOCTYPE"));
}

static phong_status parse_buffer(xml_reader *xml, size_t size) {
    if (XML_ParseBuffer(xml->parser, (int)size, size == 0) == XML_STATUS_OK)
        return PHONG_OK;
    if (xml->status != PHONG_OK || xml->finished) /* padding after the end does no harm */
        return xml->status;
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    NEED(code != XML_ERROR_NO_MEMORY);
    return XML_FAIL(xml, PHONG_ERROR_FORMAT, "%s",
                    size == 0 ? "the XML is cut short" : XML_ErrorString(code));
}

static phong_status parse_stream(xml_reader *xml) {
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    size_t got = 1;
    for (XML_Index fed = 0; got > 0 && !xml->finished; fed += (XML_Index)got) {
        /* Expat scans an unfinished tag again at each step, so steps grow with it. */
        const XML_Index unfinished = fed - XML_GetCurrentByteIndex(xml->parser);
        const int step = (int)MIN(MAX(unfinished, MIN_STEP), MAX_STEP);
        void *buffer = XML_GetBuffer(xml->parser, step);
        NEED(buffer);
        TRY(ph_entry_read(&xml->stream, buffer, (size_t)step, &got));
        TRY(parse_buffer(xml, got));
    }
    for (char rest[4096]; got > 0;) /* the checksum comes last */
        TRY(ph_entry_read(&xml->stream, rest, sizeof rest, &got));
    return PHONG_OK;
}

phong_status ph_xml_read(xml_reader *xml, uint32_t entry, int thread) {
    phong_status status = ph_entry_open(xml->zip, entry, thread, &xml->stream, xml->error);
    if (status == PHONG_OK) {
        xml->parser = XML_ParserCreate(NULL);
        status = xml->parser ? parse_stream(xml) : PHONG_ERROR_MEMORY;
        XML_ParserFree(xml->parser);
    }
    ph_entry_close(&xml->stream);
    return status;
}

const char *ph_xml_text(const xml_reader *xml, const char *name) {
    for (const char **pair = xml->attributes; *pair; pair += 2)
        if (has_local_name(pair[0], name))
            return pair[1];
    return "";
}

static phong_status fail_attribute(xml_reader *xml, const char *name, const char *wanted) {
    const word value = word_of(ph_xml_text(xml, name));
    if (value.length == 0)
        return XML_FAIL(xml, PHONG_ERROR_FORMAT, "<%s> has no %s", xml->element, name);
    return XML_FAIL(xml, PHONG_ERROR_FORMAT, "%s=\"%.*s\" is not %s", name, SHOWN(value), wanted);
}

static bool parse_numbers(word value, double *values, size_t *count) {
    char padded[MAX_NUMBERS_LENGTH + TEXT_PADDING];
    if (value.length > MAX_NUMBERS_LENGTH)
        return false;
    memcpy(padded, value.at, value.length);
    memset(padded + value.length, '\n', TEXT_PADDING);
    text cursor = {.at = padded, .end = padded + value.length};
    const size_t limit = *count;
    for (*count = 0; cursor.at < cursor.end;)
        if (ends_word(*cursor.at))
            cursor.at++;
        else if (*count == limit || !ph_parse_number(&cursor, &values[(*count)++]))
            return false;
    return true;
}

phong_status ph_xml_numbers(xml_reader *xml, const char *name, size_t count_at_least,
                            double *values, size_t *count) {
    const size_t limit = *count;
    if (parse_numbers(word_of(ph_xml_text(xml, name)), values, count) && *count >= count_at_least)
        return PHONG_OK;
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "a list of %s%zu numbers",
                   count_at_least < limit ? "up to " : "", limit);
    return fail_attribute(xml, name, limit == 1 ? "a number" : wanted);
}

phong_status ph_xml_number(xml_reader *xml, const char *name, double *value) {
    return ph_xml_numbers(xml, name, 1, value, &(size_t){1});
}

phong_status ph_xml_index(xml_reader *xml, const char *name, uint32_t *index) {
    const char *first = ph_xml_text(xml, name);
    uint64_t digits = 0;
    const char *end = take_digits(first, &digits);
    double value = (double)digits;
    const bool is_plain = !*end && end > first && end - first < 10;
    if (!is_plain && ph_xml_number(xml, name, &value) != PHONG_OK)
        value = -1;
    if (!is_whole_below(value, 0x1p31))
        return fail_attribute(xml, name, "an index");
    *index = (uint32_t)value;
    return PHONG_OK;
}

phong_status ph_xml_optional_index(xml_reader *xml, const char *name, uint32_t *index) {
    const char *value = ph_xml_text(xml, name);
    return *value && strcmp(value, "-1") != 0 ? ph_xml_index(xml, name, index) : PHONG_OK;
}
