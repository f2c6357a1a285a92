#include "formats/base/windows_image.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

bool run_image(ByteView input) {
    static const Scratch folder;
    write_file(folder / "game.exe", detail::text_of(input));
    const std::string ids = formats::image_file_id(folder / "game.exe") + formats::loaded_image_id(input);
    require_promise(ids.size() <= 80 && ids.find_first_not_of("0123456789abcdef") == std::string::npos,
                    "a build id is short, and in hex");
    return !ids.empty();
}

/// The headers of a 64-bit program with one section, which holds a debug directory and its record.
std::vector<Bytes> image_seeds() {
    constexpr std::pair<std::size_t, std::uint32_t> words[] = {
        {0, 0x5A4D}, {60, 64},   {64, 0x4550},      {70, 1},       {84, 240}, {88, 0x20B},
        {196, 16},   {248, 368}, {252, 28},         {340, 368},    {344, 64}, {348, 368},
        {380, 2},    {388, 400}, {400, 0x53445352}, {404, 0xF00D}, {420, 1}};
    Bytes image(432);
    for (const auto& [offset, word] : words) {
        for (std::size_t byte = 0; byte < 4; ++byte) image[offset + byte] = static_cast<std::byte>(word >> (8 * byte));
    }
    return {image};
}

}  // namespace

const FuzzTarget image_target{run_image, image_seeds};

}  // namespace forkpoint::test
