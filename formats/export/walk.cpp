#include "formats/export/walk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/state/diff.hpp"
#include "formats/base/path_text.hpp"
#include "formats/jsonl/json_text.hpp"

namespace forkpoint::formats {

void for_each_frame(const Track& track, FrameRange range, Parts parts, const Progress& progress,
                    const std::function<void(const detail::FrameRecord&)>& visit) {
    const std::vector<FrameRange> extents = track.extents();
    const std::string activity = "Reading " + track.name();
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const FrameRange wanted{std::max(range.first, extents[i].first), std::min(range.last, extents[i].last)};
        if (wanted.first > wanted.last) continue;
        for (const detail::FrameHead& head : track.heads(wanted)) {
            report_progress(progress, activity, static_cast<double>(i) / static_cast<double>(extents.size()));
            if (const auto frame = track.read(head.frame, parts)) visit(*frame);
        }
    }
}

void for_each_field(const detail::Value& value, const std::string& path,
                    const std::function<void(const std::string& path, const detail::Value&)>& visit) {
    const bool container = value.shape() == detail::Shape::list || value.shape() == detail::Shape::object;
    if (!container || value.size() == 0) return visit(path.empty() ? "state" : path, value);
    for (const detail::AlignedChild& child : detail::align_children({&value, 1}, path)) {
        for_each_field(child.sides.front(), child.path, visit);
    }
}

detail::Value state_of(const Track& track, const detail::FrameRecord& frame) {
    if (!frame.state || !track.info().state_schema) return {};
    const auto state = detail::Value::open(*track.info().state_schema, *frame.state);
    if (!state) {
        throw Error(Code::damaged, fmt::format("{}: state {} does not fit its schema: {}", path_text(track.source()),
                                               frame.head.frame, state.status().message()));
    }
    return *state;
}

detail::SchemaPtr input_schema_of(const detail::TrackInfo& info, Player player) {
    return player == detail::shared_input ? nullptr : info.input_schema;
}

std::string plain_json(const detail::SchemaPtr& schema, ByteView bytes) {
    if (schema) {
        if (const auto value = detail::Value::open(*schema, bytes)) return value->json();
    }
    return json_hex(bytes);
}

}  // namespace forkpoint::formats
