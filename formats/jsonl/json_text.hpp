#pragma once

// Writing exports without building a tree, so that members keep their order and a large state is not held twice.

#include <concepts>
#include <forkpoint/types.hpp>
#include <optional>
#include <string>

namespace forkpoint::formats {

/// Loses nothing: a JSON string if the text is UTF-8, and otherwise {"$text": "hex digits"}.
std::string json_exact_text(std::string_view text);
/// A JSON string of two hex digits a byte.
std::string json_hex(ByteView bytes);

class JsonObject {
public:
    /// Adds a member whose value is JSON already.
    JsonObject& raw(std::string_view name, std::string_view json);
    JsonObject& text(std::string_view name, std::string_view value);
    JsonObject& exact_text(std::string_view name, std::string_view value) { return raw(name, json_exact_text(value)); }
    JsonObject& flag(std::string_view name, bool value) { return raw(name, value ? "true" : "false"); }
    /// As hex_word, or null.
    JsonObject& word(std::string_view name, std::optional<std::uint64_t> value);
    template <std::integral T>
    JsonObject& number(std::string_view name, T value) {
        return raw(name, std::to_string(value));
    }
    template <std::integral T>
    JsonObject& number(std::string_view name, std::optional<T> value) {
        return value ? number(name, *value) : raw(name, "null");
    }

    std::string json() const { return '{' + members_ + '}'; }

private:
    std::string members_;
};

/// An array of the JSON that `element` gives for each item.
template <class Items, class Element>
std::string json_array(const Items& items, Element element) {
    std::string json = "[";
    for (const auto& item : items) {
        if (json.size() > 1) json += ',';
        json += element(item);
    }
    return json + ']';
}

}  // namespace forkpoint::formats
