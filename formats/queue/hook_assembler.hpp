#pragma once

#include <set>

#include "formats/queue/recipe.hpp"

namespace forkpoint::detail {

/// The Assembler for a game with its own netcode. It converts and hashes states, forgets those that a
/// rollback overtook, and keeps both where a tick ran twice on the same terms and ended differently, or where a state
/// was shown again and had changed. It also names the writes that the guard has found.
class HookAssembler final : public Assembler {
public:
    HookAssembler(FrameSink& file, const Recipe& recipe, std::string source_root);

    void take(Message& message) override;
    void settle_after_crash() override { settle(final_at_an_end_); }

private:
    /// The pass that led to a state.
    struct Descent {
        /// Stands for all inputs since the start.
        std::uint64_t history = 0;
        std::optional<std::uint64_t> start_hash;
        /// Among the steps of the frame before.
        std::size_t step = 0;
    };

    struct Outcome {
        std::optional<Descent> descent;
        /// What the frame was before a rollback overtook it, until there is a new state to compare it with.
        std::optional<Descent> earlier_descent;
        Bytes earlier_state;
        /// Set from a load of the state until the game next shows it.
        std::optional<Step> load;
        /// If the state was shown again and had changed, and that is not in the file yet.
        std::optional<Conflict> change;
        /// Whether the state is no longer what its tick made.
        bool changed = false;
        /// The hash of what the tick made, if the game's guard call gave it.
        std::optional<std::uint64_t> made;
    };

    void overtake_after(Frame frame);
    void follow_pass(Frame tick);
    void take_state(Message& message, bool has_state);
    void look_for_conflict(const FrameRecord& result);
    void look_for_change(const FrameRecord& shown, Bytes before);
    void look_for_write(const FrameRecord& shown);
    void name_write(Message& message);
    void keep_if_new(const Conflict& change);
    void settle(Frame frame);
    void restore(Bytes& given, Bytes& state) override;

    StateForm form_;
    SchemaPtr schema_;
    Frame first_frame_;
    Frame final_at_an_end_;
    bool state_complete_;
    std::map<Frame, Outcome> outcomes_;
    std::uint64_t unknown_histories_ = 0;
    std::size_t conflicts_ = 0;
    bool has_ticked_ = false;
    std::size_t early_changes_ = 0;
    std::set<std::string> changed_paths_;
    /// The fields that were written to since the last pass or load.
    std::string written_;
    std::size_t written_notes_ = 0;
};

}  // namespace forkpoint::detail
