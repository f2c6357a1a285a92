#pragma once

#include <chrono>
#include <memory>

namespace forkpoint::webrtc {

/// On the transport's clock, which all but stands still while the game does not poll.
using Time = std::chrono::microseconds;

template <auto Release>
struct Releaser {
    template <class T>
    void operator()(T* object) const {
        Release(object);
    }
};

/// An object of a C library, with the function that gives it back.
template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

}  // namespace forkpoint::webrtc
