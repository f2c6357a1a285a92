#include <algorithm>

#include "tests/fuzz/targets/targets.hpp"

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    forkpoint::test::FORKPOINT_FUZZ_TARGET.run(std::as_bytes(std::span(data, size)));
    return 0;
}

/// Now and then starts from a valid input, so that no corpus has to be kept.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned random) {
    static const std::vector<forkpoint::Bytes> seeds = forkpoint::test::FORKPOINT_FUZZ_TARGET.seeds();
    constexpr unsigned one_in = 64;
    if (random % one_in != 0) return LLVMFuzzerMutate(data, size, most);
    const forkpoint::Bytes& seed = seeds[random / one_in % seeds.size()];
    const std::size_t taken = std::min(seed.size(), most);
    std::copy_n(seed.begin(), taken, reinterpret_cast<std::byte*>(data));
    return taken;
}
}
