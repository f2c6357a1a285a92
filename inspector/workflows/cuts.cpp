#include "inspector/workflows/cuts.hpp"

#include <algorithm>

namespace forkpoint::analysis {
namespace {

/// One round of cuts tries about twice so many. A finer round has to wait until the scene is smaller.
constexpr Frame most_runs_tried = 64;
/// Few ticks of a long match can be spared one by one, as its clock moves with them. So a round there tries fewer.
constexpr Frame ticks_played_in_a_round = 4000;
constexpr Frame fewest_runs_tried = 4;
/// A match that begins at the game's own start fits any later build, so it is kept so while it is short.
constexpr Frame frames_worth_a_stored_start = 60;

Frame runs_of_ticks(Frame ticks) {
    return std::clamp(ticks_played_in_a_round / std::max<Frame>(ticks, 1), fewest_runs_tried, most_runs_tried);
}

Frame runs_of_others(Frame /*count*/) {
    return most_runs_tried;
}

/// The frames at which something happens to a role.
std::vector<Frame*> moments_of(Scene& scene) {
    std::vector<Frame*> moments;
    for (Role* role : {&scene.good, &scene.bad}) {
        for (std::optional<Frame>* moment : {&role->variation.vary_from, &role->variation.pause_at, &role->joins_at}) {
            if (*moment) moments.push_back(&**moment);
        }
    }
    return moments;
}

Scene ending_at(Scene scene, Frame frame) {
    scene.playbook = scene.playbook.until(frame);
    std::erase_if(scene.bad.detours, [&](const Detour& detour) { return detour.frame >= frame; });
    return scene;
}

Scene without_ticks(Scene scene, Frame first, Frame end) {
    std::vector<Turn>& turns = scene.playbook.turns;
    turns.erase(turns.begin() + first, turns.begin() + end);
    const FrameRange gone{scene.playbook.first + first, scene.playbook.first + end - 1};
    const auto move = [&](Frame& frame) { frame -= std::clamp(frame - gone.first, Frame{0}, end - first); };
    // A rollback stays, since it may be only its state that has to be reached.
    for (Detour& detour : scene.bad.detours) move(detour.frame);
    for (Frame* moment : moments_of(scene)) move(*moment);
    const Frame last = scene.playbook.last();
    return ending_at(std::move(scene), last);
}

/// Each player holds the input before a change that is left out, up to the next that is kept.
Scene without_changes(Scene scene, Frame first, Frame end) {
    const Playbook before = scene.playbook;
    const std::vector<std::pair<Frame, Player>> changes = input_changes_of(before);
    const auto input_in = [](auto& turn, Player player) {
        const auto input = std::ranges::find(turn.inputs, player, &detail::PlayerInput::player);
        return input == turn.inputs.end() ? nullptr : &input->data;
    };
    for (const auto& [frame, player] : std::span(changes).subspan(first, end - first)) {
        const Bytes held = *input_in(scene.playbook.turn(frame - 1), player);
        const Bytes& changed = *input_in(before.turn(frame), player);
        for (Frame tick = frame; tick < before.last(); ++tick) {
            const Bytes* was = input_in(before.turn(tick), player);
            if (!was || *was != changed) break;
            *input_in(scene.playbook.turns[tick - before.first], player) = held;
        }
    }
    return scene;
}

}  // namespace

bool Cutter::take(Specimen& best, Scene scene) const {
    const Playbook& playbook = scene.playbook;
    const Frame joining = scene.bad.joins_at.value_or(playbook.first);
    if (joining < playbook.first || joining >= playbook.last()) return false;
    const std::optional<Frame> frame = shows_the_bug(scene);
    if (frame) best = {std::move(scene), *frame};
    return frame.has_value();
}

bool Cutter::cut_runs_of(Specimen& best, const std::function<Frame(Frame)>& most_runs,
                         const std::function<Frame(const Scene&)>& count,
                         const std::function<Scene(const Scene&, Frame, Frame)>& without) const {
    bool has_cut = false;
    for (Frame length = count(best.scene); length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
        if (count(best.scene) > length * most_runs(count(best.scene))) break;
        for (Frame first = 0; first < count(best.scene);) {
            const bool is_cut = take(best, without(best.scene, first, std::min(first + length, count(best.scene))));
            first += is_cut ? 0 : length;
            has_cut = has_cut || is_cut;
        }
    }
    return has_cut;
}

bool Cutter::cut_the_end(Specimen& best) const {
    // A mechanism may need some more frames to be told from chance.
    for (Frame margin = 0; best.frame + margin < best.scene.playbook.last(); margin = 4 * margin + 2) {
        if (take(best, ending_at(best.scene, best.frame + margin))) return true;
    }
    return false;
}

bool Cutter::cut_rollbacks(Specimen& best) const {
    const auto without = [](Scene scene, Frame first, Frame end) {
        scene.bad.detours.erase(scene.bad.detours.begin() + first, scene.bad.detours.begin() + end);
        return scene;
    };
    bool has_cut = cut_runs_of(
        best, runs_of_others, [](const Scene& scene) { return std::ssize(scene.bad.detours); }, without);
    for (std::size_t index = 0; index < best.scene.bad.detours.size() && index < most_runs_tried; ++index) {
        for (bool is_cut = true; is_cut && best.scene.bad.detours[index].turns.size() > 1;) {
            Scene shallower = best.scene;
            shallower.bad.detours[index].turns.pop_back();
            is_cut = take(best, std::move(shallower));
            has_cut = has_cut || is_cut;
        }
    }
    return has_cut;
}

bool Cutter::cut_ticks(Specimen& best) const {
    return cut_runs_of(
        best, runs_of_ticks, [](const Scene& scene) { return std::ssize(scene.playbook.turns); }, without_ticks);
}

bool Cutter::cut_the_start(Specimen& best) const {
    const Scene& scene = best.scene;
    if (std::ssize(scene.playbook.turns) <= frames_worth_a_stored_start) return false;
    Frame latest = std::min(best.frame - 1, scene.bad.joins_at.value_or(best.frame) - 1);
    if (!scene.bad.detours.empty()) latest = std::min(latest, scene.bad.detours.back().frame);
    for (Frame lead = 0; latest - lead > scene.playbook.first; lead = 2 * lead + 1) {
        const Frame frame = latest - lead;
        std::optional<StoredState> state = state_at(scene, frame);
        if (!state) return false;
        Scene later = scene;
        later.playbook = scene.playbook.joined_at(frame, std::move(*state));
        std::erase_if(later.bad.detours, [&](const Detour& detour) { return detour.frame < frame; });
        for (Frame* moment : moments_of(later)) *moment = std::max(*moment, frame);
        if (take(best, std::move(later))) return true;
    }
    return false;
}

bool Cutter::cut_input_changes(Specimen& best) const {
    return cut_runs_of(
        best, runs_of_others, [](const Scene& scene) { return std::ssize(input_changes_of(scene.playbook)); },
        without_changes);
}

}  // namespace forkpoint::analysis
