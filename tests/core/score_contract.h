// What sparse/local_score.h asks of every score.
#pragma once

#include <algorithm>
#include <future>

#include "harness.h"
#include "sparse/local_score.h"

namespace paralingam::testing {

inline Variables with_parent(Variables parents, Variable parent) {
  parents.insert(std::lower_bound(parents.begin(), parents.end(), parent), parent);
  return parents;
}

inline Variables without_parent(Variables parents, Variable parent) {
  parents.erase(std::find(parents.begin(), parents.end(), parent));
  return parents;
}

inline void check_removals(const sparse::FamilyFit& fit, const Variables& parents) {
  Variables listed;
  double last_loss = 0;
  for (const sparse::Removal removal : fit.removals()) {
    CHECK(removal.loss >= last_loss);
    last_loss = removal.loss;
    listed.push_back(removal.parent);
  }
  std::sort(listed.begin(), listed.end());
  CHECK(listed == parents);
}

inline void check_offers(const sparse::FamilyFit& fit, const Variables& parents,
                         const sparse::IsOpen& is_open) {
  constexpr std::size_t kAll = 1000;
  const std::vector<sparse::Offer> all = fit.offers(0.01, kAll, is_open);
  CHECK(!fit.is_exact() || all.empty());
  for (std::size_t k = 0; k < all.size(); ++k) {
    CHECK(is_open(all[k].candidate) && all[k].gain > 0.01);
    CHECK(!std::binary_search(parents.begin(), parents.end(), all[k].candidate));
    CHECK(k == 0 || all[k].gain <= all[k - 1].gain);
  }
  const auto check_range = [&](const std::vector<sparse::Offer>& some, std::size_t first,
                               std::size_t end) {
    CHECK(some.size() == end - first);
    for (std::size_t k = first; k < end; ++k) {
      CHECK(some[k - first].candidate == all[k].candidate && some[k - first].gain == all[k].gain);
    }
  };
  if (all.size() < 2) return;
  check_range(fit.offers(0.01, 1, is_open), 0, 1);
  if (all[0].gain > all[1].gain) {
    check_range(fit.offers((all[0].gain + all[1].gain) / 2, kAll, is_open), 0, 1);
  }
  const auto but_best = [&](Variable other) { return is_open(other) && other != all[0].candidate; };
  check_range(fit.offers(0.01, kAll, but_best), 1, all.size());
}

inline void check_contract(const sparse::LocalScore& score, Variable target,
                           const Variables& parents) {
  auto misfits_elsewhere = std::async(std::launch::async, [&] {
    const auto again = score.fit(parents);
    const double misfit = again->misfit();
    return std::pair(again->quick_misfit(), misfit);
  });
  const auto fit = score.fit(parents);
  CHECK(score.effective_rows() > 0);
  CHECK(std::isfinite(fit->quick_misfit()) && std::isfinite(fit->misfit()));
  CHECK(misfits_elsewhere.get() == std::pair(fit->quick_misfit(), fit->misfit()));
  check_removals(*fit, parents);
  check_offers(*fit, parents, [&](Variable candidate) { return candidate != target; });
}

}  // namespace paralingam::testing
