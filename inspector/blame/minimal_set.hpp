#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace forkpoint::blame {

/// A part of `items` that still `suffices` beside `kept`, and of which none can be spared. All of them together must
/// suffice. Where there is a choice it takes the earlier. It halves, so k of n cost about 2k log(n/k) questions.
template <class Item, class Test>
std::vector<Item> minimal_set(std::span<const Item> items, const Test& suffices, std::vector<Item> kept = {}) {
    if (items.size() <= 1) return {items.begin(), items.end()};
    const std::span<const Item> front = items.first(items.size() / 2);
    const auto with = [&](std::span<const Item> more) {
        std::vector<Item> all = kept;
        all.insert(all.end(), more.begin(), more.end());
        return all;
    };
    if (suffices(with(front))) return minimal_set(front, suffices, std::move(kept));
    std::vector<Item> late = minimal_set(items.subspan(front.size()), suffices, with(front));
    if (suffices(with(late))) return late;
    std::vector<Item> needed = minimal_set(front, suffices, with(late));
    needed.insert(needed.end(), late.begin(), late.end());
    return needed;
}

}  // namespace forkpoint::blame
