#pragma once

#include <string>

namespace forkpoint::test {

/// The first block of code in that language on a page, after that text. The page is named from the root of the
/// checkout. Throws if there is none.
std::string code_on_page(const std::string& page, const std::string& language, const std::string& after = {});

/// Throws if the text does not hold `old`.
std::string replaced_once(std::string text, const std::string& old, const std::string& with);

}  // namespace forkpoint::test
