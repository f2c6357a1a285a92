// This compiles as it stands. Each macro adds one mistake that must not.

#include <forkpoint/fixed.hpp>
#include <forkpoint/tick.hpp>

namespace mistakes {

struct Pad {
    int stick = 0;
#ifdef MEMBER_LEFT_OUT
    bool jump = false;
#endif
};
FORKPOINT_FIELDS(Pad, stick)

class Private {
    int kept_ = 0;
#ifdef PRIVATE_MEMBER_LEFT_OUT
    int forgotten_ = 0;
#endif
    FORKPOINT_MEMBERS(Private, kept_)
};

struct Derived : Pad {
    char kept = 0;
#ifdef MEMBER_LEFT_OUT_BESIDE_A_BASE
    char forgotten = 0;
#endif
};
FORKPOINT_FIELDS(Derived, base(Pad), kept)

struct Bag : std::vector<int> {
#ifdef MEMBER_BESIDE_A_CONTAINER
    int gold = 0;
#endif
};

forkpoint::Bytes saved(const Bag& bag) {
    return forkpoint::encode(bag);
}

#ifdef FRACTION_FOR_A_WHOLE_NUMBER
constexpr auto speed = forkpoint::Fixed::from_int(1.5);
#endif

bool ask(forkpoint::Tick<Pad>& tick, int way) {
#if defined(CAPTURING_PREDICATE)
    return tick.query(0, [way](const Pad& pad) { return pad.stick == way; });
#elif defined(POINTER_ARGUMENT)
    return tick.query(
        0, [](const Pad& pad, const int* wanted) { return pad.stick == *wanted; }, &way);
#else
    return tick.query(
        0, [](const Pad& pad, int wanted) { return pad.stick == wanted; }, way);
#endif
}

}  // namespace mistakes
