#include "additive/terms.h"

#include <algorithm>

#include "sparse/edge_penalty.h"
#include "sparse/sample.h"

namespace paralingam::additive {
namespace {

using sparse::eliminate;
using sparse::kLeastVariance;

// A block's columns are screened one by one, which can understate its gain.
constexpr double kScreeningSlack = 1.3;

}  // namespace

TermRegression::TermRegression(const Design& design, Variable target, const Variables& parents)
    : design_(design),
      target_(target),
      parents_(parents),
      own_(design.own_rows(target)),
      rows_(static_cast<double>(design.rows_of(target).effective)),
      shapes_(parents.size(), 0) {
  refit();
  widen_terms();
  while (narrow_a_term()) refit();
}

const double* TermRegression::own_correlations(std::size_t column) const {
  for (const auto& [number, row] : held_) {
    if (number == column) return row->data();
  }
  return held_.emplace_back(column, own_->correlations(column)).second->data();
}

std::size_t TermRegression::width_of(std::size_t term, std::size_t shape) const {
  return basis_of(term).is_constant() ? 0 : basis_of(term).widths[shape];
}

double TermRegression::price_of(std::size_t columns, std::size_t terms) const {
  const double extra =
      static_cast<double>(columns * design_.basis(target_).responses) - static_cast<double>(terms);
  return std::max(extra, 0.0) * design_.setting().column_price *
         sparse::small_sample_factor(static_cast<std::size_t>(rows_), columns);
}

std::size_t TermRegression::columns_of(const Shapes& shapes) const {
  std::size_t columns = 0;
  for (std::size_t term = 0; term < shapes.size(); ++term) columns += width_of(term, shapes[term]);
  return columns;
}

double TermRegression::price_of(const Shapes& shapes) const {
  return price_of(columns_of(shapes), shapes.size());
}

double TermRegression::price_of_term(const Shapes& shapes, std::size_t term) const {
  const std::size_t columns = columns_of(shapes);
  return price_of(columns, shapes.size()) -
         price_of(columns - width_of(term, shapes[term]), shapes.size() - 1);
}

// The correlations of a candidate's column with those in use, and then with the responses.
void TermRegression::gather(std::size_t column, std::vector<double>& products) const {
  products.resize(columns_.size() + design_.basis(target_).responses + 1);
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    products[k] = correlations(columns_[k])[column];
  }
  for (std::size_t k = 0; k < design_.basis(target_).responses; ++k) {
    products[columns_.size() + k] = correlations(design_.first_column(target_) + k)[column];
  }
}

void TermRegression::add_columns(std::size_t term, std::size_t begin, std::size_t end) {
  whitener_.truncate(columns_.size());
  std::vector<double> products;
  for (std::size_t k = begin; k < end; ++k) {
    const std::size_t column = design_.first_column(parents_[term]) + k;
    gather(column, products);
    products[columns_.size()] = inner_correlation(column, column);
    whitener_.add(products.data(), kLeastVariance / 100);
    columns_.push_back(column);
    terms_.push_back(term);
  }
}

void TermRegression::add_responses() {
  variances_.resize(design_.basis(target_).responses);
  for (std::size_t response = 0; response < variances_.size(); ++response) {
    const std::size_t first = design_.first_column(target_);
    const double* own = correlations(first + response);
    std::vector<double> products(columns_.size() + response + 1);
    for (std::size_t k = 0; k < columns_.size(); ++k) products[k] = own[columns_[k]];
    for (std::size_t k = 0; k <= response; ++k) {
      products[columns_.size() + k] = inner_correlation(first + k, first + response);
    }
    variances_[response] = std::max(whitener_.add(products.data(), kLeastVariance), kLeastVariance);
  }
}

void TermRegression::refit() {
  design_.setting().rows.pool.checkpoint();
  columns_.clear();
  terms_.clear();
  whitener_.truncate(0);
  for (std::size_t term = 0; term < shapes_.size(); ++term) {
    add_columns(term, 0, width_of(term, shapes_[term]));
  }
  add_responses();
}

