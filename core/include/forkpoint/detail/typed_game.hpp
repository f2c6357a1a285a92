#pragma once

#include <forkpoint/tick.hpp>

namespace forkpoint::detail {

template <class World, class Input>
class TypedGame final : public Game {
public:
    TypedGame(World& world, std::function<void(World&, Tick<Input>&)> tick, const Input& neutral)
        : world_(world), tick_(std::move(tick)), neutral_(neutral), neutral_bytes_(encode(neutral)) {}

    std::function<std::uint64_t(const World&)> checksum_of;
    std::function<Input(Player, const Input&, Frame)> predictor;

    const World& world() const { return world_; }
    /// The result lasts until the next call.
    ByteView encoded(const Input& input) { return encode_into(encoder_, given_, input); }
    Input decoded(ByteView bytes) const {
        Input input = neutral_;
        decode_whole(bytes, input);
        return input;
    }

    TypeId describe(SchemaBuilder& builder) const override { return builder.add<World>(); }
    void save(Encoder& out) const override { put_value(world_, out); }
    void load(Decoder& in) override { get_value(world_, in); }
    std::optional<std::uint64_t> checksum() const override {
        return checksum_of ? std::optional(checksum_of(world_)) : std::nullopt;
    }
    void tick(TickContext& context) override {
        const PassLog& log = *context.log;
        inputs_.resize(log.inputs.size(), {neutral_});
        for (std::size_t i = 0; i < inputs_.size(); ++i)
            decode_whole(log.inputs[i].data.in(log.arena), inputs_[i].value);
        Tick<Input> tick(context, inputs_, neutral_);
        tick_(world_, tick);
    }

    const SchemaPtr& input_schema() const override { return schema_of<Input>(); }
    ByteView neutral_input() const override { return neutral_bytes_; }
    bool valid_input(ByteView bytes) const override {
        Input input = neutral_;
        return decode_whole(bytes, input);
    }
    ByteView guess(Player player, ByteView last_known, Frame age) override {
        if (!predictor) return last_known;
        return encode_into(encoder_, guessed_, predictor(player, decoded(last_known), age));
    }

private:
    World& world_;
    std::function<void(World&, Tick<Input>&)> tick_;
    Input neutral_;
    Bytes neutral_bytes_;
    std::vector<Boxed<Input>> inputs_;
    Encoder encoder_;
    Bytes given_;
    Bytes guessed_;
};

}  // namespace forkpoint::detail
