#include "inspector/gui/data/document.hpp"

#include <algorithm>

#include "inspector/compare/votes.hpp"
#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {
namespace {

/// Collects the tracks and facts of a new document.
class DocumentBuilder {
public:
    DocumentBuilder(const Sources& sources, formats::Tracks recorded) : tracks_(std::move(recorded)) {
        document_->sources = sources;
        document_->from_files = tracks_.size();
    }

    DocumentBuilder(const Document& old, formats::Tracks recorded) : DocumentBuilder(old.sources, std::move(recorded)) {
        document_->from_files = old.from_files;
        document_->matches = old.matches;
    }

    void set_matches(std::vector<analysis::MatchResult> matches) { document_->matches = std::move(matches); }

    /// `warnings` are those of opening the tracks.
    void compare(const formats::Progress& progress, const std::vector<std::string>& warnings = {}) {
        analysis::Diagnosis comparison;
        QString refusal;
        try {
            comparison = {analysis::compare(tracks_, document_->sources.options(progress))};
        } catch (const formats::Error& error) {
            if (error.code() == Code::cancelled) throw;
            refusal = shown(error.what());
        }
        comparison.warnings.insert(comparison.warnings.end(), warnings.begin(), warnings.end());
        adopt(judge(tracks_, std::move(comparison)), refusal);
        judge_replays_apart(progress);
    }

    /// Lanes are as they were, for tracks that have not changed.
    void keep_lanes(const Document& old) {
        std::copy_n(old.facts.begin(), document_->facts.size(), document_->facts.begin());
    }

    /// A replay's lane says whether it reproduces its track, and the peers' lanes whether they agree with each other.
    void judge_replays_apart(const formats::Progress& progress) {
        if (tracks_.size() < 3 || !document_->whole_comparison().diverged) return;
        std::vector<std::size_t> peers;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            if (tracks_[i].info().origin != detail::Origin::replay) peers.push_back(i);
        }
        if (peers.size() == tracks_.size()) return;
        if (peers.size() > 1) judge_lanes(peers, peers, progress);
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            if (tracks_[i].info().origin != detail::Origin::replay) continue;
            const auto original = std::ranges::find_if(peers, [&](std::size_t peer) {
                // A replay is named for its track. Where the peers have no names, the seat tells.
                const detail::TrackInfo& info = tracks_[peer].info();
                return tracks_[i].info().setup.peer.starts_with(info.setup.peer + " (") &&
                       (!info.setup.peer.empty() || tracks_[i].info().local_players == info.local_players);
            });
            if (original != peers.end()) judge_lanes({i}, {*original, i}, progress);
        }
    }

    /// For the later desyncs. They are the same ones, unless a diagnosis has shown more of the tracks.
    void keep_verdicts(const std::vector<Desync>& old, std::size_t current) {
        for (std::size_t i = 1; i < std::min(old.size(), document_->desyncs.size()); ++i) {
            Desync& desync = document_->desyncs[i];
            if (desync.from == old[i].from) desync.judgement = old[i].judgement;
            if (desync.judgement && i == current) document_->desync = i;
        }
    }

    void adopt(std::shared_ptr<const Judgement> whole, const QString& refusal) {
        document_->desyncs = desyncs_in(whole->comparison, document_->sources.from);
        document_->desyncs.front().judgement = std::move(whole);
        document_->refusal = refusal;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            document_->facts.push_back(facts_of(tracks_[i], document_->whole_comparison(), i));
            document_->facts.back().votes = analysis::has_vote(tracks_, i);
        }
        mark_early_ends();
    }

    void add_replay(formats::Track track, TrackFacts facts) {
        tracks_.push_back(std::move(track));
        document_->facts.push_back(std::move(facts));
    }

    void keep_replays(const Document& old, const QString& except = {}) {
        for (std::size_t i = 0; i < old.facts.size(); ++i) {
            if (old.facts[i].replay_of && old.facts[i].name != except) add_replay(old.tracks()[i], old.facts[i]);
        }
    }

    DocumentPtr finish() {
        find_extent();
        list_differences();
        document_->large_state = has_large_state();
        document_->copies = std::make_shared<TrackCopies>(std::move(tracks_));
        return document_;
    }

    static TrackFacts facts_of(const formats::Track& track, const analysis::Comparison& comparison, std::size_t side,
                               std::optional<std::size_t> replay_of = {}) {
        TrackFacts facts{shown(track.name()),
                         track.name(),
                         track.info(),
                         track.summary(),
                         track.gaps(),
                         track.state_ranges(),
                         comparison.compared,
                         comparison.diverged_ranges,
                         replay_of};
        if (side < comparison.guessed_until.size()) facts.guessed_until = comparison.guessed_until[side];
        // A track that does not contradict itself has not thereby agreed with anyone.
        if (comparison.sides.size() < 2 || comparison.conflict) facts.compared.clear();
        if (comparison.conflict && facts.diverged.empty()) {
            facts.diverged.push_back({comparison.conflict->frame, comparison.conflict->frame});
        }
        return facts;
    }

