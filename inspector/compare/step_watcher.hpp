#pragma once

#include <algorithm>

#include "inspector/compare/scan.hpp"

namespace forkpoint::analysis {

/// Notices a track that goes on keeping states while the others do too, but never of the same frames.
class StepWatcher {
public:
    explicit StepWatcher(std::size_t tracks) : tails_(tracks) {}

    void compared(std::size_t track) { tails_[track] = {}; }

    /// Call it before compared(), for each frame that is read.
    void add(const Judge& judge, Frame frame, Heads heads) {
        const auto tells = [&](std::size_t track) {
            return heads[track] && (heads[track]->hash || heads[track]->checksum);
        };
        for (const TrackPair pair : judge.pairs()) {
            if (frame > judge.together_until(pair)) continue;
            if (tells(pair.a)) ++tails_[pair.b].others;
            if (tells(pair.b)) ++tails_[pair.a].others;
        }
        for (std::size_t track = 0; track < tails_.size(); ++track) {
            if (!tells(track)) continue;
            Tail& tail = tails_[track];
            tail.frames = {tail.own++ == 0 ? frame : tail.frames.first, frame};
        }
    }

    std::vector<OutOfStep> findings() const {
        constexpr std::int64_t more_than_chance = 16;
        std::vector<OutOfStep> found;
        for (std::size_t track = 0; track < tails_.size(); ++track) {
            const Tail& tail = tails_[track];
            if (std::min(tail.own, tail.others) >= more_than_chance) found.push_back({track, tail.frames, tail.own});
        }
        return found;
    }

private:
    struct Tail {
        FrameRange frames;
        std::int64_t own = 0;
        std::int64_t others = 0;
    };
    std::vector<Tail> tails_;
};

}  // namespace forkpoint::analysis
