#pragma once

#include "inspector/gui/data/frame_states.hpp"

namespace forkpoint::gui {

/// Which rows of the state diff there are, and which start out open.
struct TreeOptions {
    bool differences_only = false;
    /// Keeps the rows whose path or value holds this text.
    QString search;
    /// The selected field. It keeps its row on frames where it does not differ.
    std::string selected;
    /// What the user opened or closed, by path.
    std::map<std::string, bool> opened;
};

struct StateNode {
    StateNode* parent = nullptr;
    int row = 0;
    /// Its values are one for each side, then the last agreed one. A row that is not a field has no path.
    detail::AlignedChild field;
    /// For a row that is not a field, such as the game's checksum: one for each side.
    std::vector<std::optional<std::uint64_t>> digests;
    bool differs = false;
    bool open = false;
    /// Which filters apply to the children.
    bool hides_equal = false;
    bool hides_unmatched = false;
    bool has_listed_children = false;
    std::vector<StateNode> children;
};

/// The rows of the state diff at one frame. The open ones are listed on construction, which belongs on a worker;
/// the rest when they are asked for. For one thread at a time.
class StateTree {
public:
    StateTree(std::shared_ptr<const FrameStates> states, HeldStatePtr agreed, const TreeOptions& options);
    StateTree(const StateTree&) = delete;
    StateTree& operator=(const StateTree&) = delete;

    const FrameStates& states() const { return *states_; }
    /// The last state that the sides agreed on, or null.
    const HeldStatePtr& agreed() const { return agreed_; }
    StateNode& root() { return root_; }
    std::vector<StateNode>& children(StateNode& node);
    static bool has_children(const StateNode& node);
    /// The nodes that start out open.
    const std::vector<StateNode*>& open_nodes() const { return open_nodes_; }
    /// Null if the field has no row.
    StateNode* find(const std::string& path);
    bool search_truncated() const { return matches_ > most_matches; }

    static constexpr int most_matches = 500;

private:
    /// Finds the next level of rows. Returns whether the search found anything at or below `node`.
    bool list_children(StateNode& node);
    bool passes_search(StateNode& node);
    void add_digest_rows();
    void open_rows(const std::map<std::string, bool>& opened);

    std::shared_ptr<const FrameStates> states_;
    HeldStatePtr agreed_;
    QString search_;
    std::string selected_;
    int matches_ = 0;
    StateNode root_;
    std::vector<StateNode*> open_nodes_;
};

}  // namespace forkpoint::gui
