#include <forkpoint/detail/hooks_base.hpp>

#include "recorder/hooks/recording_target.hpp"
#include "recorder/hooks/replay_target.hpp"

namespace forkpoint::detail {
namespace {

StateForm form_for(const HookOptions& options, const SchemaPtr* state) {
    return state ? StateForm(*state) : StateForm(options.layout);
}

}  // namespace

HooksBase::HooksBase(const std::filesystem::path& file, const HookOptions& options, const SchemaPtr* state,
                     const SchemaPtr* input)
    : target_(std::make_unique<RecordingTarget>(file, options, form_for(options, state), input ? *input : nullptr,
                                                "hooks")) {}

HooksBase::HooksBase(int argc, const char* const* argv) : target_(std::make_unique<ReplayTarget>(argc, argv)) {}

HooksBase::~HooksBase() = default;

const Status& HooksBase::keep(Status result) {
    return result_ = std::move(result);
}

Frame HooksBase::frame() const {
    return target_->frame();
}

const Status& HooksBase::draw(std::uint64_t value, std::uint64_t bound, const Where& where) {
    return keep(target_->draw(value, bound, RawSite::of(where)));
}

const Status& HooksBase::checksum(std::uint64_t value) {
    return keep(target_->checksum(value));
}

const Status& HooksBase::label(std::int64_t number) {
    return keep(target_->label(number));
}

const Status& HooksBase::confirm(Frame frame) {
    return keep(target_->confirm(frame));
}

const Status& HooksBase::alarm(Frame frame) {
    return keep(target_->alarm(frame));
}

Status HooksBase::flush(std::chrono::milliseconds timeout) {
    return target_->flush(timeout);
}

Status HooksBase::status() const {
    return target_->status();
}

Status HooksBase::close() {
    return target_->close();
}

void HooksBase::watch(std::span<const void* const> generators) {
    target_->watch(generators);
}

const Status& HooksBase::save_bytes(SaveToken token, std::optional<ByteView> state) {
    return keep(target_->save(token.value, state));
}

const Status& HooksBase::show_described(std::optional<SaveToken> token, const DescribedState& state) {
    if (std::optional<Status> result = target_->stream(token, state)) return keep(std::move(*result));
    return token ? save_bytes(*token, state.bytes()) : observe_bytes(state.bytes());
}

const Status& HooksBase::load_saved(SaveToken token) {
    return keep(target_->load(token.value));
}

const Status& HooksBase::observe_bytes(ByteView state) {
    return keep(target_->observe(state));
}

const Status& HooksBase::guard_bytes(ByteView state) {
    return keep(target_->guard(state));
}

const Status& HooksBase::guard_described(std::function<std::optional<std::uint64_t>()> hash,
                                         std::function<ByteView()> encode) {
    return keep(target_->guard_live({std::move(hash), std::move(encode), true}));
}

const Status& HooksBase::advance_bytes(std::span<const ByteView> inputs, ByteView shared, ByteView context) {
    return keep(target_->advance(inputs, shared, context));
}

const Status& HooksBase::trace_bytes(std::string_view name, const SchemaPtr* schema, ByteView value,
                                     const Where& where) {
    return keep(target_->trace(name, schema, value, RawSite::of(where)));
}

const Status& HooksBase::event_bytes(std::string_view type, const SchemaPtr* schema, ByteView data,
                                     const Where& where) {
    return keep(target_->event(type, schema, data, RawSite::of(where)));
}

const std::filesystem::path& HooksBase::recording_path() const {
    return static_cast<const RecordingTarget&>(*target_).path();
}

ReplayTarget& HooksBase::replay() const {
    return static_cast<ReplayTarget&>(*target_);
}

bool HooksBase::replay_requested() const {
    return replay().requested();
}

const Setup& HooksBase::replay_setup() const {
    return replay().track().setup;
}

const std::vector<Player>& HooksBase::replay_seat() const {
    return replay().track().local_players;
}

const Status& HooksBase::replay_begin(const HookOptions& options, const SchemaPtr* state, const SchemaPtr* input) {
    return keep(replay().begin(options, form_for(options, state), input ? *input : nullptr));
}

void HooksBase::replay_refuse(const std::string& reason) {
    keep(target_->stop({Code::refused, reason}));
}

bool HooksBase::replay_next(HookStep& step, std::span<const ByteView>& inputs) {
    return replay().next(step, inputs);
}

}  // namespace forkpoint::detail
