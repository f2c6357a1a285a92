// The show command.

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/path_text.hpp"
#include "formats/export/walk.hpp"
#include "formats/jsonl/json_text.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {
namespace {

using detail::RecordKind;
using detail::TickRecord;
using formats::json_array;
using formats::JsonObject;

/// How many lines of a state or of a tick's records the text shows without --all.
constexpr std::size_t listed_lines = 60;

/// A player's input in the last pass of a tick, beside the one that was confirmed.
struct InputPair {
    std::optional<Bytes> used;
    std::optional<Bytes> confirmed;
};

/// All that is shown of one frame.
struct FrameView {
    const formats::Track& track;
    const detail::FrameRecord& frame;
    detail::Value state;
    std::map<Player, InputPair> inputs;
    /// Of the last pass.
    std::vector<TickRecord> records;
    std::vector<formats::EventEntry> events;
    /// Those that began at this frame or ran its tick again.
    std::vector<formats::Rollback> rollbacks;
    std::int64_t passes = 0;
};

detail::FrameRecord read_or_explain(const formats::Track& track, Frame number) {
    if (auto frame = track.read(number)) return std::move(*frame);
    const auto& frames = track.summary().frames;
    std::string reason = frames ? "it has " + frames_text(*frames) : "it has no final frames";
    if (frames && frames->contains(number)) reason = "it leaves that frame out";
    for (const formats::Gap& gap : track.gaps()) {
        if (gap.frames.contains(number)) reason = "a gap covers " + frames_text(gap.frames) + ": " + gap.reason;
    }
    throw formats::Error(Code::not_found,
                         fmt::format("{}: track {} has no frame {}; {}", formats::path_text(track.source()),
                                     track.name(), number, reason));
}

FrameView view_of(const formats::Track& track, const detail::FrameRecord& frame, const std::string& path) {
    const Frame number = frame.head.frame;
    FrameView view{track, frame, formats::state_of(track, frame)};
    if (view.state && !path.empty()) {
        view.state = detail::find_path(view.state, path);
        if (!view.state) throw formats::Error(Code::not_found, fmt::format("state {} has no field {}", number, path));
    }
    if (const detail::Step* pass = frame.last_pass()) {
        for (const detail::PlayerInput& input : pass->inputs) view.inputs[input.player].used = input.data;
        view.records = pass->records;
    }
    if (frame.inputs) {
        for (const detail::PlayerInput& input : *frame.inputs) view.inputs[input.player].confirmed = input.data;
    }
    view.events = formats::events_of(frame);
    view.rollbacks = track.rollbacks({number - std::clamp<Frame>(track.summary().longest_rollback, 0, number), number});
    std::erase_if(view.rollbacks, [&](const formats::Rollback& rollback) { return rollback.from < number; });
    for (const detail::Step& step : frame.steps) view.passes += step.kind == detail::StepKind::pass ? 1 : 0;
    return view;
}

std::string location_json(const detail::SitePtr& site) {
    return site ? JsonObject().text("file", site->file).number("line", site->line).json() : "null";
}

std::string data_json(const TickRecord& record) {
    return record.data.empty() && !record.schema ? "null" : formats::plain_json(record.schema, record.data);
}

std::string tick_record_json(const TickRecord& record) {
    JsonObject json;
    if (record.kind == RecordKind::draw) {
        json.text("output", std::to_string(record.value));
        json.number("bound", record.bound != 0 ? std::optional(record.bound) : std::nullopt);
    } else if (record.kind == RecordKind::query) {
        json.number("player", record.player).text("name", record.name).raw("answer", data_json(record));
    } else {
        json.text("name", record.name).word("hash", record.value).raw("value", data_json(record));
    }
    return json.raw("location", location_json(record.site)).json();
}

std::string records_json(std::vector<TickRecord> records, RecordKind kind) {
    std::erase_if(records, [&](const TickRecord& record) { return record.kind != kind; });
    return json_array(records, tick_record_json);
}

std::string event_entry_json(const formats::EventEntry& event) {
    JsonObject json;
    json.text("type", event.record.name).raw("data", data_json(event.record));
    json.text("fate", formats::word_for(formats::fate_words, event.fate));
    return json.raw("location", location_json(event.record.site)).json();
}

std::string rollback_json(const formats::Rollback& rollback) {
    const bool by_player = rollback.cause == detail::LoadCause::query || rollback.cause == detail::LoadCause::roster;
    JsonObject json;
    json.number("from", rollback.from).number("to", rollback.to);
    json.text("trigger", formats::word_for(formats::load_cause_words, rollback.cause));
    json.number("player", by_player ? std::optional(rollback.player) : std::nullopt);
    return json.raw("location", location_json(rollback.site)).json();
}

std::string frame_json(const FrameView& view) {
    const auto input_json = [&](const auto& entry) {
        const detail::SchemaPtr schema = formats::input_schema_of(view.track.info(), entry.first);
        const auto value = [&](const std::optional<Bytes>& data) {
            return data ? formats::plain_json(schema, *data) : "null";
        };
        JsonObject json;
        json.raw("player", entry.first == detail::shared_input ? "\"shared\"" : std::to_string(entry.first));
        return json.raw("used", value(entry.second.used)).raw("confirmed", value(entry.second.confirmed)).json();
    };
    const detail::FrameHead& head = view.frame.head;
    JsonObject json;
    json.text("track", view.track.name()).number("frame", head.frame).flag("final", head.final);
    json.number("label", head.label).word("hash", head.hash).word("checksum", head.checksum);
    json.raw("state", view.state ? view.state.json() : "null").number("passes", view.passes);
    json.raw("inputs", json_array(view.inputs, input_json));
    json.raw("queries", records_json(view.records, RecordKind::query));
    json.raw("draws", records_json(view.records, RecordKind::draw));
    json.raw("checkpoints", records_json(view.records, RecordKind::checkpoint));
    json.raw("events", json_array(view.events, event_entry_json));
    return json.raw("rollbacks", json_array(view.rollbacks, rollback_json)).json() + '\n';
}

/// A titled list of lines, which may be cut short.
class Section {
public:
    Section(std::string title, bool all) : title_(std::move(title)), all_(all) {}

