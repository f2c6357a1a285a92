#include <windows.h>

#include "formats/base/path_text.hpp"
#include "tests/support/beside_wine.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

template <class Function>
Function* of_wine(const wchar_t* library, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(library), name)));
}

std::string for_the_system_beneath(const std::string& word) {
    if (word.size() < 3 || word[1] != ':') return word;
    char* path =
        of_wine<char*(const wchar_t*)>(L"kernel32", "wine_get_unix_file_name")(formats::path_from_text(word).c_str());
    std::string converted = path ? path : word;
    HeapFree(GetProcessHeap(), 0, path);
    return converted;
}

}  // namespace

std::optional<Output> run_beside_wine(const std::vector<std::string>& command, const std::string& folder) {
    constexpr std::string_view helpers[] = {"python3", "node", "sqlite3", "gzip"};
    const auto spawn = of_wine<LONG WINAPI(char* const*, int)>(L"ntdll", "__wine_unix_spawnvp");
    if (!spawn || std::ranges::count(helpers, command.at(0)) == 0) return {};
    const Scratch streams;
    std::vector<std::string> words{"/bin/sh", "-c", R"(cd "${1:-.}" && shift && exec "$@" >"$0/out" 2>"$0/err")",
                                   streams.path().string(), folder};
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(),
                           [](std::string& word) { return (word = for_the_system_beneath(word)).data(); });
    const auto code = static_cast<int>(spawn(pointers.data(), 1));
    return Output{code, read_file(streams / "out"), read_file(streams / "err")};
}

}  // namespace forkpoint::test
