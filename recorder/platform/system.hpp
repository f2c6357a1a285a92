#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace forkpoint::detail {

/// Such as "Linux 6.1.0" or "Windows 10.0.19045".
std::string os_name();
/// The name of the locale in force for LC_NUMERIC or another category, without any folder.
std::string locale_of(int category);
/// The file that `word` names, which follows `flag` among the arguments of main(). Windows gives most programs those
/// in a code page that lacks most letters, so there the process's own command line is asked.
std::filesystem::path path_argument(std::string_view flag, const char* word);

}  // namespace forkpoint::detail
