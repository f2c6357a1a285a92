#include "inspector/run/log_steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "core/state/json_string.hpp"
#include "formats/base/output_file.hpp"
#include "formats/job/logging_game.hpp"
#include "formats/json/state_text.hpp"
#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

using detail::Cue;
using detail::ReplayAction;

constexpr Frame ticks_of_the_test = 6;
constexpr std::size_t most_inputs_remembered = 8;
/// A step lists every player up to the highest.
constexpr Player most_logged_players = 4096;

/// What the test is made from.
class StepMemory {
public:
    void take(const Cue& cue) {
        if (cue.step.action == ReplayAction::report) frame_ = cue.step.frame;
        has_loaded_ = has_loaded_ || cue.step.action == ReplayAction::load;
        if (cue.step.action != ReplayAction::pass) return;
        std::erase(inputs_, cue.step.inputs);
        inputs_.push_front(cue.step.inputs);
        if (inputs_.size() > most_inputs_remembered) inputs_.pop_back();
    }

    void test(const Track& track, const std::function<void(const Cue&, StepPart)>& visit) const {
        const auto advance = [&](Frame tick) {
            visit({{.action = ReplayAction::pass, .frame = tick, .inputs = other_inputs(track, tick)}}, StepPart::test);
        };
        if (has_loaded_) visit({{.action = ReplayAction::save, .frame = frame_}}, StepPart::test);
        for (Frame tick = frame_; tick < frame_ + ticks_of_the_test; ++tick) advance(tick);
        if (!has_loaded_) return;
        visit({{.action = ReplayAction::load, .frame = frame_}}, StepPart::test);
        advance(frame_);
        advance(frame_ + 1);
    }

private:
    /// Of the same players, and such as the game has had before.
    detail::Inputs other_inputs(const Track& track, Frame tick) const {
        const detail::FrameRecord record = track.read(tick, steps_only).value_or(detail::FrameRecord{});
        const detail::Step* played = record.last_pass();
        const detail::Inputs& recorded = record.inputs ? *record.inputs : played ? played->inputs : detail::Inputs();
        const detail::Inputs& latest = inputs_.empty() ? recorded : inputs_.front();
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const detail::Inputs& each = inputs_[(tick - frame_ + 1 + i) % inputs_.size()];
            if (each != recorded &&
                std::ranges::equal(each, latest, {}, &detail::PlayerInput::player, &detail::PlayerInput::player))
                return each;
        }
        return latest;
    }

    Frame frame_ = 0;
    bool has_loaded_ = false;
    /// Distinct, the latest first.
    std::deque<detail::Inputs> inputs_;
};

std::string logged_text(ByteView value) {
    const std::optional<std::string> text = formats::json::decode_text(value, {});
    if (!text) throw formats::Error(Code::damaged, "the track holds a value that is not JSON");
    return *text;
}

std::string start_line(const detail::TrackInfo& setup) {
    std::vector<std::string> options;
    for (const auto& [name, value] : setup.setup.options)
        options.push_back(detail::json_string(name) + ':' + detail::json_string(value));
    return fmt::format(R"({{"do":"start","options":{{{}}},"local_players":[{}]}})", fmt::join(options, ","),
                       fmt::join(setup.local_players, ","));
}

std::string step_line(const detail::ReplayStep& step) {
    if (step.action == ReplayAction::pass)
        return fmt::format(R"({{"do":"advance","frame":{},"inputs":{}}})", step.frame, inputs_text(step.inputs));
    if (step.action == ReplayAction::adopt)
        return fmt::format(R"({{"do":"adopt","frame":{},"state":{}}})", step.frame, logged_text(step.state));
    return fmt::format(R"({{"do":"{}","frame":{},"slot":{}}})", step.action == ReplayAction::save ? "save" : "load",
                       step.frame, step.slot);
}

}  // namespace

void for_each_log_step(const Tracks& tracks, std::size_t track, const formats::Variation& variation,
                       const std::function<void(const Cue&, StepPart)>& visit) {
    Tracks lenders;
    for (const Track& other : tracks) {
        if (&other != &tracks[track] && other.info().origin != detail::Origin::replay &&
            formats::is_of_a_logging_game(other.info()))
            lenders.push_back(other);
    }
    detail::Script script(tracks[track], std::move(lenders), variation);
    StepMemory memory;
    while (const std::optional<Cue> cue = script.next()) {
        if (cue->step.action == ReplayAction::pass && cue->step.inputs.empty()) {
            throw formats::Error(
                Code::not_found,
                fmt::format("the log has no \"inputs\" on the line of frame {}, and a replay needs those of "
                            "every tick",
                            cue->step.frame));
        }
        memory.take(*cue);
        visit(*cue, StepPart::replay);
    }
    memory.test(tracks[track], visit);
}

detail::TrackInfo setup_of_run(const Tracks& tracks, std::size_t track, const formats::Variation& variation) {
    detail::TrackInfo info = tracks[track].info();
    if (variation.seat) info.local_players = *variation.seat;
    if (const auto lender = std::ranges::find(tracks, variation.options_of, &Track::name); lender != tracks.end())
        info.setup.options = lender->info().setup.options;
    return info;
}

std::string inputs_text(const detail::Inputs& inputs) {
    std::vector<std::string> texts;
    for (const detail::PlayerInput& input : inputs) {
        if (input.player >= most_logged_players)
            throw formats::Error(Code::limit, fmt::format("a replay needs players below {}", most_logged_players));
        texts.resize(input.player, "null");
        texts.push_back(logged_text(input.data));
    }
    return fmt::format("[{}]", fmt::join(texts, ","));
}

void write_log_steps(const Tracks& tracks, std::size_t track, const formats::Variation& variation,
                     const std::filesystem::path& file) {
    // The library knows the tick by one system call, which no script can be asked to make.
    if (variation.vary_from)
        throw formats::Error(Code::unsupported, "a game that only logs cannot be varied from one tick on");
    formats::write_whole(file, [&](std::ostream& out) {
        out << start_line(setup_of_run(tracks, track, variation)) << '\n';
        for_each_log_step(tracks, track, variation, [&](const Cue& cue, StepPart part) {
            const detail::ReplayStep& step = cue.step;
            if (step.action == ReplayAction::report) return;
            if (step.action == ReplayAction::pass && part == StepPart::replay && step.frame <= variation.pause_at &&
                step.frame + formats::paused_ticks > variation.pause_at)
                out << fmt::format(R"({{"do":"wait","ms":{}}})", variation.pause_ms) << '\n';
            out << step_line(step) << '\n';
        });
    });
}

}  // namespace forkpoint::analysis
