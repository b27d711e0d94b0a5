#pragma once

#include <algorithm>
#include <memory>

#include "cpu/kernels.h"

namespace paralingam {

// Columns aligned and spaced as the kernels need. They start unwritten, so that the threads that
// fill them also take the page faults.
template <typename Real>
class Columns {
 public:
  Columns(std::size_t rows, std::size_t count)
      : rows_(rows),
        stride_(round_up(rows, kRowStep) + kStagger),
        storage_(new Real[stride_ * count + kColumnAlignment / sizeof(Real)]) {
    void* start = storage_.get();
    std::size_t slack = kColumnAlignment;
    first_ = static_cast<Real*>(std::align(kColumnAlignment, 0, start, slack));
  }

  Real* operator[](std::size_t column) const { return first_ + column * stride_; }

  void clear_padding(std::size_t column) {
    std::fill((*this)[column] + rows_, (*this)[column + 1], Real{0});
  }

 private:
  // Keeps columns whose length is a power of two out of each other's cache sets.
  static constexpr std::size_t kStagger = kColumnAlignment / sizeof(Real);

  std::size_t rows_;
  std::size_t stride_;
  std::unique_ptr<Real[]> storage_;
  Real* first_;
};

}  // namespace paralingam
