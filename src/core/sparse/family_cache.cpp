#include "sparse/family_cache.h"

#include "sparse/edge_penalty.h"

namespace paralingam::sparse {
namespace {

constexpr std::size_t kMostBytes = std::size_t{128} << 20;
constexpr std::size_t kLeastAnchoredParents = 16;
constexpr double kAnchorBytes = 256 << 20;
// With the tables' free slots and the allocator's records.
constexpr std::size_t kFamilyBytes = 224;
constexpr std::size_t kBestOfferBytes = 48;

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

const FamilyFit& FamilyCache::fit_of(const Family& family, LastFits& last_fits) const {
  for (std::size_t k = 0; k < LastFits::kCount; ++k) {
    if (last_fits.families[k] == &family) return *last_fits.fits[k];
  }
  pool_.checkpoint();
  const std::size_t place = last_fits.oldest++ % LastFits::kCount;
  last_fits.fits[place] = fit(family.target, family.parents);
  last_fits.families[place] = &family;
  return *last_fits.fits[place];
}

template <typename MakeParents>
Family& FamilyCache::find(Variable target, Key key, const MakeParents& make_parents,
                          LastFits& last_fits) {
  const auto lock = locked(target);
  if (const auto* known = buckets_[target].families.find(key)) return **known;
  auto family = std::make_unique<Family>();
  family->target = target;
  family->key = key;
  family->parents = make_parents();
  describe(*family, last_fits);
  bytes_ += kFamilyBytes + family->parents.size() * sizeof(Variable);
  return *buckets_[target].families.add(key, std::move(family));
}

void FamilyCache::describe(Family& family, LastFits& last_fits) const {
  const std::size_t rows = scores_[family.target]->effective_rows();
  for (std::size_t others = 0; others < family.parents.size(); ++others) {
    family.last_factor = small_sample_factor(rows, others);
    family.all_factors += family.last_factor;
  }
  family.next_factor = small_sample_factor(rows, family.parents.size());
  const FamilyFit& fit = fit_of(family, last_fits);
  family.quick_misfit = fit.quick_misfit();
  family.weakest = fit.weakest(constraints_.required[family.target]);
}

Family& FamilyCache::find(Variable target, const Variables& parents, LastFits& last_fits) {
  Key key = 0;
  for (const Variable parent : parents) key += key_of(parent);
  return find(
      target, key, [&] { return parents; }, last_fits);
}

Family& FamilyCache::with(const Family& family, Variable parent, LastFits& last_fits) {
  const auto make_parents = [&] {
    Variables parents(family.parents.size() + 1);
    std::merge(family.parents.begin(), family.parents.end(), &parent, &parent + 1, parents.begin());
    return parents;
  };
  return find(family.target, family.key + key_of(parent), make_parents, last_fits);
}

Family& FamilyCache::without(const Family& family, Variable parent, LastFits& last_fits) {
  const auto make_parents = [&] {
    Variables parents(family.parents.size() - 1);
    std::remove_copy(family.parents.begin(), family.parents.end(), parents.begin(), parent);
    return parents;
  };
  return find(family.target, family.key - key_of(parent), make_parents, last_fits);
}

void FamilyCache::fill_misfit(Family& family, LastFits& last_fits) {
  const auto lock = locked(family.target);
  if (family.has_misfit) return;
  family.misfit = fit_of(family, last_fits).misfit();
  family.has_misfit.store(true, std::memory_order_release);
}

void FamilyCache::fill_offers(Family& family, LastFits& last_fits) {
  const auto lock = locked(family.target);
  if (family.has_offers) return;
  family.offers = fit_of(family, last_fits).offers(least_gain_, kMostOffers, [&](Variable other) {
    return constraints_.allows(other, family.target);
  });
  bytes_ += family.offers.size() * sizeof(Offer);
  family.has_offers.store(true, std::memory_order_release);
}

Variable FamilyCache::best_offer(Family& family, const Predecessors& predecessors,
                                 double least_gain, LastFits& last_fits) {
  const bool are_few = predecessors.limit < score_of(family.target).few_candidates();
  if (!are_few) {
    for (const Offer offer : offers(family, last_fits)) {
      if (offer.gain <= least_gain) return kNoVariable;
      if (predecessors.holds(offer.candidate)) return offer.candidate;
    }
    // Otherwise a hub's children may have crowded its parents out.
    if (family.offers.size() < kMostOffers) return kNoVariable;
  }
  const Offer best = best_among(family, predecessors, are_few, last_fits);
  return best.gain > least_gain ? best.candidate : kNoVariable;
}

Offer FamilyCache::best_among(const Family& family, const Predecessors& predecessors, bool are_few,
                              LastFits& last_fits) {
  const auto lock = locked(family.target);
  KeyTable<Offer>& best_offers = buckets_[family.target].best_offers;
  const Key key = key_of(family.key) + 2 * predecessors.key() + static_cast<Key>(are_few);
  if (const Offer* known = best_offers.find(key)) return *known;
  const FamilyFit& fit = fit_of(family, last_fits);
  bytes_ += kBestOfferBytes;
  if (!are_few) {
    return best_offers.add(key, first_of(fit.offers(least_gain_, 1, [&](Variable other) {
                             return predecessors.holds(other) &&
                                    constraints_.allows(other, family.target);
                           })));
  }
  Variables candidates;
  candidates.reserve(predecessors.limit + 1);
  predecessors.for_each([&](Variable other) {
    if (constraints_.allows(other, family.target)) candidates.push_back(other);
  });
  return best_offers.add(key, fit.best_of(candidates, least_gain_));
}

void FamilyCache::anchor_at(const Family& family) {
  Bucket& bucket = buckets_[family.target];
  if (family.parents.size() < kLeastAnchoredParents || family.parents.size() > most_anchored_) {
    bucket.anchored = nullptr;
    bucket.anchor = 0;
  } else if (bucket.anchor != family.key) {
    bucket.anchored = score_of(family.target).anchored_at(family.parents);
    bucket.anchor = family.key;
  }
}

// The smaller families get theirs first.
void FamilyCache::plan_anchors(const std::vector<Family*>& families) {
  std::vector<std::size_t> counts(families.size() + 1, 0);
  for (const Family* family : families) ++counts[family->parents.size()];
  double bytes = 0;
  for (most_anchored_ = kLeastAnchoredParents; most_anchored_ < counts.size(); ++most_anchored_) {
    const std::size_t cells = most_anchored_ * most_anchored_ + 2 * families.size();
    bytes += static_cast<double>(counts[most_anchored_] * cells * sizeof(double));
    if (bytes > kAnchorBytes) break;
  }
  --most_anchored_;
}

void FamilyCache::need_offers_from(double gain) {
  if (gain >= least_gain_) return;
  // The price tends to fall a little further.
  least_gain_ = 0.85 * gain;
  for (Bucket& bucket : buckets_) {
    bucket.families.for_each([](const auto& family) { family->has_offers = false; });
    bucket.best_offers = {};
  }
}

void FamilyCache::forget(const std::vector<Family*>& kept) {
  if (bytes_ < kMostBytes) return;
  bytes_ = 0;
  for (const Family* family : kept) {
    Bucket& bucket = buckets_[family->target];
    std::unique_ptr<Family> owned = std::move(*bucket.families.find(family->key));
    bucket.families = {};
    bucket.best_offers = {};
    bucket.families.add(family->key, std::move(owned));
  }
}

}  // namespace paralingam::sparse
