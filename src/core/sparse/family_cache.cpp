#include "sparse/family_cache.h"

#include "sparse/edge_penalty.h"

namespace paralingam::sparse {
namespace {

constexpr std::size_t kMostBytes = std::size_t{128} << 20;
// With the map's node and the allocator's records.
constexpr std::size_t kFamilyBytes = 224;

}  // namespace

// A fit to the rows can hold a bucket for seconds, and the thread that waits may be the one that
// must answer interrupts.
std::unique_lock<std::mutex> FamilyCache::locked(Variable target) {
  std::unique_lock<std::mutex> lock(buckets_[target].mutex, std::defer_lock);
  while (!lock.try_lock()) {
    pool_.checkpoint();
    std::this_thread::yield();
  }
  return lock;
}

const FamilyFit& FamilyCache::fit_of(const Family& family, LastFit& last_fit) const {
  if (last_fit.family != &family) {
    last_fit = {&family, scores_[family.target]->fit(*family.parents)};
  }
  return *last_fit.fit;
}

Family& FamilyCache::find(Variable target, const Variables& parents, LastFit& last_fit) {
  Bucket& bucket = buckets_[target];
  const auto lock = locked(target);
  const auto [entry, is_new] = bucket.families.try_emplace(parents);
  Family& family = entry->second;
  if (!is_new) return family;
  family.target = target;
  family.parents = &entry->first;
  const std::size_t rows = scores_[target]->effective_rows();
  for (std::size_t others = 0; others < parents.size(); ++others) {
    family.last_factor = small_sample_factor(rows, others);
    family.all_factors += family.last_factor;
  }
  family.next_factor = small_sample_factor(rows, parents.size());
  const FamilyFit& fit = fit_of(family, last_fit);
  family.quick_misfit = fit.quick_misfit();
  for (const Removal removal : fit.removals()) {
    if (Constraints::holds(constraints_.required[target], removal.parent)) continue;
    family.weakest = removal;
    break;
  }
  bytes_ += kFamilyBytes + parents.size() * sizeof(Variable);
  return family;
}

double FamilyCache::misfit(Family& family, LastFit& last_fit) {
  const auto lock = locked(family.target);
  if (!family.misfit) family.misfit = fit_of(family, last_fit).misfit();
  return *family.misfit;
}

Variable FamilyCache::best_offer(const Family& family, double least_gain, const IsOpen& is_open,
                                 LastFit& last_fit) const {
  const std::vector<Offer> offers =
      fit_of(family, last_fit).offers(least_gain, 1, [&](Variable candidate) {
        return is_open(candidate) && constraints_.allows(candidate, family.target);
      });
  return offers.empty() ? kNoVariable : offers.front().candidate;
}

const std::vector<Offer>& FamilyCache::offers(Family& family, LastFit& last_fit) {
  const auto lock = locked(family.target);
  if (family.offers) return *family.offers;
  const auto is_allowed = [&](Variable candidate) {
    return constraints_.allows(candidate, family.target);
  };
  const std::vector<Offer>& offers =
      family.offers.emplace(fit_of(family, last_fit).offers(least_gain_, kMostOffers, is_allowed));
  bytes_ += offers.size() * sizeof(Offer);
  return offers;
}

void FamilyCache::need_offers_from(double gain) {
  if (gain >= least_gain_) return;
  // The price tends to fall a little further.
  least_gain_ = 0.85 * gain;
  for (Bucket& bucket : buckets_) {
    for (auto& [parents, family] : bucket.families) family.offers.reset();
  }
}

void FamilyCache::forget(const std::vector<Family*>& kept) {
  if (bytes_ < kMostBytes) return;
  bytes_ = 0;
  for (const Family* family : kept) {
    std::map<Variables, Family>& families = buckets_[family->target].families;
    auto node = families.extract(*family->parents);
    families.clear();
    families.insert(std::move(node));
  }
}

}  // namespace paralingam::sparse