private:
    void judge_lanes(const std::vector<std::size_t>& lanes, const std::vector<std::size_t>& among,
                     const formats::Progress& progress) {
        formats::Tracks tracks;
        for (const std::size_t track : among) tracks.push_back(tracks_[track]);
        analysis::Comparison result;
        try {
            analysis::CompareOptions options = document_->sources.options(progress);
            options.fallout_frames = 0;
            result = analysis::compare(tracks, options);
        } catch (const formats::Error& error) {
            // Tracks that share no frame get lanes that say "not compared".
            if (error.code() == Code::cancelled) throw;
        }
        for (const std::size_t lane : lanes) {
            document_->facts[lane].compared = result.compared;
            document_->facts[lane].diverged = result.diverged_ranges;
        }
    }

    void mark_early_ends() {
        Frame end = 0;
        for (const TrackFacts& track : document_->facts) end = std::max(end, track.summary.last_recorded);
        for (TrackFacts& track : document_->facts) {
            // Healthy peers stop a few frames apart.
            const Frame slack = std::max<Frame>(track.info.prediction_window, document_->tick_rate());
            track.ends_early = !track.summary.complete || end - track.summary.last_recorded > slack;
        }
    }

    void find_extent() {
        std::optional<Frame> first;
        Frame last = 0;
        for (const TrackFacts& track : document_->facts) {
            last = std::max(last, track.summary.last_recorded);
            if (const auto& frames = track.summary.frames) first = std::min(first.value_or(last), frames->first);
        }
        document_->extent = {first.value_or(0), last};
    }

    void list_differences() {
        const analysis::Comparison& comparison = document_->whole_comparison();
        std::vector<Frame>& frames = document_->differences;
        for (const TrackFacts& track : document_->facts) {
            for (const FrameRange& range : track.diverged) frames.push_back(range.first);
        }
        for (const analysis::Fallout& fallout : comparison.fallout) frames.push_back(fallout.frame);
        if (comparison.first_checksum_mismatch) frames.push_back(*comparison.first_checksum_mismatch);
        // A tick is shown with the frame that it made.
        if (comparison.checkpoint_mismatch) frames.push_back(comparison.checkpoint_mismatch->tick + 1);
        if (comparison.stray_tick) frames.push_back(comparison.stray_tick->tick + 1);
        if (comparison.first_event_mismatch) frames.push_back(*comparison.first_event_mismatch + 1);
        std::sort(frames.begin(), frames.end());
        frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    }

    bool has_large_state() const {
        constexpr std::size_t a_screenful = 256;
        return std::any_of(tracks_.begin(), tracks_.end(), [&](const formats::Track& track) {
            const auto frame = track.read(document_->landing(), {.steps = false, .records = false});
            return frame && frame->state && frame->state->size() > a_screenful;
        });
    }

    formats::Tracks tracks_;
    std::shared_ptr<Document> document_ = std::make_shared<Document>();
};

/// With the recorded tracks alone.
DocumentBuilder with_same_verdicts(const Document& document) {
    DocumentBuilder builder(document, document.recorded_tracks());
    builder.adopt(document.desyncs.front().judgement, document.refusal);
    builder.keep_verdicts(document.desyncs, document.desync);
    builder.keep_lanes(document);
    return builder;
}

}  // namespace

const formats::Tracks& TrackCopies::for_this_thread() {
    const std::lock_guard lock(mutex_);
    return copies_.try_emplace(std::this_thread::get_id(), originals_).first->second;
}

FrameRange TrackFacts::comparable() const {
    const FrameRange final = summary.frames.value_or(FrameRange{0, -1});
    return {final.first, std::max(final.last, guessed_until)};
}

formats::Tracks Document::recorded_tracks() const {
    const auto count = std::count_if(facts.begin(), facts.end(), [](const TrackFacts& t) { return !t.replay_of; });
    return {tracks().begin(), tracks().begin() + count};
}

analysis::CompareOptions Document::options(const formats::Progress& progress) const {
    return {.diff = sources.rules, .progress = progress, .from = desyncs[desync].from};
}

Standing Document::standing() const {
    const analysis::Comparison& comparison = whole_comparison();
    if (!refusal.isEmpty()) return Standing::not_comparable;
    if (comparison.diverged) return Standing::diverged;
    if (comparison.unchecked_frames > 0) return Standing::inconclusive;
    if (from_files == 1) return Standing::alone;
    const bool early = std::any_of(facts.begin(), facts.end(), [](const TrackFacts& t) { return t.ends_early; });
    return early ? Standing::ends_early : Standing::identical;
}

Frame Document::landing() const {
    if (const auto frame = comparison().first_diverging_frame) return *frame;
    return differences.empty() ? std::clamp(comparison().from, extent.first, std::max(extent.first, extent.last))
                               : differences.front();
}

