#include "inspector/layouts/named_track.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/state/hidden_members.hpp"
#include "core/state/layout_node.hpp"
#include "core/state/path_list.hpp"
#include "formats/base/output_file.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::analysis {
namespace {

/// Absent if the byte is in no field that is compared.
std::optional<std::string> path_of_byte(const std::vector<LayoutField>& fields, std::size_t offset) {
    for (const LayoutField& field : fields) {
        const std::size_t size = detail::extent_of(field);
        if (field.local || offset < field.offset ||
            (offset - field.offset) / size >= std::max<std::size_t>(field.count, 1))
            continue;
        const std::string path = (field.name == detail::sole_member ? "" : '.' + field.name) +
                                 (field.count == 0 ? "" : fmt::format("[{}]", (offset - field.offset) / size));
        if (field.fields.empty()) return path;
        if (const auto inner = path_of_byte(field.fields, (offset - field.offset) % size)) return path + *inner;
    }
    return {};
}

class TrackNamer {
public:
    TrackNamer(const formats::Track& raw, const formats::TypeLayout& type, RecordedStates states,
               const std::filesystem::path& file)
        : raw_(raw), type_(type), layout_(formats::checked_layout(type)), states_(states), writer_(file) {}

    /// Returns how many states were known by their hashes alone.
    std::int64_t write(const formats::Progress& progress) {
        track_ = writer_.add_track(named_info());
        const std::vector<formats::FrameRange> extents = raw_.extents();
        for (std::size_t i = 0; i < extents.size(); ++i) {
            formats::report_progress(progress, "Naming the states of " + raw_.name(),
                                     double(i) / double(extents.size()));
            for (const detail::FrameHead& head : raw_.heads(extents[i])) copy_frame(head.frame);
        }
        for (detail::Conflict& conflict :
             states_ == RecordedStates::named ? raw_.conflicts() : std::vector<detail::Conflict>()) {
            conflict.first_state = named(conflict.first_state, conflict.frame);
            conflict.second_state = named(conflict.second_state, conflict.frame);
            name_write(conflict.first_pass, conflict.frame);
            name_write(conflict.second_pass, conflict.frame);
            if (conflict.first_state != conflict.second_state) writer_.add_conflict(track_, conflict);
        }
        for (const detail::Note& note : raw_.notes()) {
            // It names two hashes of raw bytes.
            note.kind == detail::written_note ? doubt_the_guard(note.frame) : writer_.add_note(track_, note);
        }
        for (const detail::Note& note : raw_.clock_notes()) writer_.add_note(track_, note);
        for (const formats::Gap& gap : raw_.gaps()) writer_.add_gap(track_, gap);
        writer_.finish(raw_.summary().complete);
        return lost_;
    }

private:
    detail::TrackInfo named_info() const {
        detail::TrackInfo info = raw_.info();
        info.state_schema = layout_.schema();
        info.environment.merge(detail::hidden_member_entries(*info.state_schema));
        info.environment["bytes_outside_layout"] = fmt::format("0 of {}", layout_.size());
        info.environment[formats::layout_key] = formats::layout_text(type_);
        return info;
    }

    Bytes named(ByteView state, Frame frame) {
        detail::Decoder in(state);
        const ByteView bytes = in.get_counted();
        if (bytes.size() != layout_.size()) {
            throw formats::Error(Code::invalid_argument,
                                 fmt::format("state {} of {} has {} bytes, and {} has {}; is that the state's type?",
                                             frame, raw_.name(), bytes.size(), type_.type, layout_.size()));
        }
        Bytes encoded;
        encoder_.fill(encoded, nullptr, [&] { layout_.encode(bytes, encoder_); });
        return encoded;
    }

    void copy_frame(Frame number) {
        std::optional<detail::FrameRecord> frame = raw_.read(number, {.state = states_ == RecordedStates::named});
        if (!frame) return;
        lost_ += frame->head.hash && !frame->state ? 1 : 0;
        frame->head.hash.reset();
        if (frame->state) {
            frame->state = named(*frame->state, number);
            frame->head.hash = detail::hash_bytes(*frame->state);
        }
        for (detail::Step& step : frame->steps) name_write(step, number);
        writer_.append(track_, std::move(*frame));
    }

    /// From `state[24]` to the field. A run that begins in a pointer may reach into a field, or may not.
    void name_write(detail::Step& step, Frame frame) {
        std::vector<std::string> paths;
        bool is_in_doubt = false;
        for (const std::string& written : detail::split_paths(step.outside_write, detail::most_written_paths)) {
            std::size_t offset = SIZE_MAX;
            std::from_chars(written.data() + written.find('[') + 1, written.data() + written.size(), offset);
            const std::optional<std::string> path = path_of_byte(type_.fields, offset);
            if (path && std::ranges::count(paths, path->substr(1)) == 0) paths.push_back(path->substr(1));
            is_in_doubt = is_in_doubt || !path;
        }
        if (is_in_doubt && paths.empty()) doubt_the_guard(frame);
        step.outside_write = detail::join_paths(paths, detail::most_written_paths);
    }

    void doubt_the_guard(Frame frame) {
        if (!std::exchange(is_guard_doubted_, true))
            writer_.add_note(track_, {.frame = frame, .kind = std::string(detail::guard_lapse_note)});
    }

    const formats::Track& raw_;
    const formats::TypeLayout& type_;
    Layout layout_;
    RecordedStates states_;
    formats::Writer writer_;
    formats::Writer::TrackHandle track_ = 0;
    detail::Encoder encoder_;
    std::int64_t lost_ = 0;
    bool is_guard_doubted_ = false;
};

}  // namespace

bool has_raw_states(const formats::Track& track) {
    const detail::SchemaPtr& schema = track.info().state_schema;
    if (!schema) return false;
    const detail::Type& root = schema->type(schema->root());
    return root.kind == detail::Kind::record && root.fields.size() == 1 && root.fields.front().name == "state" &&
           schema->type(root.fields.front().type).kind == detail::Kind::bytes;
}

formats::Track named_track(const formats::Track& raw, const formats::TypeLayout& layout, RecordedStates states,
                           std::vector<std::string> warnings, const formats::Progress& progress) {
    const auto folder = std::make_shared<const formats::TemporaryFolder>();
    const std::filesystem::path file = folder->path() / "named.fprec";
    const std::int64_t lost = TrackNamer(raw, layout, states, file).write(progress);
    if (lost > 0 && states == RecordedStates::named) {
        warnings.push_back(
            fmt::format("{} has {} of its states only as hashes of raw bytes, which cannot be named, so they "
                        "are not compared. Record in full mode, or with a table from `forkpoint layout`.",
                        raw.name(), lost));
    }
    std::ranges::move(raw.warnings(), std::back_inserter(warnings));
    formats::Track named =
        std::move(formats::open_recording(file, formats::StandIn{raw.source(), folder, std::move(warnings)}).front());
    named.rename(raw.name());
    return named;
}

}  // namespace forkpoint::analysis
