#include <forkpoint/detail/pass_log.hpp>
#include <forkpoint/xorshift.hpp>

namespace forkpoint {

void XorShift::record(std::uint64_t bound, const std::source_location& where) const {
    if (detail::PassLog* pass = detail::running_pass) return pass->add_draw(state_, bound, detail::RawSite::of(where));
    detail::OutsideDraws::report(this, state_, bound, detail::RawSite::of(where));
}

}  // namespace forkpoint