    void add(std::string_view text) {
        if (all_ || count_ < listed_lines) lines_ += "  " + line(text);
        ++count_;
    }

    std::string text(const Console& console) const {
        if (count_ == 0) return "";
        const bool cut = !all_ && count_ > listed_lines;
        return '\n' + console.heading(title_) + lines_ +
               (cut ? fmt::format("  and {} more, which --all shows\n", count_ - listed_lines) : "");
    }

private:
    std::string title_;
    bool all_;
    std::string lines_;
    std::size_t count_ = 0;
};

std::string at_site(const detail::SitePtr& site) {
    return site ? "  at " + analysis::describe(site) : "";
}

std::string head_text(const FrameView& view, const Console& console) {
    const detail::FrameHead& head = view.frame.head;
    std::string text = console.heading(
        fmt::format("Frame {} of {}, {}", head.frame, view.track.name(), head.final ? "final" : "still a guess"));
    if (head.label) text += fmt::format("  the game's number  {}\n", *head.label);
    if (head.hash) text += fmt::format("  state hash         {:016x}\n", *head.hash);
    if (head.checksum) text += fmt::format("  game's checksum    {:016x}\n", *head.checksum);
    if (head.adoption != detail::Adoption::none) {
        text += fmt::format("  adopted at a       {}\n", formats::word_for(formats::adoption_words, head.adoption));
    }
    return text + fmt::format("  passes of the tick {}\n", view.passes);
}

std::string input_pair_text(const detail::TrackInfo& info, Player player, const InputPair& input) {
    const auto value = [&](const Bytes& data) {
        return detail::describe(formats::input_schema_of(info, player), data);
    };
    const std::string who = analysis::describe_player(player);
    if (!input.confirmed) return fmt::format("{}: used {}, never confirmed", who, value(*input.used));
    if (!input.used) return fmt::format("{}: confirmed {}", who, value(*input.confirmed));
    if (input.used == input.confirmed) return fmt::format("{}: used and confirmed {}", who, value(*input.used));
    return fmt::format("{}: used the guess {}, confirmed {}", who, value(*input.used), value(*input.confirmed));
}

std::string frame_text(const FrameView& view, const Arguments& arguments, const Console& console) {
    Section state("State", arguments.all);
    if (view.state) {
        formats::for_each_field(view.state, arguments.path, [&](const std::string& path, const detail::Value& value) {
            state.add(path + " = " + value.text());
        });
    } else {
        state.add(view.frame.head.hash ? "not stored; `forkpoint replay -o` rebuilds it" : "the game gave none");
    }
    Section inputs("Inputs", arguments.all);
    for (const auto& [player, input] : view.inputs) inputs.add(input_pair_text(view.track.info(), player, input));
    Section records("Queries, draws and checkpoints of the last pass", arguments.all);
    for (const TickRecord& record : view.records) {
        if (record.kind == RecordKind::event || record.kind == RecordKind::hint) continue;
        records.add(analysis::describe(record) + at_site(record.site));
    }
    if (view.passes > 0 && !view.frame.detailed) records.add("not recorded");
    Section events("Events", arguments.all);
    for (const formats::EventEntry& event : view.events) {
        events.add(fmt::format("{}: {}{}", formats::word_for(formats::fate_words, event.fate),
                               analysis::describe(event.record), at_site(event.record.site)));
    }
    Section rollbacks("Rollbacks", arguments.all);
    for (const formats::Rollback& rollback : view.rollbacks) rollbacks.add(analysis::describe(rollback));
    std::string text = head_text(view, console);
    for (const Section* section : {&state, &inputs, &records, &events, &rollbacks}) text += section->text(console);
    return text;
}

}  // namespace

Outcome show_command(const Arguments& arguments, Console& console) {
    const formats::Tracks tracks = open_inputs(arguments, console);
    const formats::Track& track = tracks[single_track(tracks, arguments)];
    const detail::FrameRecord frame = read_or_explain(track, arguments.compare.frame.value_or(0));
    const FrameView view = view_of(track, frame, arguments.path);
    console.warn(track.warnings());
    return {arguments.json ? frame_json(view) : frame_text(view, arguments, console)};
}

}  // namespace forkpoint::cli
