// Tests make paths straight from UTF-8 strings. MinGW's GCC 12 converts those with mbrtowc(), which takes each byte for
// a letter, so the test programs are linked with this in its place. The programs that they run are not.

#include <cwchar>

#include "formats/base/path_text.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker gives it this name.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* letter, const char* text, std::size_t size, std::mbstate_t* /*state*/) {
    std::size_t length = 1;
    while (length < size && (text[0] & 0x80) != 0 && (text[length] & 0xC0) == 0x80) ++length;
    *letter = forkpoint::formats::path_from_text({text, length}).native().front();
    return *letter == 0 ? 0 : length;
}
