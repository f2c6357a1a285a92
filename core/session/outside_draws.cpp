// A generator does not know its game, and several games may share a thread. So a draw between ticks waits on the
// thread until a game claims it by the generator's address. Nobody claims the draws of a copy, which do no harm.

#include <algorithm>
#include <forkpoint/detail/pass_log.hpp>

namespace forkpoint::detail {

OutsideDraws::Draws& OutsideDraws::unclaimed() {
    static thread_local Draws draws;
    return draws;
}

void OutsideDraws::report(const void* generator, std::uint64_t value, std::uint64_t bound, RawSite site) {
    Draws& draws = unclaimed();
    // A busy copy must not push out a lone stray draw.
    constexpr std::size_t most_in_a_row = 8;
    const auto latest = std::span(draws.held).first(draws.count).last(std::min(draws.count, most_in_a_row));
    if (std::ranges::count(latest, generator, &Draw::generator) == std::ptrdiff_t{most_in_a_row}) return;
    if (draws.count == draws.held.size()) {
        draws.count /= 2;
        std::ranges::copy(std::span(draws.held).last(draws.count), draws.held.begin());
    }
    draws.held[draws.count++] = {generator, value, bound, site};
}

void OutsideDraws::claim() {
    Draws& draws = unclaimed();
    std::size_t left = 0;
    for (const Draw& draw : std::span(draws.held).first(draws.count)) {
        if (std::ranges::find(generators_, draw.generator) == generators_.end()) {
            draws.held[left++] = draw;
        } else {
            add(draw.value, draw.bound, draw.site);
        }
    }
    draws.count = left;
}

void OutsideDraws::watch(std::span<const void* const> generators) {
    claim();
    if (std::ranges::equal(generators, generators_)) return;
    generators_.assign(generators.begin(), generators.end());
    // What still waits under these addresses was drawn before they were this game's.
    const std::size_t count = own_.count;
    claim();
    own_.count = count;
}

void OutsideDraws::add(std::uint64_t value, std::uint64_t bound, RawSite site) {
    if (own_.count < own_.held.size()) own_.held[own_.count++] = {nullptr, value, bound, site};
}

void OutsideDraws::move_into(PassLog& pass) {
    claim();
    for (const Draw& draw : std::span(own_.held).first(own_.count)) {
        RawRecord& record = pass.add_named(RecordKind::draw, outside_draw_name, nullptr, {}, draw.site);
        record.value = draw.value;
        record.bound = draw.bound;
    }
    own_.count = 0;
}

void OutsideDraws::drop() {
    claim();
    own_.count = 0;
}

}  // namespace forkpoint::detail