// A column takes from the responses' generalised variance the share that they take from its own.
TermRegression::Widening TermRegression::best_widening(Variable variable, std::size_t present,
                                                       Scratch& scratch) const {
  const Basis& basis = design_.basis(variable);
  const std::size_t side = basis.columns.size() - present;
  const std::size_t size = whitener_.size();
  scratch.loadings.resize(side * size);
  scratch.before.resize(side * side);
  scratch.after.resize(side * side);
  for (std::size_t a = 0; a < side; ++a) {
    const std::size_t first = design_.first_column(variable) + present;
    gather(first + a, scratch.products);
    double* own = &scratch.loadings[a * size];
    for (std::size_t i = 0; i < size; ++i) own[i] = whitener_.loading(i, scratch.products.data());
    for (std::size_t b = 0; b <= a; ++b) {
      const double* other = &scratch.loadings[b * size];
      const std::size_t used = columns_.size();
      const double left =
          inner_correlation(first + a, first + b) - std::inner_product(own, own + used, other, 0.0);
      scratch.before[a * side + b] = left;
      scratch.after[a * side + b] =
          left - std::inner_product(own + used, own + size, other + used, 0.0);
    }
  }
  const double least_share =
      kLeastVariance / *std::max_element(variances_.begin(), variances_.end());
  const double paid = price_of(columns_.size(), parents_.size());
  Widening best = {0, -HUGE_VAL};
  double share = 1;
  std::size_t done = 0;
  for (std::size_t shape = 0; shape < basis.widths.size(); ++shape) {
    if (basis.widths[shape] <= present) continue;
    for (; done < basis.widths[shape] - present && share > least_share; ++done) {
      const std::size_t pivot = done * side + done;
      if (scratch.before[pivot] < kLeastVariance) continue;
      share *= scratch.after[pivot] / scratch.before[pivot];
      eliminate(scratch.before.data(), side, done);
      eliminate(scratch.after.data(), side, done);
    }
    const double price =
        price_of(columns_.size() + basis.widths[shape] - present, parents_.size() + (present == 0));
    const double gain = -rows_ * std::log(std::max(share, least_share)) - (price - paid);
    if (gain > best.gain) best = {shape, gain};
  }
  return best;
}

double TermRegression::loss_of(std::size_t term, std::size_t first, Scratch& scratch) const {
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    const bool is_own = terms_[k] == term && whitener_.row(k)[k] != 0;
    if (is_own && columns_[k] >= design_.first_column(parents_[term]) + first) places.push_back(k);
  }
  // A response that is met exactly has no row in the whitener, so it gets one at the least
  // variance.
  std::vector<std::vector<double>> exact;
  for (std::size_t response = 0; response < variances_.size(); ++response) {
    if (variances_[response] <= kLeastVariance) exact.push_back(weights_of(response));
  }
  const std::size_t side = places.size();
  scratch.before.resize(side * side);
  scratch.after.resize(side * side);
  for (std::size_t a = 0; a < side; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const std::size_t cell = a * side + b;
      scratch.before[cell] = whitener_.inverse(places[a], places[b], 0, columns_.size());
      scratch.after[cell] =
          scratch.before[cell] +
          whitener_.inverse(places[a], places[b], columns_.size(), whitener_.size());
      for (const std::vector<double>& weights : exact) {
        scratch.after[cell] += weights[places[a]] * weights[places[b]] / kLeastVariance;
      }
    }
  }
  double ratio = 1;
  for (std::size_t a = 0; a < side && scratch.before[a * side + a] > 0; ++a) {
    ratio *= scratch.after[a * side + a] / scratch.before[a * side + a];
    eliminate(scratch.before.data(), side, a);
    eliminate(scratch.after.data(), side, a);
  }
  return ratio > 1 ? rows_ * std::log(std::min(ratio, 1e300)) : 0;
}

// Each pass takes the terms that would gain, best first, and tries each again beside those before.
void TermRegression::widen_terms() {
  Scratch scratch;
  const auto widening = [&](std::size_t term) {
    const std::size_t present = width_of(term, shapes_[term]);
    if (is_exact() || present == basis_of(term).columns.size()) return Widening{0, 0};
    return best_widening(parents_[term], present, scratch);
  };
  for (;;) {
    design_.setting().rows.pool.checkpoint();
    std::vector<std::pair<double, std::size_t>> gaining;
    for (std::size_t term = 0; term < shapes_.size(); ++term) {
      const double gain = widening(term).gain;
      if (gain > 0) gaining.emplace_back(-gain, term);
    }
    if (gaining.empty()) return;
    std::sort(gaining.begin(), gaining.end());
    for (const auto& [first_gain, term] : gaining) {
      const Widening best = widening(term);
      if (!(best.gain > 0)) continue;
      add_columns(term, width_of(term, shapes_[term]), width_of(term, best.shape));
      shapes_[term] = best.shape;
      add_responses();
    }
  }
}

bool TermRegression::narrow_a_term() {
  Scratch scratch;
  double best_gain = 0;
  Shapes best = shapes_;
  for (std::size_t term = 0; term < shapes_.size(); ++term) {
    for (std::size_t shape = 0; shape < shapes_[term]; ++shape) {
      Shapes narrowed = shapes_;
      narrowed[term] = shape;
      const double gain =
          price_of(shapes_) - price_of(narrowed) - loss_of(term, width_of(term, shape), scratch);
      if (gain > best_gain) {
        best_gain = gain;
        best = narrowed;
      }
    }
  }
  shapes_ = best;
  return best_gain > 0;
}

double TermRegression::misfit() const {
  double misfit = price_of(columns_.size(), parents_.size());
  for (const double variance : variances_) misfit += rows_ * std::log(variance);
  return misfit;
}

bool TermRegression::is_exact() const {
  return std::all_of(variances_.begin(), variances_.end(),
                     [](double variance) { return variance <= kLeastVariance; });
}

