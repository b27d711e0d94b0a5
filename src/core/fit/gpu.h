#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/device.h"

namespace paralingam {

// What one process knows of its GPU. Only require() and find_room() touch it.
class Gpu {
 public:
  // The cards that may be used, by CUDA's numbers and in order of preference. Empty allows all.
  void allow(std::vector<int> cards) { choice_.cards = std::move(cards); }

  // Starts that many cards further along, so that workers 0, 1, ... go round the cards.
  void take_turn(std::size_t worker) { choice_.turn = worker; }

  // Gives the calling thread the first allowed card that is neither busy nor full, and keeps to it
  // until the choice changes. A card is checked against the CPU when it is opened. Throws
  // DeviceError.
  const DeviceInfo& require();

  // Calls `allocate` on that card. If it lacks the memory, moves to another that has it.
  void find_room(const std::function<void()>& allocate);

  // Its start-up has been paid for.
  bool is_open() const { return info_ && opened_for_ == choice_; }

 private:
  struct Choice {
    std::vector<int> cards;
    std::size_t turn = 0;

    bool operator==(const Choice& other) const {
      return cards == other.cards && turn == other.turn;
    }
  };

  void open();

  Choice choice_;
  Choice opened_for_;
  std::optional<DeviceInfo> info_;
  // The process that started CUDA. Its forked children cannot use it.
  std::optional<long> owner_;
};

}  // namespace paralingam
