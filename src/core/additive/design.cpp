#include "additive/design.h"

namespace paralingam::additive {
namespace {

// A task correlates so many columns with as many others.
constexpr std::size_t kPanelColumns = 48;

}  // namespace

Design::Design(std::vector<const Basis*> bases, const std::vector<char>& is_sink,
               const Setting& setting, bool is_whole)
    : setting_(setting), bases_(std::move(bases)), first_columns_(bases_.size()) {
  for (const bool are_sinks : {false, true}) {
    for (Variable variable = 0; variable < bases_.size(); ++variable) {
      if ((is_sink[variable] != 0) != are_sinks) continue;
      const Basis& own = basis(variable);
      first_columns_[variable] = columns_.size();
      const std::size_t count = are_sinks ? own.responses : own.columns.size();
      for (std::size_t k = 0; k < count; ++k) columns_.push_back(own.columns[k].data());
      if (!are_sinks && !own.is_constant()) candidates_.push_back(variable);
    }
    if (!are_sinks) candidate_columns_ = columns_.size();
  }
  correlations_ = std::make_unique<Columns<double>>(candidate_columns_, columns_.size());
  for (std::size_t number = 0; number < columns_.size(); ++number) {
    setting.rows.pool.checkpoint();
    correlations_->clear_padding(number);
  }
  const std::size_t rights = divide_up(candidate_columns_, kPanelColumns);
  const std::size_t tasks = divide_up(columns_.size(), kPanelColumns) * rights;
  const auto task = [&](std::size_t k) {
    if (k / rights >= k % rights) correlate(k / rights * kPanelColumns, k % rights * kPanelColumns);
  };
  if (is_whole) {
    setting.rows.pool.run(tasks, 1, task);
  } else {
    for (std::size_t k = 0; k < tasks; ++k) task(k);
  }
  if (!setting.experiments.perturbed.empty()) leave_out_perturbed_rows(is_sink, is_whole);
}

void Design::leave_out_perturbed_rows(const std::vector<char>& is_sink, bool is_whole) {
  const Rows& rows = setting_.rows;
  sparse::CorrelatedColumns whole = {rows.count,   rows.effective,
                                     columns_,     candidate_columns_,
                                     {},           pointers_to(setting_.covariates),
                                     rows.kernels, rows.pool};
  for (std::size_t k = 0; k < columns_.size(); ++k) whole.correlations.push_back(correlations(k));
  std::vector<const sparse::RowNumbers*> left_out(bases_.size());
  for (Variable variable = 0; variable < bases_.size(); ++variable) {
    const KeptRows* kept = basis(variable).kept;
    if (kept != nullptr && (is_whole || is_sink[variable] != 0))
      left_out[variable] = &kept->left_out;
  }
  equation_rows_ = std::make_unique<sparse::EquationRows>(std::move(whole), left_out, is_whole);
}

bool Design::is_constant_in_own_rows(Variable variable) const {
  const sparse::OwnRows* own = own_rows(variable);
  for (std::size_t k = 0; k < basis(variable).responses; ++k) {
    if (own == nullptr || own->factor(first_column(variable) + k) > 0) return false;
  }
  return true;
}

void Design::correlate(std::size_t first_left, std::size_t first_right) {
  const auto panel = [&](std::size_t first, std::size_t end) {
    return ColumnPointers(columns_.begin() + first,
                          columns_.begin() + std::min(first + kPanelColumns, end));
  };
  const ColumnPointers lefts = panel(first_left, columns_.size());
  const ColumnPointers rights = panel(first_right, candidate_columns_);
  const std::vector<double> sums = setting_.rows.products(lefts, rights);
  for (std::size_t cell = 0; cell < sums.size(); ++cell) {
    const std::size_t left = first_left + cell / rights.size();
    const std::size_t right = first_right + cell % rights.size();
    const double value = sums[cell] / static_cast<double>(setting_.rows.count);
    (*correlations_)[left][right] = value;
    if (left < candidate_columns_) (*correlations_)[right][left] = value;
  }
}

}  // namespace paralingam::additive
