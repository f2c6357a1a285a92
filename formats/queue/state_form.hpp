#pragma once

#include <forkpoint/detail/record.hpp>
#include <forkpoint/layout.hpp>

namespace forkpoint::detail {

/// How a game hands over its state, and the way between that form and the stored one.
class StateForm {
public:
    enum class Given : std::uint8_t { encoded, raw, json_text };

    /// Raw bytes that nothing names.
    StateForm() : StateForm(Layout()) {}
    explicit StateForm(Layout layout);
    /// Already encoded under the schema.
    explicit StateForm(SchemaPtr schema) : kind_(Given::encoded), schema_(std::move(schema)) {}
    static StateForm json_text();

    /// Gives raw bytes that have no layout one from the tools, which they must then fill exactly.
    void name_bytes(const Layout& layout);
    bool finds_the_state() const { return layout_ && layout_.size() == 0; }

    Given given() const { return kind_; }
    const SchemaPtr& schema() const { return schema_; }
    const Layout& layout() const { return layout_; }

    /// The checks that are cheap enough for the game thread.
    Status check(ByteView given) const;
    /// What the calls below take for a state that has passed the check. A scattered one is read now, while it is there,
    /// into a buffer that lasts until the next call.
    ByteView gather(ByteView given);
    /// May swap the two buffers.
    Status store(Bytes& given, Bytes& state, Bytes& unmapped);
    /// That of the state which store() would make. Absent if it would fail.
    std::optional<std::uint64_t> hash(ByteView given);
    Result<Bytes> restore(ByteView state, ByteView unmapped) const;

private:
    Given kind_;
    SchemaPtr schema_;
    Layout layout_;
    bool must_fit_exactly_ = false;
    Encoder encoder_;
    Bytes gathered_;
    /// For hashing JSON, whose members must be sorted first.
    Bytes parsed_;
    Bytes spelling_;
};

}  // namespace forkpoint::detail
