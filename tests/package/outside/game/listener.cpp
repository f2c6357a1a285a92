// Succeeds if the network library and ENet are linked and work.

#include <forkpoint/enet_transport.hpp>

int main() {
    const auto transport = forkpoint::EnetTransport::listen("127.0.0.1:0");
    return transport && (*transport)->port() != 0 ? 0 : 1;
}
