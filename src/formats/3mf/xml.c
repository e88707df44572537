#include "formats/3mf/xml.h"

#include "formats/number.h"

#include <stdio.h>

enum { MAX_NUMBERS_LENGTH = 4096 };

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

static phong_status enter(void *context, const struct xml_element *element) {
    xml_reader *xml = context;
    const xml_rule *rule = xml->rules;
    while (rule->name && (rule->parent != xml->states[element->depth] ||
                          !has_local_name(element->name, rule->name)))
        rule++;
    xml->states[element->depth + 1] = rule->name ? rule->state : XML_LEAF;
    xml->element = rule->name;
    xml->attributes = element->attributes;
    return rule->start ? rule->start(xml) : PHONG_OK;
}

phong_status ph_xml_read(xml_reader *xml, uint32_t entry, int thread) {
    xml->window = (xml_window){enter, xml};
    return ph_window_read(&xml->window, xml->zip, entry, thread, xml->error);
}

const char *ph_xml_text(const xml_reader *xml, const char *name) {
    for (const char *const *pair = xml->attributes; *pair; pair += 2)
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
