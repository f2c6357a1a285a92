#include "tests/support/manual.hpp"

#include <stdexcept>

#include "tests/support/scratch.hpp"

namespace forkpoint::test {

std::string code_on_page(const std::string& page, const std::string& language, const std::string& after) {
    const std::string text = read_file(source_dir() / page);
    const std::size_t fence = text.find("```" + language + '\n', text.find(after));
    if (fence == std::string::npos) throw std::runtime_error(page + " has no code in " + language);
    const std::size_t start = text.find('\n', fence) + 1;
    return text.substr(start, text.find("```", start) - start);
}

std::string replaced_once(std::string text, const std::string& old, const std::string& with) {
    const std::size_t at = text.find(old);
    if (at == std::string::npos) throw std::runtime_error("there is no " + old);
    return text.replace(at, old.size(), with);
}

}  // namespace forkpoint::test
