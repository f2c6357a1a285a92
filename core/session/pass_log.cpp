#include <algorithm>
#include <filesystem>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/pass_log.hpp>
#include <random>

#include "core/session/arena.hpp"

namespace forkpoint::detail {
namespace {

/// Larger checkpoints are recorded by their hash alone.
constexpr std::size_t max_checkpoint_bytes = 64;

std::string plain_path(std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    const std::u8string plain =
        std::filesystem::path(std::u8string(path.begin(), path.end())).lexically_normal().generic_u8string();
    return {plain.begin(), plain.end()};
}

std::string relative_source(const char* file, const std::string& root) {
    const std::string path = plain_path(file);
    if (!root.empty() && path.starts_with(root) && !path.starts_with(root + "../")) return path.substr(root.size());
    std::size_t climbed = 0;
    while (path.compare(climbed, 3, "../") == 0) climbed += 3;
    // A compiler that ran in a build folder may climb all the way up, and come down again through the root.
    if (climbed > 0 && root.starts_with('/') && path.compare(climbed - 1, root.size(), root) == 0) {
        return path.substr(climbed - 1 + root.size());
    }
    const bool leads_elsewhere = climbed > 0 || path.starts_with('/') || path.find(':') == 1;
    return leads_elsewhere ? path.substr(path.rfind('/') + 1) : path;
}

Bytes copy_of(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

}  // namespace

std::uint64_t new_track_id() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

void PassLog::reset(Frame next) {
    frame = next;
    inputs.clear();
    records.clear();
    arena.clear();
    context = outside_write = {};
}

Slice PassLog::store(ByteView bytes) {
    return append_to(arena, bytes);
}

void PassLog::add_draw(std::uint64_t value, std::uint64_t bound, RawSite site) {
    records.push_back({.kind = RecordKind::draw, .site = site, .value = value, .bound = bound});
}

void PassLog::add_checkpoint(std::string_view name, const SchemaPtr* schema, ByteView value, RawSite site) {
    const bool small = value.size() <= max_checkpoint_bytes;
    add_named(RecordKind::checkpoint, name, small ? schema : nullptr, small ? value : ByteView{}, site).value =
        hash_bytes(value);
}

RawRecord& PassLog::add_named(RecordKind kind, std::string_view name, const SchemaPtr* schema, ByteView data,
                              RawSite site) {
    records.push_back(
        {.kind = kind, .site = site, .schema = schema, .name = store(bytes_of(name)), .data = store(data)});
    return records.back();
}

PassExpander::PassExpander(std::string source_root) : source_root_(plain_path(std::move(source_root))) {
    if (!source_root_.empty() && !source_root_.ends_with('/')) source_root_ += '/';
}

Step PassExpander::expand(const PassView& pass, bool records) {
    Step step;
    step.outside_write = text_of(pass.outside_write.in(pass.arena));
    step.inputs = inputs({pass.inputs, pass.arena});
    step.context = copy_of(pass.context.in(pass.arena));
    if (!records) return step;
    step.records.reserve(pass.records.size());
    for (const RawRecord& raw : pass.records) {
        step.records.push_back({raw.kind, site(raw.site), std::string(text_of(raw.name.in(pass.arena))), raw.player,
                                raw.value, raw.bound, raw.schema ? *raw.schema : nullptr,
                                copy_of(raw.data.in(pass.arena))});
    }
    return step;
}

SitePtr PassExpander::site(RawSite raw) {
    if (!raw.file) return nullptr;
    SitePtr& known = sites_[{reinterpret_cast<std::uintptr_t>(raw.file), raw.line}];
    if (!known) known = std::make_shared<const Site>(Site{relative_source(raw.file, source_root_), raw.line});
    return known;
}

Inputs PassExpander::inputs(const InputsView& view) {
    Inputs result;
    result.reserve(view.players.size());
    for (const RawInput& input : view.players) result.push_back({input.player, copy_of(input.data.in(view.arena))});
    return result;
}

}  // namespace forkpoint::detail
