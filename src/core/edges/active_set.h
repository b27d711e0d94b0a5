#pragma once

#include <algorithm>
#include <memory>

#include "edges/factor.h"

namespace paralingam {

// Scratch values, aligned for the kernels.
class Scratch {
 public:
  // What it held is lost, and the values are unwritten.
  double* make_room(std::size_t count) {
    if (count > capacity_) {
      storage_.reset(new double[count + kColumnAlignment / sizeof(double)]);
      void* start = storage_.get();
      std::size_t slack = kColumnAlignment;
      first_ = static_cast<double*>(std::align(kColumnAlignment, 0, start, slack));
      capacity_ = count;
    }
    return first_;
  }

 private:
  std::unique_ptr<double[]> storage_;
  double* first_ = nullptr;
  std::size_t capacity_ = 0;
};

// What the path expects of the knots to come. It decides only when work is done.
struct Forecast {
  // For each predictor, the lambda at which it would enter if no other did, or zero.
  const double* lambdas = nullptr;
  // Without exits, the path ends within so many entries.
  Index entries_left = 0;
};

// The linear algebra of one lasso path. Let the active predictors be Q U, with Q orthonormal. Let
// t = Q' y, and let U' v be the signed penalty weights. At any lambda, then,
//
//   the coefficients are U^-1 (t - lambda v), or coefficient() - lambda * shrinkage(),
//   the predictors' products with the residual are products() + lambda * product_slopes(),
//   the residual sum of squares is rss() + lambda^2 v'v.
class ActiveSet {
 public:
  virtual ~ActiveSet() = default;

  virtual void add(Index predictor, double signed_weight, Forecast forecast) = 0;
  virtual void remove(Index member) = 0;

  // In the order in which they came in, as indices into the regression's predictors.
  const std::vector<Index>& members() const { return members_; }
  Index size() const { return static_cast<Index>(members_.size()); }

  // The number of predictors, rounded up for the kernels. The padding is zero.
  Index width() const { return width_; }
  const double* products() const { return products_; }
  const double* product_slopes() const { return slopes_; }

  double coefficient(Index member) const { return -products_[width_ + member]; }
  double shrinkage(Index member) const { return slopes_[width_ + member]; }
  double rss() const { return rss_; }
  double rss_at(double lambda) const { return rss_ + lambda * lambda * v_squared_; }

 protected:
  // Empties the set, and leaves the products zero.
  void clear(const Regression& regression) {
    regression_ = &regression;
    members_.clear();
    members_.reserve(regression.size());
    width_ = static_cast<Index>(round_up(regression.size(), kProductStep));
    products_ = storage_.make_room(4 * width_);
    slopes_ = products_ + 2 * width_;
    std::fill_n(products_, 4 * width_, 0);
    rss_ = regression.rss() + regression.response().squaredNorm();
    v_squared_ = 0;
  }

  const Regression* regression_ = nullptr;
  std::vector<Index> members_;
  Index width_ = 0;
  // Each has a value for every predictor, and from width_ on one for every member.
  double* products_ = nullptr;
  double* slopes_ = nullptr;
  double rss_ = 0;
  double v_squared_ = 0;

 private:
  Scratch storage_;
};

}  // namespace paralingam
