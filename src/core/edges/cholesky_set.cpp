#include "edges/cholesky_set.h"

#include <algorithm>
#include <utility>

namespace paralingam {
namespace {

// Rows are allocated and subtracted in blocks of this many, a multiple of kProductStep.
constexpr Index kBlockRows = 32;
// The most drafts that one pass starts, and the most that it keeps from earlier ones.
constexpr Index kMostNewDrafts = 24;
constexpr Index kMostOldDrafts = 24;
// Rows with fewer values than this in all are read from cache as fast as they are used.
constexpr Index kValuesWorthDrafts = 4096;

}  // namespace

void CholeskySet::start(const Regression& regression) {
  clear(regression);
  copy_correlations(regression.target_position(), products_);
  rows_.clear();
  rows_.reserve(regression.size());
  drafted_.clear();
  rows_in_drafts_ = 0;
  const bool may_draft = width_ * width_ >= kValuesWorthDrafts;
  drafts_.resize(may_draft ? kMostNewDrafts + kMostOldDrafts : 1);
  // An odd number of steps keeps the rows out of each other's cache sets.
  const std::size_t stride = 2 * width_ + kProductStep;
  t_ = storage_.make_room(stride + drafts_.size() * (stride + kBlockRows));
  v_ = t_ + width_;
  for (std::size_t k = 0; k < drafts_.size(); ++k) drafts_[k] = t_ + (k + 1) * stride;
  multiples_ = drafts_.back() + stride;
}

void CholeskySet::add(Index predictor, double signed_weight, Forecast forecast) {
  const Index place = has_draft(predictor) ? place_of_draft(predictor) : draft(predictor, forecast);
  double* source = drafts_[place];
  subtract_rows(&source, &predictor, 1, rows_in_drafts_);
  source[width_ + size()] = 1;
  const double gain = 1 / std::sqrt(source[predictor]);
  const double t = t_[size()] = products_[predictor] * gain;
  const double v = v_[size()] = (signed_weight - slopes_[predictor]) * gain;
  kernels_.take_row(source, new_row(), length_of_row(size()), {gain, t, v}, products_, slopes_);
  rss_ -= t * t;
  v_squared_ += v * v;
  members_.push_back(predictor);
  drop_draft(place);
}

// Rotations gather the member into the last row, whose part in everything is then undone.
void CholeskySet::remove(Index member) {
  regression_->factor().pool.checkpoint();
  update_drafts();
  members_.erase(members_.begin() + member);
  for (Index k = member; k < size(); ++k) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(rows_[k][members_[k]], rows_[k + 1][members_[k]]);
    const auto rotate = [c = rotation.c(), s = rotation.s()](double& upper, double& lower) {
      const double old_upper = std::exchange(upper, c * upper - s * lower);
      lower = s * old_upper + c * lower;
    };
    for (Index j = 0; j < width_ + k + 2; ++j) rotate(rows_[k][j], rows_[k + 1][j]);
    rotate(t_[k], t_[k + 1]);
    rotate(v_[k], v_[k + 1]);
    rows_[k + 1][members_[k]] = 0;
  }
  const Index length = width_ + size() + 1;
  const auto close_gap = [&](double* row, Index end) {
    std::copy(row + width_ + member + 1, row + end, row + width_ + member);
    row[end - 1] = 0;
  };
  const auto restore = [&](double* row, double multiple) {
    Eigen::VectorXd::Map(row, length) += multiple * Eigen::VectorXd::Map(rows_.back(), length);
    close_gap(row, length);
  };
  restore(products_, t_[size()]);
  restore(slopes_, -v_[size()]);
  for (Index k = 0; k < draft_count(); ++k) restore(drafts_[k], rows_.back()[drafted_[k]]);
  for (Index k = member; k < size(); ++k) close_gap(rows_[k], width_ + k + 2);
  rss_ += t_[size()] * t_[size()];
  v_squared_ = Eigen::VectorXd::Map(v_, size()).squaredNorm();
  rows_.pop_back();
  rows_in_drafts_ = size();
}

// A row is padded with zeros to the length of its block's last.
Index CholeskySet::length_of_row(Index row) const {
  return width_ + std::min(width_, (row / kBlockRows + 1) * kBlockRows);
}

