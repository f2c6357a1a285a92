#pragma once

// What all HTML pages share: the frame around them, and the data that a template is filled with.

#include <kainjow/mustache.hpp>

namespace forkpoint::analysis::report {

using Data = kainjow::mustache::data;

Data texts(std::initializer_list<std::pair<const char*, std::string>> members);

/// Sets the list, and beside it `has_NAME`.
template <class Items, class Convert>
void set_list(Data& data, const std::string& name, const Items& items, Convert convert) {
    Data list(Data::type::list);
    for (const auto& item : items) list.push_back(convert(item));
    data[name] = std::move(list);
    data.set("has_" + name, !items.empty());
}

void set_optional(Data& data, const std::string& name, const std::string& text);

/// `body` is Mustache, and `style` is added to that of all pages. `page` must have a `title`. Every text is escaped.
std::string render_page(const char* style, const char* body, const Data& page);

}  // namespace forkpoint::analysis::report
