// A set of variables is known by the sum of their keys, which one addition updates. Two sets share
// a sum with a chance of 2^-64, which is taken as none.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "common/table.h"

namespace paralingam::sparse {

using Key = std::uint64_t;

// The mixing function of SplitMix64.
constexpr Key key_of(Key number) {
  Key key = (number + 1) * 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
  return key ^ (key >> 31);
}

// A hash table in one array, so that a look-up reads one line of memory.
template <typename Value>
class KeyTable {
 public:
  // Null if it is missing.
  Value* find(Key key) {
    if (slots_.empty()) return nullptr;
    Slot& slot = slot_for(marked(key));
    return slot.key != 0 ? &slot.value : nullptr;
  }

  // The key must be missing.
  Value& add(Key key, Value value) {
    if (2 * ++count_ > slots_.size()) grow();
    Slot& slot = slot_for(marked(key));
    slot = {marked(key), std::move(value)};
    return slot.value;
  }

  template <typename Use>
  void for_each(const Use& use) {
    for (Slot& slot : slots_) {
      if (slot.key != 0) use(slot.value);
    }
  }

 private:
  struct Slot {
    // 0 if it is free.
    Key key = 0;
    Value value = {};
  };

  static Key marked(Key key) { return key != 0 ? key : 1; }

  Slot& slot_for(Key key) {
    for (Key place = key;; ++place) {
      Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.key == key || slot.key == 0) return slot;
    }
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 16 : 2 * slots_.size());
    old.swap(slots_);
    for (Slot& slot : old) {
      if (slot.key != 0) slot_for(slot.key) = std::move(slot);
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace paralingam::sparse