std::vector<sparse::Removal> TermRegression::removals() const {
  Scratch scratch;
  std::vector<sparse::Removal> removals(parents_.size());
  for (std::size_t term = 0; term < parents_.size(); ++term) {
    removals[term] = {parents_[term], loss_of(term, 0, scratch) - price_of_term(shapes_, term)};
  }
  std::sort(removals.begin(), removals.end(), [](sparse::Removal a, sparse::Removal b) {
    return a.loss < b.loss || (a.loss == b.loss && a.parent < b.parent);
  });
  for (sparse::Removal& removal : removals) removal.loss = std::max(removal.loss, 0.0);
  return removals;
}

std::vector<double> TermRegression::weights_of(std::size_t response) const {
  const double* own = correlations(design_.first_column(target_) + response);
  std::vector<double> products(columns_.size());
  for (std::size_t k = 0; k < columns_.size(); ++k) products[k] = -own[columns_[k]];
  std::vector<double> weights = whitener_.solve(products.data(), columns_.size());
  weights.push_back(1);
  return weights;
}

std::vector<double> TermRegression::scan() const {
  std::vector<double> shares(round_up(design_.candidate_columns(), kRowStep), 0);
  ColumnPointers rows(columns_.size() + 1);
  for (std::size_t k = 0; k < columns_.size(); ++k) rows[k] = correlations(columns_[k]);
  for (std::size_t response = 0; response < variances_.size(); ++response) {
    if (variances_[response] <= kLeastVariance) continue;
    rows.back() = correlations(design_.first_column(target_) + response);
    const std::vector<double> weights = weights_of(response);
    const PartialScan partial = {rows.data(), columns_.size(), whitener_.row(0), weights.data(),
                                 kLeastVariance};
    const double factor = 1 / variances_[response];
    double explained[kRowStep];
    for (std::size_t first = 0; first < shares.size(); first += kRowStep) {
      design_.setting().rows.kernels.scan_candidates(partial, first, explained);
      for (std::size_t k = 0; k < kRowStep; ++k) shares[first + k] += explained[k] * factor;
    }
  }
  return shares;
}

std::vector<sparse::Offer> TermRegression::offers(double least_gain, std::size_t most,
                                                  const sparse::IsOpen& is_open) const {
  if (is_exact()) return {};
  const std::vector<double> shares = scan();
  const double paid = price_of(columns_.size(), parents_.size());
  // By width, the share of the variance that a new term must explain.
  std::vector<double> needed;
  const auto may_pay = [&](Variable candidate) {
    const double* own = &shares[design_.first_column(candidate)];
    for (const std::size_t width : design_.basis(candidate).widths) {
      while (needed.size() <= width) {
        const double price = price_of(columns_.size() + needed.size(), parents_.size() + 1) - paid;
        needed.push_back(-std::expm1(-(least_gain + price) / rows_) / kScreeningSlack);
      }
      if (std::accumulate(own, own + width, 0.0) > needed[width]) return true;
    }
    return false;
  };
  // No gain counts for more than the screen allows, or it would depend on `least_gain`.
  const auto screened_gain = [&](Variable candidate) {
    const double* own = &shares[design_.first_column(candidate)];
    double best = -HUGE_VAL;
    for (const std::size_t width : design_.basis(candidate).widths) {
      const double share = std::min(1.0, kScreeningSlack * std::accumulate(own, own + width, 0.0));
      const double price = price_of(columns_.size() + width, parents_.size() + 1) - paid;
      best = std::max(best, -rows_ * std::log1p(-share) - price);
    }
    return best;
  };
  Scratch scratch;
  std::vector<sparse::Offer> offers;
  for (const Variable candidate : design_.candidates()) {
    if (!may_pay(candidate) || !is_open(candidate) ||
        std::binary_search(parents_.begin(), parents_.end(), candidate)) {
      continue;
    }
    const double gain =
        std::min(best_widening(candidate, 0, scratch).gain, screened_gain(candidate));
    if (gain > least_gain) offers.push_back({candidate, static_cast<float>(gain)});
  }
  std::stable_sort(offers.begin(), offers.end(),
                   [](sparse::Offer a, sparse::Offer b) { return a.gain > b.gain; });
  offers.resize(std::min(most, offers.size()));
  return offers;
}

double TermRegression::deviation() const {
  return std::sqrt(variances_.front()) / factor(design_.first_column(target_));
}

Column TermRegression::residual() const {
  const std::size_t response = design_.first_column(target_);
  ColumnPointers sources(columns_.size() + 1, design_.column(response));
  std::vector<double> weights = weights_of(0);
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    sources[k] = design_.column(columns_[k]);
    weights[k] *= factor(columns_[k]) / factor(response);
  }
  Column residual = design_.setting().rows.zeros();
  design_.setting().rows.combine(residual, sources, weights.data());
  if (own_ == nullptr) return residual;
  own_->restrict(residual.data());
  const KeptRows& kept = *design_.basis(target_).kept;
  return kept.rows.taken(residual.data(), kept.numbers);
}

}  // namespace paralingam::additive