int Document::tick_rate() const {
    const std::uint32_t rate = facts.empty() ? 0 : facts.front().info.tick_rate;
    return rate == 0 ? 60 : static_cast<int>(std::min(rate, 100'000U));
}

DocumentPtr open_document(const Sources& sources, const formats::Progress& progress) {
    std::vector<std::filesystem::path> files;
    files.reserve(sources.files.size());
    for (const QString& file : sources.files) files.push_back(to_path(file));
    formats::OpenOptions options = sources.reading;
    options.progress = progress;
    std::vector<formats::Tracks> matches =
        sources.shelved ? std::vector(1, analysis::open_match(sources.shelved->first, sources.shelved->second, options))
                        : formats::open_matches(files, options);
    if (sources.match >= matches.size()) {
        throw formats::Error(Code::not_found, "There is no match " + std::to_string(*sources.match + 1) +
                                                  "; the files hold " + std::to_string(matches.size()) + ".");
    }
    Sources opened = sources;
    std::vector<analysis::MatchResult> results;
    if (matches.size() > 1) {
        for (const formats::Tracks& match : matches)
            results.push_back(analysis::compare_match(match, sources.options(progress)));
        if (!opened.match) opened.match = analysis::match_to_show(results);
    }
    formats::Tracks& tracks = matches[opened.match.value_or(0)];
    const auto is_removed = [&](const formats::Track& track) {
        return std::ranges::count(sources.without, track.name()) > 0;
    };
    std::ranges::all_of(tracks, is_removed) ? opened.without.clear() : void(std::erase_if(tracks, is_removed));
    std::vector<std::string> warnings;
    // Of a game that cannot replay text logs, the user hears when asking it to.
    if (std::ranges::none_of(tracks, analysis::is_text)) {
        sources.games.games_for(tracks, analysis::Strangers::passed_over, warnings, progress);
    }
    DocumentBuilder builder(opened, std::move(tracks));
    builder.set_matches(std::move(results));
    builder.compare(progress, warnings);
    return builder.finish();
}

DocumentPtr with_rules(const Document& document, const detail::DiffOptions& rules, const formats::Progress& progress) {
    Sources sources = document.sources;
    sources.rules = rules;
    // The rules change what the other matches give, too.
    if (!document.matches.empty()) return open_document(sources, progress);
    DocumentBuilder builder(sources, document.tracks_from_files());
    builder.compare(progress);
    for (std::size_t i = 0; i < document.facts.size(); ++i) {
        const auto of = document.facts[i].replay_of;
        if (!of) continue;
        const formats::Tracks pair{document.tracks()[*of], document.tracks()[i]};
        const auto comparison = analysis::compare(pair, {.diff = rules, .fallout_frames = 0, .progress = progress});
        builder.add_replay(pair[1], DocumentBuilder::facts_of(pair[1], comparison, 1, of));
    }
    return builder.finish();
}

DocumentPtr without_track(const Document& document, std::size_t track, const formats::Progress& progress) {
    if (document.facts.at(track).replay_of) {
        DocumentBuilder builder = with_same_verdicts(document);
        builder.keep_replays(document, document.facts[track].name);
        return builder.finish();
    }
    Sources sources = document.sources;
    if (track < document.from_files) sources.without.push_back(document.facts[track].raw_name);
    return open_document(sources, progress);
}

DocumentPtr at_desync(const Document& document, std::size_t desync, const formats::Progress& progress) {
    auto moved = std::make_shared<Document>(document);
    moved->desync = desync;
    if (std::shared_ptr<const Judgement>& judgement = moved->desyncs.at(desync).judgement; !judgement) {
        const formats::Tracks tracks = document.recorded_tracks();
        judgement = judge(tracks, {analysis::compare(tracks, moved->options(progress))});
    }
    return moved;
}

DocumentPtr with_diagnosis(const Document& document, formats::Tracks recorded, analysis::Diagnosis diagnosis,
                           const analysis::Games& games) {
    std::vector<Desync> desyncs = document.desyncs;
    desyncs[document.desync].judgement = judge(recorded, std::move(diagnosis), &games);
    DocumentBuilder builder(document, std::move(recorded));
    builder.adopt(desyncs.front().judgement, {});
    builder.keep_verdicts(desyncs, document.desync);
    builder.judge_replays_apart({});
    builder.keep_replays(document);
    return builder.finish();
}

DocumentPtr with_replay(const Document& document, std::size_t of, formats::Track replay,
                        const analysis::Comparison& against_original) {
    DocumentBuilder builder = with_same_verdicts(document);
    TrackFacts facts = DocumentBuilder::facts_of(replay, against_original, 1, of);
    builder.keep_replays(document, facts.name);
    builder.add_replay(std::move(replay), std::move(facts));
    return builder.finish();
}

const FrameRange* range_at(const std::vector<FrameRange>& ascending, Frame frame) {
    const auto found = std::partition_point(ascending.begin(), ascending.end(),
                                            [&](const FrameRange& range) { return range.last < frame; });
    return found != ascending.end() && found->contains(frame) ? &*found : nullptr;
}

}  // namespace forkpoint::gui
