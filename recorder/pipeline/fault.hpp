#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <forkpoint/status.hpp>

#include "formats/base/error.hpp"

namespace forkpoint::detail {

/// What a fault costs the recording.
enum class Harm : std::uint8_t {
    none,   ///< A call that made no sense, or another file name than the one asked for.
    delay,  ///< A commit failed, and what it held is still in memory.
    loss,   ///< Frames or states are missing.
    end,    ///< Nothing more is recorded.
};

/// The first of the worst things that went wrong. Any thread may set it or read it, with no lock.
class Fault {
public:
    void set(Status status, Harm harm = Harm::loss) {
        Slot& slot = slots_[static_cast<std::size_t>(harm)];
        if (slot.claimed.exchange(true)) return;
        slot.status = std::move(status);
        slot.ready.store(true, std::memory_order_release);
    }

    /// Leaves out what did less harm than `least`.
    Status get(Harm least = Harm::none) const {
        for (std::size_t i = slots_.size(); i-- > static_cast<std::size_t>(least);) {
            if (slots_[i].ready.load(std::memory_order_acquire)) return slots_[i].status;
        }
        return {};
    }

    /// Runs `work`, and keeps what it throws. Returns whether it ran to its end.
    template <class Work>
    bool guard(Work&& work, Harm harm = Harm::loss) {
        try {
            work();
            return true;
        } catch (const formats::Error& error) {
            set(error.status(), harm);
        } catch (const std::bad_alloc&) {
            set({Code::limit, "the recorder ran out of memory"}, harm);
        } catch (const std::exception& error) {
            set({Code::io, std::string("the recorder failed: ") + error.what()}, harm);
        }
        return false;
    }

private:
    struct Slot {
        std::atomic<bool> claimed = false;
        std::atomic<bool> ready = false;
        Status status;
    };

    std::array<Slot, static_cast<std::size_t>(Harm::end) + 1> slots_;
};

}  // namespace forkpoint::detail
