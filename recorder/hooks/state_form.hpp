#pragma once

#include <forkpoint/detail/record.hpp>
#include <forkpoint/hook_options.hpp>

namespace forkpoint::detail {

/// How a game hands over its state, and the way between that form and the stored one.
class StateForm {
public:
    /// Raw bytes that nothing names.
    StateForm() : StateForm(Layout()) {}
    explicit StateForm(Layout layout);
    /// Already encoded under the schema.
    explicit StateForm(SchemaPtr schema) : kind_(Given::encoded), schema_(std::move(schema)) {}
    static StateForm json_text();

    /// What a game with these options and this form says about its track.
    TrackInfo track_info(const HookOptions& options, SchemaPtr input_schema) const;
    /// The checks that are cheap enough for the game thread.
    Status check(ByteView given) const;
    /// May swap the two buffers.
    Status store(Bytes& given, Bytes& state, Bytes& unmapped);
    /// That of the state which store() would make. Absent if it would fail.
    std::optional<std::uint64_t> hash(ByteView given);
    Result<Bytes> restore(ByteView state, ByteView unmapped) const;

private:
    enum class Given : std::uint8_t { encoded, raw, json_text };

    Given kind_;
    SchemaPtr schema_;
    Layout layout_;
    Encoder encoder_;
    /// For hashing JSON, whose members must be sorted first.
    Bytes parsed_;
    Bytes spelling_;
};

}  // namespace forkpoint::detail
