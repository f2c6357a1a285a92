// The show command.

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/hex_word.hpp"
#include "formats/base/names.hpp"
#include "formats/base/path_text.hpp"
#include "formats/export/walk.hpp"
#include "inspector/cli/json.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {
namespace {

using detail::RecordKind;
using detail::TickRecord;

struct ShowArguments {
    Inputs inputs;
    Frame frame = 0;
    /// The part of the state to list, and whether to list it however long it is.
    std::string path;
    bool all = false;
    analysis::Naming naming;
};

Options declare_show(ShowArguments& arguments) {
    return joined({input_options(arguments.inputs, Files::one, "The track, where the file has several"),
                   {required(number_option("--frame", arguments.frame, "The frame")),
                    text_option("--path", arguments.path, "PATH", "Only this part of the state, as in 'units[id=17]'"),
                    flag_option("--all", arguments.all, "Do not cut long lists short")},
                   naming_options(arguments.naming)});
}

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

Json location_json(const detail::SitePtr& site) {
    return site ? Json{{"file", site->file}, {"line", site->line}} : Json();
}

Json word_json(std::optional<std::uint64_t> word) {
    return word ? Json(formats::hex_word(*word)) : Json();
}

Json data_json(const TickRecord& record) {
    return record.data.empty() && !record.schema ? Json() : verbatim(formats::plain_json(record.schema, record.data));
}

Json tick_record_json(const TickRecord& record) {
    Json json;
    if (record.kind == RecordKind::draw) {
        json = {{"output", std::to_string(record.value)}, {"bound", record.bound != 0 ? Json(record.bound) : Json()}};
    } else if (record.kind == RecordKind::query) {
        json = {{"player", record.player}, {"name", record.name}, {"answer", data_json(record)}};
    } else {
        json = {{"name", record.name}, {"hash", word_json(record.value)}, {"value", data_json(record)}};
    }
    json["location"] = location_json(record.site);
    return json;
}

Json records_json(std::vector<TickRecord> records, RecordKind kind) {
    std::erase_if(records, [&](const TickRecord& record) { return record.kind != kind; });
    return array_of(records, tick_record_json);
}

Json event_entry_json(const formats::EventEntry& event) {
    return {{"type", event.record.name},
            {"data", data_json(event.record)},
            {"fate", analysis::name_of(event.fate)},
            {"location", location_json(event.record.site)}};
}

Json rollback_json(const formats::Rollback& rollback) {
    const bool by_player = rollback.cause == detail::LoadCause::query || rollback.cause == detail::LoadCause::roster;
    return {{"from", rollback.from},
            {"to", rollback.to},
            {"trigger", analysis::name_of(rollback.cause)},
            {"player", by_player ? Json(rollback.player) : Json()},
            {"location", location_json(rollback.site)}};
}

Json frame_json(const FrameView& view) {
    const auto input_json = [&](const auto& entry) {
        const detail::SchemaPtr schema = formats::input_schema_of(view.track.info(), entry.first);
        const auto value = [&](const std::optional<Bytes>& data) {
            return data ? verbatim(formats::plain_json(schema, *data)) : Json();
        };
        return Json{{"player", entry.first == detail::shared_input ? Json("shared") : Json(entry.first)},
                    {"used", value(entry.second.used)},
                    {"confirmed", value(entry.second.confirmed)}};
    };
    const detail::FrameHead& head = view.frame.head;
    return {{"track", view.track.name()},
            {"frame", head.frame},
            {"final", head.final},
            {"label", or_null(head.label)},
            {"hash", word_json(head.hash)},
            {"checksum", word_json(head.checksum)},
            {"state", view.state ? verbatim(view.state.json()) : Json()},
            {"passes", view.passes},
            {"inputs", array_of(view.inputs, input_json)},
            {"queries", records_json(view.records, RecordKind::query)},
            {"draws", records_json(view.records, RecordKind::draw)},
            {"checkpoints", records_json(view.records, RecordKind::checkpoint)},
            {"events", array_of(view.events, event_entry_json)},
            {"rollbacks", array_of(view.rollbacks, rollback_json)}};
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

std::string frame_text(const FrameView& view, const ShowArguments& arguments, const Console& console) {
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

Outcome run_show(const ShowArguments& arguments, Console& console) {
    const formats::Tracks tracks = named(open_inputs(arguments.inputs, console), arguments.naming, console);
    const formats::Track& track = tracks[single_track(tracks, arguments.inputs)];
    const detail::FrameRecord frame = read_or_explain(track, arguments.frame);
    const FrameView view = view_of(track, frame, arguments.path);
    console.warn(track.warnings());
    return {console.wants_json() ? json_line(frame_json(view)) : frame_text(view, arguments, console)};
}

}  // namespace

Command show_command() {
    return make_command("show", "Show one frame: state, inputs, queries, draws, events and rollbacks",
                        "A.fprec --frame 41", declare_show, run_show);
}

}  // namespace forkpoint::cli
