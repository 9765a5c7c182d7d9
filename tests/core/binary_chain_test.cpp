#include "route/binary_chain.hpp"

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <random>

namespace interopbench {
namespace {

/// Two queues that run their waits and signals at any pace, on semaphores that enforce the binary rules.
class TwoQueues {
 public:
  void take_turn(std::size_t side, std::uint64_t after) {
    Side& own = mode_.at(side);
    Side& other = mode_.at(1 - side);
    enqueue_signal(1 - side, other.chain.overdue_signal(after, own.chain.waited()));
    while (const auto slot = other.chain.next_wait(after, own.issued + 1))
      own.queue.push_back({Op::wait, 1 - side, *slot});
    own.queue.push_back({Op::work, 1 - side, after});
    enqueue_signal(side, own.chain.signal(++own.issued, other.chain.waited()));
  }

  bool advance(std::size_t side) {
    Side& own = mode_.at(side);
    if (own.queue.empty()) return false;
    const Op op = own.queue.front();
    Side& owner = mode_.at(op.owner);
    if (op.kind == Op::work) {
      EXPECT_GE(owner.finished, op.number) << "work ran before what it depends on";
      ++own.finished;
    } else if (op.kind == Op::signal) {
      EXPECT_FALSE(owner.signalled.at(op.number)) << "a semaphore was signalled twice";
      owner.signalled.at(op.number) = true;
    } else {
      if (!owner.signalled.at(op.number)) return false;
      owner.signalled.at(op.number) = false;
    }
    own.queue.pop_front();
    return true;
  }

  [[nodiscard]] std::uint64_t issued(std::size_t side) const { return mode_.at(side).issued; }
  [[nodiscard]] std::uint64_t finished(std::size_t side) const { return mode_.at(side).finished; }
  [[nodiscard]] std::size_t semaphores(std::size_t side) const { return mode_.at(side).signalled.size(); }

 private:
  struct Op {
    enum { wait, work, signal } kind;
    std::size_t owner;
    std::uint64_t number;
  };
  struct Side {
    BinaryChain chain;
    std::deque<Op> queue;
    std::deque<bool> signalled;
    std::uint64_t issued = 0;
    std::uint64_t finished = 0;
  };

  void enqueue_signal(std::size_t side, std::optional<std::size_t> slot) {
    if (!slot) return;
    Side& own = mode_.at(side);
    if (*slot == own.signalled.size()) own.signalled.push_back(false);
    own.queue.push_back({Op::signal, side, *slot});
  }

  std::array<Side, 2> mode_;
};

TEST(BinaryChains, StayBoundedWhenOneSideNeverDependsOnTheOther) {
  TwoQueues queues;
  for (int frame = 0; frame < 2000; ++frame) {
    queues.take_turn(0, 0);
    queues.take_turn(1, queues.issued(0));
    while (queues.advance(0) || queues.advance(1)) {
    }
  }
  EXPECT_EQ(queues.finished(1), 2000U);
  EXPECT_LE(queues.semaphores(0) + queues.semaphores(1), 2 * BinaryChain::most_pending);
}

TEST(BinaryChains, OrderWorkAndNeverSignalTwiceOrDeadlock) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 40; ++trial) {
    TwoQueues queues;
    const std::uint64_t lag = random() % 9;
    for (int burst = 0; burst < 60; ++burst) {
      const std::size_t side = burst % 2;
      for (auto turns = random() % 10 == 0 ? 200 : 1 + random() % 2; turns > 0; --turns) {
        const std::uint64_t newest = queues.issued(1 - side);
        queues.take_turn(side, newest - std::min(newest, lag));
        for (auto steps = random() % 6; steps > 0; --steps) queues.advance(random() % 2);
      }
    }
    while (queues.advance(0) || queues.advance(1)) {
    }
    for (const std::size_t side : {0U, 1U}) {
      ASSERT_EQ(queues.finished(side), queues.issued(side)) << "deadlock in trial " << trial;
      // A burst's semaphores come free once its side has caught up with the reply.
      EXPECT_LE(queues.semaphores(side), (lag + 2) * (BinaryChain::most_pending + 1));
    }
  }
}

}  // namespace
}  // namespace interopbench
