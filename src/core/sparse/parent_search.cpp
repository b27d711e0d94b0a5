#include "sparse/parent_search.h"

namespace paralingam::sparse {

double ParentSearch::price_of_all(const Family& family) const {
  return rules_.price * rules_.tariff.surcharges(family.parents->size());
}

double ParentSearch::score(Family& family) {
  if (rules_.is_gaussian) return gaussian_score(family);
  return rules_.families.misfit(family, scratch_) + price_of_all(family);
}

Family& ParentSearch::with(const Family& family, Variable parent) {
  Variables parents = *family.parents;
  parents.insert(std::lower_bound(parents.begin(), parents.end(), parent), parent);
  return rules_.families.find(family.target, parents, scratch_);
}

Family& ParentSearch::without(const Family& family, Variable parent) {
  Variables parents = *family.parents;
  parents.erase(std::lower_bound(parents.begin(), parents.end(), parent));
  return rules_.families.find(family.target, parents, scratch_);
}

Variable ParentSearch::best_offer(Family& family, const Window& window, double least_gain) {
  const auto is_open = [&](Variable candidate) {
    return window.holds(candidate) && !rules_.is_derived[candidate];
  };
  const std::vector<Offer>& offers = rules_.families.offers(family, scratch_);
  for (const Offer offer : offers) {
    if (offer.gain <= least_gain) return kNoVariable;
    if (is_open(offer.candidate)) return offer.candidate;
  }
  if (offers.size() < Families::kMostOffers) return kNoVariable;
  // A hub's children can crowd its parents out of the offers that are remembered.
  return rules_.families.best_offer(family, least_gain, is_open, scratch_);
}

Family& ParentSearch::pruned(Family& start) {
  Family* family = &start;
  while (family->weakest != kNoVariable) {
    const std::size_t others = family->parents->size() - 1;
    if (others < rules_.constraints.most_parents &&
        family->weakest_loss >= rules_.price * rules_.tariff.surcharge(others)) {
      break;
    }
    family = &without(*family, family->weakest);
  }
  return *family;
}

// On the Gaussian score. At the limit on parents, an offer may replace one.
Family& ParentSearch::stepwise(Family& start, const Window& window) {
  for (Family* family = &pruned(start);;) {
    rules_.pool.checkpoint();
    const Variable offered = best_offer(*family, window, price_of_next(*family));
    if (offered == kNoVariable) return *family;
    Family& next = pruned(with(*family, offered));
    if (gaussian_score(next) > gaussian_score(*family) - kLeastImprovement) return *family;
    family = &next;
  }
}

Family& ParentSearch::improve(Family& start, const Window& window) {
  Family* best = &stepwise(start, window);
  if (rules_.is_gaussian) return *best;
  const auto takes = [&](Family& other) {
    if (score(other) > score(*best) - kLeastImprovement) return false;
    best = &other;
    return true;
  };
  const bool is_start_allowed = start.parents->size() <= rules_.constraints.most_parents;
  if (is_start_allowed && score(start) < score(*best) + kLeastImprovement) best = &start;
  // Steps that the Gaussian score calls close are put to the whole score.
  for (;;) {
    if (best->weakest_loss < 2 * rules_.price && takes(without(*best, best->weakest))) continue;
    if (best->parents->size() >= rules_.constraints.most_parents) return *best;
    const Variable offered = best_offer(*best, window, kTriedShare * price_of_next(*best));
    if (offered == kNoVariable || !takes(with(*best, offered))) return *best;
  }
}

}  // namespace paralingam::sparse
