#pragma once

#include <algorithm>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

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
    ask_for_large_pages(stride_ * count * sizeof(Real));
  }

  Real* operator[](std::size_t column) const { return first_ + column * stride_; }

  void clear_padding(std::size_t column) {
    std::fill((*this)[column] + rows_, (*this)[column + 1], Real{0});
  }

 private:
  // The processor's prefetching stops at the end of each page.
  void ask_for_large_pages([[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t kPage = std::size_t{1} << 21;
    void* start = first_;
    if (std::align(kPage, kPage, start, bytes))
      madvise(start, bytes / kPage * kPage, MADV_HUGEPAGE);
#endif
  }

  // Keeps columns whose length is a power of two out of each other's cache sets.
  static constexpr std::size_t kStagger = kColumnAlignment / sizeof(Real);

  std::size_t rows_;
  std::size_t stride_;
  std::unique_ptr<Real[]> storage_;
  Real* first_;
};

}  // namespace paralingam
