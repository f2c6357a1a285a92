#pragma once

#include <enet/enet.h>

#include <forkpoint/status.hpp>
#include <string_view>

namespace forkpoint::net {

/// Reads "HOST:PORT" and looks the host up, which may block. Starts ENet on first use.
Result<ENetAddress> resolve(std::string_view address);

/// As "1.2.3.4:5".
std::string address_text(const ENetAddress& address);

}  // namespace forkpoint::net
