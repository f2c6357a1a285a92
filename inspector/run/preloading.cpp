#include "inspector/run/preloading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <fstream>

#include "formats/base/error.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/preload/knobs.hpp"
#include "inspector/preload_image/image.hpp"

namespace forkpoint::analysis {
namespace {

preload::Knobs knobs_for(const formats::Variation& variation) {
    constexpr std::uint32_t most_cores = 1024;
    const auto require = [](bool holds, const std::string& complaint) {
        if (!holds) throw formats::Error(Code::invalid_argument, complaint);
    };
    const auto mode = std::ranges::find(formats::float_modes, variation.float_mode) - formats::float_modes.begin();
    require(variation.float_mode.empty() || mode < std::ssize(formats::float_modes),
            fmt::format("--float-mode needs one of {}, not {}", fmt::join(formats::float_modes, "|"),
                        variation.float_mode));
    require(variation.fill.value_or(0) <= 0xFF, "--fill can be at most 255");
    require(variation.cores <= most_cores, fmt::format("--cores can be at most {}", most_cores));
    require(!variation.vary_from || !variation.pause_at, "--vary-from cannot go with --pause-at; leave one out");
    return {.fill = variation.fill.value_or(0),
            .placement = variation.placement,
            .hold_freed_mb = variation.hold_freed,
            .clock = variation.clock,
            .entropy = variation.entropy,
            .cores = variation.cores,
            .thread_order = variation.thread_order,
            .float_mode = variation.float_mode.empty() ? 0 : static_cast<std::uint32_t>(mode) + 1,
            .waits_for_mark = variation.vary_from ? 1U : 0U};
}

std::string ahead_of_users(const char* variable, const std::string& entry) {
    const char* own = std::getenv(variable);
    return own && *own != 0 ? entry + ":" + own : entry;
}

}  // namespace

std::map<std::string, std::string> preload_into(const std::filesystem::path& folder,
                                                const formats::Variation& variation) {
    if (!variation.is_preloaded()) return {};
    const auto words = std::bit_cast<preload::KnobWords>(knobs_for(variation));
    const std::string_view image = preload::library_image();
    if (image.empty()) {
        throw formats::Error(Code::unsupported,
                             fmt::format("a game cannot be varied from outside, as {}", preload_obstacles()));
    }
    const std::string file = formats::path_text(folder / preload::library_name);
    if (!std::ofstream(folder / preload::library_name, std::ios::binary)
             .write(image.data(), std::ssize(image))
             .flush()) {
        throw formats::Error(Code::io, file + ": cannot write there; check the free space");
    }
    std::map<std::string, std::string> variables{
        {preload::knobs_variable, fmt::format("{:08x}", fmt::join(words, ""))}};
    // The loader splits LD_PRELOAD at spaces, and its search path only at colons.
    const bool has_space = file.find(' ') != std::string::npos;
    variables["LD_PRELOAD"] = ahead_of_users("LD_PRELOAD", has_space ? preload::library_name : file);
    if (has_space) variables["LD_LIBRARY_PATH"] = ahead_of_users("LD_LIBRARY_PATH", formats::path_text(folder));
    return variables;
}

void add_mark(formats::Variation& job) {
    if (!job.vary_from) return;
    job.pause_at = *job.vary_from + formats::paused_ticks - 1;
    job.pause_ms = preload::mark_pause_ms;
}

bool has_receipt(const std::filesystem::path& job_file) {
    std::error_code ignored;
    return std::filesystem::exists(job_file.parent_path() / preload::receipt_name, ignored);
}

std::string_view preload_obstacles() {
    if (preload::library_image().empty()) return "that takes 64-bit Linux with glibc";
    return "happens in a game that is linked statically, is built with a sanitizer, has its own malloc, or is started "
           "by a launcher that clears LD_PRELOAD";
}

}  // namespace forkpoint::analysis
