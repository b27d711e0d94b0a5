#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace paralingam {

// How fast a variable's partial score has been rising in one iteration. It only sizes the rounds.
class Pace {
 public:
  void begin_round(double score, std::size_t tests) {
    score_before_ = score;
    earlier_tests_ = tests_;
    tests_ += static_cast<double>(tests);
  }

  void end_round(double score) {
    // So one or two harmless partners do not make a variable look finished.
    const double memory = earlier_tests_ > 0 ? 2 : 0;
    harm_per_test_ =
        (score - score_before_ + memory * harm_per_test_) / (tests_ - earlier_tests_ + memory);
  }

  double harm_per_test() const { return harm_per_test_; }

  // The most tests that the next round may give it.
  double step(double growth) const { return std::ceil(growth * tests_); }

  std::size_t tests_to_gain(double harm, double most) const {
    const double count = harm < most * harm_per_test_ ? harm / harm_per_test_ : most;
    return static_cast<std::size_t>(std::max(count, 1.0));
  }

 private:
  double tests_ = 0;
  double earlier_tests_ = 0;
  double score_before_ = 0;
  double harm_per_test_ = 0;
};

}  // namespace paralingam
