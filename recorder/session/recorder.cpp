#include <forkpoint/detail/engine.hpp>
#include <forkpoint/recorder.hpp>

#include "recorder/pipeline/pipeline.hpp"
#include "recorder/platform/environment.hpp"

namespace forkpoint {

class Recorder::Impl final : public detail::Observer {
public:
    Impl(detail::Engine& engine, const std::filesystem::path& file, const RecorderOptions& options)
        : pipeline(file, options, {}, engine.info().setup.peer), expander_(options.source_root) {
        detail::add_environment(engine.info(), options, "session");
        if (!pipeline.running()) return;
        engine_ = &engine;
        engine.attach(*this);
        // A recorder that comes late has missed these saves.
        for (Frame frame = first_.value_or(0); first_ && show_guess(frame);) ++frame;
    }

    ~Impl() override { detach(); }

    void detach() {
        if (engine_) std::exchange(engine_, nullptr)->detach(*this);
    }

    void on_start(const detail::TrackInfo& info, Frame first) override {
        first_ = first;
        pipeline.start(info);
    }
    void on_save(Frame frame, std::uint32_t slot) override {
        pipeline.save(frame, slot);
        show_guess(frame);
    }
    void on_load(const detail::LoadView& load) override { pipeline.load(load); }
    void on_pass(const detail::PassView& pass) override { pipeline.pass(pass); }
    void on_final(const detail::FinalView& state) override { pipeline.final(state); }
    void on_note(const detail::Note& note) override { pipeline.note(note.frame, note.kind, note.player, note.text); }
    void on_end() override { engine_ = nullptr; }

    void on_conflict(Frame frame, const detail::PassView& first, ByteView first_state, const detail::PassView& second,
                     ByteView second_state) override {
        if (++conflicts_ > detail::max_conflicts) return;
        pipeline.fault().guard([&] {
            detail::Conflict conflict{frame, expander_.expand(first), expander_.expand(second),
                                      Bytes(first_state.begin(), first_state.end()),
                                      Bytes(second_state.begin(), second_state.end())};
            pipeline.errand([conflict = std::move(conflict)](detail::TrackFile& file) { file.add_conflict(conflict); });
        });
    }

    void on_evidence(const detail::TrackInfo& info, const std::vector<detail::FrameRecord>& frames) override {
        pipeline.fault().guard([&] {
            pipeline.errand(
                [info, copy = frames](detail::TrackFile& file) mutable { file.add_relayed(info, std::move(copy)); });
        });
    }

    detail::Pipeline pipeline;

private:
    bool show_guess(Frame frame) {
        const std::optional<detail::FinalView> state = engine_->kept_state(frame);
        if (state) pipeline.guess(*state);
        return state.has_value();
    }

    std::optional<Frame> first_;
    detail::Engine* engine_ = nullptr;
    detail::PassExpander expander_;
    std::size_t conflicts_ = 0;
};

Recorder::Recorder(SessionBase& session, const std::filesystem::path& file, const RecorderOptions& options)
    : impl_(std::make_unique<Impl>(detail::engine_of(session), file, options)) {}

Recorder::~Recorder() {
    (void)close();
}

const std::filesystem::path& Recorder::path() const {
    return impl_->pipeline.path();
}

Status Recorder::status() const {
    return impl_->pipeline.status();
}

void Recorder::alarm(Frame frame) {
    impl_->pipeline.alarm(frame);
}

Status Recorder::flush(std::chrono::milliseconds timeout) {
    return impl_->pipeline.flush(timeout);
}

Status Recorder::close() {
    impl_->pipeline.stop_dropping();
    impl_->detach();
    return impl_->pipeline.close();
}

}  // namespace forkpoint
