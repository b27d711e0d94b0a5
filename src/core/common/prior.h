#pragma once

#include <cstdint>

#include "common/table.h"

namespace paralingam {

// Borrowed p x p flags, column-major and [from, to]. The waits must be acyclic.
class Prior {
 public:
  enum Flag : std::uint8_t { kPrecedes = 1, kForbidden = 2, kRequired = 4 };

  Prior() = default;
  Prior(const std::uint8_t* flags, std::size_t variables) : flags_(flags), variables_(variables) {}

  bool empty() const { return flags_ == nullptr; }

  bool has(Flag flag, Variable from, Variable to) const {
    return !empty() && (flags_[to * variables_ + from] & flag) != 0;
  }

 private:
  const std::uint8_t* flags_ = nullptr;
  std::size_t variables_ = 0;
};

}  // namespace paralingam
