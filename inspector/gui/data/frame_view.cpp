#include "inspector/gui/data/frame_view.hpp"

#include <algorithm>
#include <future>

#include "inspector/compare/states.hpp"
#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {
namespace {

Side read_side(const Document& document, const formats::Tracks& tracks, std::size_t track, Frame frame) {
    Side side{document.facts[track].name, track};
    auto record = analysis::read_state(tracks[track], frame);
    if (!record) return side;
    side.head = record->head;
    side.votes = document.facts[track].votes;
    side.compared = document.facts[track].is_compared(record->head) && document.refusal.isEmpty();
    side.state = hold_state(frame, document.facts[track].info.state_schema, std::move(record->state), record->unmapped);
    if (!record->head.final) side.title += " (not final)";
    return side;
}

/// A track does not count the load of an adopted state among its rollbacks, though ticks run again after it.
void add_adoptions(const formats::Track& track, Frame tick, std::vector<formats::Rollback>& rollbacks) {
    const Frame reach =
        std::max<Frame>(track.summary().longest_rollback, std::min(track.info().prediction_window, 1024U));
    for (const detail::FrameHead& head : track.heads({tick - reach, tick})) {
        if (head.adoption == detail::Adoption::none) continue;
        const detail::FrameRecord frame = track.read(head.frame, analysis::steps_only).value_or(detail::FrameRecord());
        for (const detail::Step& step : frame.steps) {
            if (step.cause == detail::LoadCause::adoption && step.from > tick)
                rollbacks.push_back({step.from, head.frame, step.cause});
        }
    }
}

TickSide read_tick(const Document& document, const formats::Track& track, std::size_t index, Frame tick) {
    TickSide side{.title = document.facts[index].name, .input_schema = track.info().input_schema};
    if (index < document.from_files) side.track = index;
    for (const KeyRollback& rollback : document.judgement().rollbacks) {
        if (rollback.track == index && rollback.proven) side.guilty = rollback;
    }
    if (auto record = track.read(tick, {.state = false})) side.record = std::move(*record);
    const auto is_pass = [](const detail::Step& step) { return step.kind == detail::StepKind::pass; };
    const auto reruns = std::count_if(side.record.steps.begin(), side.record.steps.end(), is_pass) - 1;
    if (reruns < 1) return side;
    side.rollbacks = track.rollbacks({tick - track.summary().longest_rollback, tick});
    std::erase_if(side.rollbacks, [&](const formats::Rollback& rollback) { return rollback.from <= tick; });
    if (std::ssize(side.rollbacks) < reruns) add_adoptions(track, tick, side.rollbacks);
    std::stable_sort(side.rollbacks.begin(), side.rollbacks.end(), [](auto& a, auto& b) { return a.from < b.from; });
    return side;
}

/// Side by side, since most of a seek is decoding from a keyframe.
std::pair<std::vector<Side>, std::vector<TickSide>> read_tracks(const Document& document, Frame frame) {
    const formats::Tracks& tracks = document.tracks();  // This thread's, with their caches. Each is lent to one other.
    std::vector<Side> sides(tracks.size());
    std::vector<TickSide> ticks(sides.size());
    std::vector<std::future<void>> readings;
    readings.reserve(sides.size());
    for (std::size_t track = 0; track < sides.size(); ++track) {
        readings.push_back(std::async(track == 0 ? std::launch::deferred : std::launch::async, [&, track] {
            ticks[track] = read_tick(document, tracks[track], track, frame - 1);
            sides[track] = read_side(document, tracks, track, frame);
        }));
    }
    for (std::future<void>& reading : readings) reading.get();
    return {std::move(sides), std::move(ticks)};
}

/// Puts the two accounts of a state that disagreed in place of their track.
void split_conflict(const Document& document, std::vector<Side>& sides, std::vector<TickSide>& ticks) {
    const detail::Conflict& conflict = *document.comparison().conflict;
    const detail::TrackInfo& info = document.facts[0].info;
    sides.erase(sides.begin());
    // Where no tick lies between the two, the one that made the state is shown as usual.
    if (conflict.of_passes()) ticks.erase(ticks.begin());
    for (const int pass : {1, 0}) {
        const QString title = shown(document.comparison().sides.at(pass));
        const detail::Step& step = pass == 0 ? conflict.first_pass : conflict.second_pass;
        const Bytes& state = pass == 0 ? conflict.first_state : conflict.second_state;
        sides.insert(sides.begin(), {title, 0, detail::FrameHead{conflict.frame, true},
                                     hold_state(conflict.frame, info.state_schema, state), true});
        if (!conflict.of_passes()) continue;
        ticks.insert(ticks.begin(),
                     {title, info.input_schema, {.inputs = step.inputs, .steps = {step}, .detailed = true}});
    }
}

/// The last equal state before the diverged stretch that `frame` lies in.
HeldStatePtr read_agreed(const Document& document, Frame frame, HeldStatePtr known) {
    for (const TrackFacts& facts : document.facts) {
        const FrameRange* range = range_at(facts.diverged, frame);
        if (!range) continue;
        const bool is_first = range->first == document.comparison().first_diverging_frame;
        const Frame before = is_first ? document.comparison().last_equal_frame.value_or(-1) : range->first - 1;
        if (known && known->frame == before) return known;
        for (std::size_t track = 0; track < document.facts.size(); ++track) {
            if (const Side side = read_side(document, document.tracks(), track, before); side.compared && side.state)
                return side.state;
        }
        break;
    }
    return nullptr;
}

std::shared_ptr<const FrameStates> read_over_time(const Document& document, std::size_t track, Frame frame) {
    std::vector<Side> sides;
    for (const Frame at : {frame - 1, frame}) {
        sides.push_back(read_side(document, document.tracks(), track, at));
        sides.back().title = document.facts[track].name + " at " + QString::number(at);
        sides.back().compared = true;
    }
    return std::make_shared<FrameStates>(std::move(sides), document.sources.rules);
}

std::shared_ptr<const FrameStates> read_beside_final(const Document& document, const DiscardedState& discarded) {
    Side final = read_side(document, document.tracks(), discarded.pass.track, discarded.state->frame);
    final.compared = true;
    const QString title = QString(", pass %1").arg(discarded.pass.number + 1);
    const Side earlier{document.facts[final.track].name + title, final.track, {}, discarded.state, true};
    if (final.head && final.head->final) final.title += ", final";
    return std::make_shared<FrameStates>(std::vector{earlier, final}, document.sources.rules);
}

}  // namespace

