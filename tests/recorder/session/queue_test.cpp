#include <gtest/gtest.h>

#include <forkpoint/xorshift.hpp>
#include <thread>

#include "recorder/pipeline/byte_queue.hpp"

namespace forkpoint::detail {
namespace {

Bytes queue_message(XorShift& random) {
    Bytes bytes(1 + random.below(90));
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.next());
    return bytes;
}

TEST(ByteQueue, DeliversEveryByteInOrderWhileItWrapsAndGrows) {
    constexpr int messages = 5000;
    ByteQueue queue(997);
    std::thread producer([&] {
        XorShift random(1);
        for (int i = 1; i <= messages; ++i) {
            const Bytes bytes = queue_message(random);
            while (queue.room() < bytes.size()) std::this_thread::sleep_for(std::chrono::microseconds(50));
            queue.write(bytes);
            queue.publish();
            if (i % 500 == 0) queue.grow(queue.capacity() + 131);
        }
    });
    XorShift random(1);
    int wrong = 0;
    for (int i = 0; i < messages; ++i) {
        const Bytes expected = queue_message(random);
        Bytes got(expected.size());
        while (!queue.has_data()) std::this_thread::sleep_for(std::chrono::microseconds(50));
        queue.read(got);
        queue.release(queue.read_position());
        wrong += got != expected;
    }
    producer.join();
    EXPECT_EQ(wrong, 0);
    EXPECT_FALSE(queue.has_data());
}

}  // namespace
}  // namespace forkpoint::detail