double* CholeskySet::new_row() {
  const auto row = static_cast<Index>(rows_.size());
  const Index block = row / kBlockRows;
  if (block == static_cast<Index>(blocks_.size())) blocks_.emplace_back();
  // A spare zero lets a removal rotate the block's last row with the longer one after it.
  const Index length = length_of_row(row);
  const Index stride = (length + static_cast<Index>(kProductStep)) | kProductStep;
  double* first = blocks_[block].make_room(std::min(kBlockRows, width_) * stride);
  rows_.push_back(first + row % kBlockRows * stride);
  rows_.back()[length] = 0;
  return rows_.back();
}

void CholeskySet::copy_correlations(Index position, double* target) const {
  const double* correlations = regression_->factor().correlations.col(position).data();
  if (regression_->takes_first_columns()) {
    std::copy_n(correlations, regression_->size(), target);
  } else {
    for (const Index predictor : regression_->predictors()) *target++ = correlations[predictor];
  }
}

// From the draft of each predictor, what the rows from `first_row` on account for.
void CholeskySet::subtract_rows(double* const* targets, const Index* predictors, Index count,
                                Index first_row) {
  if (count == 0) return;
  for (Index first = first_row, end = 0; first < size(); first = end) {
    end = std::min(size(), (first / kBlockRows + 1) * kBlockRows);
    for (Index row = first; row < end; ++row) {
      for (Index k = 0; k < count; ++k) {
        multiples_[k * kBlockRows + row - first] = rows_[row][predictors[k]];
      }
    }
    kernels_.subtract_products(targets, count,
                               {&rows_[first], static_cast<std::size_t>(end - first)}, multiples_,
                               kBlockRows, {0, width_ + round_up(end, kProductStep)});
  }
}

// Returns the place of the entrant's draft.
Index CholeskySet::draft(Index entrant, Forecast forecast) {
  if (size() * width_ < kValuesWorthDrafts) {
    drafted_.clear();
    rows_in_drafts_ = 0;
    start_draft(entrant);
    return 0;
  }
  regression_->factor().pool.checkpoint();
  const auto is_less_likely = [&](Index a, Index b) {
    return forecast.lambdas[a] < forecast.lambdas[b];
  };
  while (draft_count() > kMostOldDrafts) {
    drop_draft(std::min_element(drafted_.begin(), drafted_.end(), is_less_likely) -
               drafted_.begin());
  }
  // Where forecasts fail, passes follow each other closely, and so draft few.
  const Index knots_since = size() - rows_in_drafts_;
  const Index others = std::min({kMostNewDrafts - 1, 2 * knots_since, forecast.entries_left - 1});
  update_drafts();
  const Index place = draft_count();
  start_draft(entrant);
  if (others > 0) {
    for (const Index predictor : likeliest_without_draft(forecast.lambdas, others)) {
      start_draft(predictor);
    }
  }
  subtract_rows(&drafts_[place], &drafted_[place], draft_count() - place, 0);
  return place;
}

std::vector<Index> CholeskySet::likeliest_without_draft(const double* lambdas, Index count) const {
  std::vector<Index> likeliest;
  likeliest.reserve(count);
  double least = 0;
  for (Index k = 0, end = regression_->size(); k < end; ++k) {
    if (!(lambdas[k] > least) || has_draft(k)) continue;
    if (static_cast<Index>(likeliest.size()) < count) likeliest.push_back(k);
    auto place = likeliest.end() - 1;
    for (; place != likeliest.begin() && lambdas[place[-1]] < lambdas[k]; --place) {
      *place = place[-1];
    }
    *place = k;
    if (static_cast<Index>(likeliest.size()) == count) least = lambdas[likeliest.back()];
  }
  return likeliest;
}

Index CholeskySet::place_of_draft(Index predictor) const {
  return std::find(drafted_.begin(), drafted_.end(), predictor) - drafted_.begin();
}

void CholeskySet::start_draft(Index predictor) {
  double* row = drafts_[drafted_.size()];
  drafted_.push_back(predictor);
  copy_correlations(regression_->predictors()[predictor], row);
  std::fill(row + regression_->size(), row + 2 * width_, 0);
}

void CholeskySet::drop_draft(Index place) {
  drafted_[place] = drafted_.back();
  drafted_.pop_back();
  std::swap(drafts_[place], drafts_[drafted_.size()]);
}

void CholeskySet::update_drafts() {
  subtract_rows(drafts_.data(), drafted_.data(), draft_count(), rows_in_drafts_);
  rows_in_drafts_ = size();
}

}  // namespace paralingam