FrameViewPtr read_frame_view(const Document& document, const ViewRequest& request, HeldStatePtr agreed) {
    const Frame frame = request.frame;
    auto view = std::make_shared<FrameView>(FrameView{frame, request.over_time || request.discarded});
    // The earlier frames come first, because a track reads fastest in ascending order.
    if (request.discarded) {
        view->tree =
            std::make_shared<StateTree>(read_beside_final(document, *request.discarded), nullptr, request.tree);
    } else if (request.over_time) {
        view->tree =
            std::make_shared<StateTree>(read_over_time(document, *request.over_time, frame), nullptr, request.tree);
    } else {
        agreed = read_agreed(document, frame, std::move(agreed));
    }
    auto [sides, ticks] = read_tracks(document, frame);
    const bool at_conflict = document.comparison().conflict && document.comparison().conflict->frame == frame;
    if (at_conflict) split_conflict(document, sides, ticks);
    view->states = std::make_shared<FrameStates>(std::move(sides), document.sources.rules);
    if (!view->tree) view->tree = std::make_shared<StateTree>(view->states, agreed, request.tree);

    std::vector<const detail::Step*> passes;
    passes.reserve(ticks.size());
    for (const TickSide& tick : ticks) passes.push_back(tick.record.detailed ? tick.record.last_pass() : nullptr);
    std::vector<Frame> guessed_until;
    for (const TrackFacts& track : document.facts) guessed_until.push_back(track.guessed_until);
    const bool of_passes = at_conflict && document.comparison().conflict->of_passes();
    view->tick = describe_tick(of_passes ? analysis::align_passes(frame - 1, passes, {.outside_draws = false})
                                         : analysis::align_tick(document.tracks(), frame - 1, guessed_until),
                               ticks);
    // Both accounts of the state come from the first track's one pass.
    if (at_conflict && !of_passes) passes.insert(passes.begin(), passes.front());
    view->scene = read_scene(*view->states, passes, request.scene);
    return view;
}

}  // namespace forkpoint::gui
