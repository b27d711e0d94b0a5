// A kernel estimate of the density of noise that may have been rounded or censored.
#pragma once

#include <cstddef>
#include <vector>

namespace paralingam::additive {

// What a recorded value stands for: anything from so far below it to so far above.
struct Cell {
  double below;
  double above;
};

// The residuals are in the units of the cells. There is a cell for each, or none.
struct Residuals {
  const double* values;
  std::size_t count;
  const std::vector<Cell>& cells;
  // Of the noise.
  double deviation;
  // The independent rows among them.
  std::size_t effective;
};

class NoiseShape {
 public:
  explicit NoiseShape(const Residuals& residuals);

  // Log likelihoods, as Gaussian noise and with the estimated density. A censored row counts by its
  // probability, and any other by its mean density.
  double gaussian() const { return gaussian_; }
  double estimated() const { return estimated_; }

  // The probability of each of a row of bins, which are centred on `first` and every `width` from
  // there. Both are in deviations.
  const std::vector<double>& masses() const { return masses_; }
  double first() const { return first_; }
  double width() const { return width_; }

 private:
  // From the start of the first bin, in bins.
  struct Span {
    double from;
    double to;
  };

  void lay_out_bins(const Residuals& residuals);
  void sort_rows(const Residuals& residuals);
  // Adds the spans' rows to `counts`, as the present masses share them out. Returns their log
  // likelihood.
  double share_out(std::vector<double>& counts) const;
  void smooth(const std::vector<double>& counts);

  double width_;
  double first_ = 0;
  std::vector<double> masses_;
  // Of the rows that are points, or in cells far narrower than the kernel.
  std::vector<double> points_;
  std::vector<Span> spans_;
  double gaussian_ = 0;
  double estimated_ = 0;
};

}  // namespace paralingam::additive
