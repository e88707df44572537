#include "formats/3mf/parser.h"

#include <pugixml.hpp>
#include <vector>

namespace {

class walker : public pugi::xml_tree_walker {
  public:
    explicit walker(const xml_text &given) : source(given) {}

    phong_status walk(pugi::xml_document &document) {
        document.traverse(*this);
        return status;
    }

    bool for_each(pugi::xml_node &node) override {
        if (node.type() != pugi::node_element)
            return true;
        attributes.clear();
        for (auto each = node.first_attribute(); !each.empty(); each = each.next_attribute()) {
            attributes.push_back(each.name());
            attributes.push_back(each.value());
        }
        attributes.push_back(nullptr);
        const xml_element element = {node.name(), attributes.data(), static_cast<size_t>(depth()),
                                     static_cast<size_t>(node.offset_debug())};
        status = source.visit(source.context, &element);
        return status == PHONG_OK;
    }

  private:
    const xml_text &source;
    std::vector<const char *> attributes;
    phong_status status = PHONG_OK;
};

void find_fault(const pugi::xml_document &document, const pugi::xml_parse_result &result,
                xml_text &source) {
    const pugi::xml_node doctype =
        document.find_child([](pugi::xml_node node) { return node.type() == pugi::node_doctype; });
    source.is_closed = result.status == pugi::status_ok;
    source.fault_offset =
        static_cast<size_t>(doctype.empty() ? result.offset : doctype.offset_debug());
    if (!doctype.empty()) /* its entities would not be expanded */
        source.fault = "3MF allows no DOCTYPE";
    else if (result.status != pugi::status_end_element_mismatch)
        source.fault = source.is_closed ? nullptr : result.description();
    else /* at the very end, elements are only left open */
        source.fault = source.fault_offset + 1 < source.size ? "mismatched tag" : nullptr;
}

} // namespace

/* pugixml promises to keep the tree that it had built when it met an error. */
phong_status ph_xml_parse(xml_text *source) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(
        source->bytes, source->size,
        pugi::parse_escapes | pugi::parse_wconv_attribute | pugi::parse_doctype,
        source->is_wide ? pugi::encoding_auto : pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory)
        return PHONG_ERROR_MEMORY;
    find_fault(document, result, *source);
    try {
        return source->fault != nullptr ? PHONG_OK : walker(*source).walk(document);
    } catch (const std::bad_alloc &) {
        return PHONG_ERROR_MEMORY;
    }
}
