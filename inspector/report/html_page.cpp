#include "inspector/report/html_page.hpp"

#include "inspector/report/html_template.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::analysis::report {

Data texts(std::initializer_list<std::pair<const char*, std::string>> members) {
    Data data;
    for (const auto& [name, text] : members) data.set(name, text);
    return data;
}

void set_optional(Data& data, const std::string& name, const std::string& text) {
    data.set(name, text);
    data.set("has_" + name, !text.empty());
}

std::string render_page(const char* style, const char* body, const Data& page) {
    kainjow::mustache::mustache layout(std::string(html_head) + style + "</style>\n</head>\n<body>\n<main>\n" + body +
                                       "</main>\n</body>\n</html>\n");
    layout.set_custom_escape([](const std::string& text) { return kainjow::mustache::html_escape(printable(text)); });
    return layout.render(page);
}

}  // namespace forkpoint::analysis::report
