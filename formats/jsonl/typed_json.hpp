#pragma once

#include <forkpoint/detail/schema.hpp>
#include <map>

#include "formats/json/state_text.hpp"
#include "formats/jsonl/syntax.hpp"

namespace forkpoint::formats::jsonl {

using json::json_schema;

/// The canonical encoding of hand-written JSON, under json_schema(). Throws Error beyond the limits of a state.
Bytes encode_plain(const Json& value, std::string_view what);

/// Turns encoded values of one schema into JSON and back, without losing a bit. docs/json-lines.md lists the forms.
class TypedJson {
public:
    /// No schema means raw bytes, which are written in hex.
    TypedJson() = default;
    explicit TypedJson(detail::SchemaPtr schema) : schema_(std::move(schema)) {}

    const detail::SchemaPtr& schema() const { return schema_; }
    /// Throws Error if the bytes do not fit the schema.
    std::string write(ByteView bytes) const;
    /// Throws Error, with the path from `what` down, if the JSON does not fit the schema.
    Bytes read(const Json& value, std::string_view what) const;

    /// The members of a record, with those of its unnamed records among them, or the alternatives of a variant.
    /// A name that comes again is numbered, as in "x#2".
    const std::vector<detail::Field>& members(detail::TypeId type) const;
    /// Whether a present optional is put in brackets, since the element itself could be null.
    bool brackets(const detail::Type& optional) const;

private:
    detail::SchemaPtr schema_;
    mutable std::map<detail::TypeId, std::vector<detail::Field>> members_;
};

}  // namespace forkpoint::formats::jsonl
