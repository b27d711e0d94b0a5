// All that the search over orders knows of the data.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "common/table.h"

namespace paralingam::sparse {

// A variable that could join the parents, and by how much the quick misfit would then fall.
struct Offer {
  Variable candidate;
  float gain;
};

constexpr Offer kNoOffer = {kNoVariable, 0};

inline Offer first_of(const std::vector<Offer>& offers) {
  return offers.empty() ? kNoOffer : offers.front();
}

// A parent, and by how much the quick misfit would rise without it. That is never negative.
struct Removal {
  Variable parent;
  double loss;
};

using IsOpen = std::function<bool(Variable candidate)>;

// One variable's equation, fitted to one set of parents. Only one thread uses it.
//
// A misfit is finite, and less is better. It is twice the negative log likelihood, but for a
// constant that does not depend on the parents. The search adds one price for each parent, so an
// equation whose terms cost more than that adds the rest itself.
//
// Gains and losses only say which steps are worth a try, so they may be estimates. But the search
// never adds a candidate that is not offered, and drops a parent whose loss is under its price.
class FamilyFit {
 public:
  virtual ~FamilyFit() = default;

  // Steers the steps, and is asked of every family. It may be misfit() itself.
  virtual double quick_misfit() const = 0;

  // Decides between graphs. It is asked of far fewer families, and so may read the rows.
  virtual double misfit() const = 0;

  // Do the parents determine the variable? It then has no offers, and becomes no one's parent.
  virtual bool is_exact() const = 0;

  // One for each parent, least loss first.
  virtual std::vector<Removal> removals() const = 0;

  // Of the open candidates that would gain more than `least_gain`, the `most` best, best first.
  // None is a parent already. A gain does not depend on the arguments. `most` is at least 1, and
  // neither the variable itself nor a sink is ever open.
  virtual std::vector<Offer> offers(double least_gain, std::size_t most,
                                    const IsOpen& is_open) const = 0;

  // These two follow from those above, but a fit may know a shorter way.

  // The first of the removals that is not in `kept`, which ascends.
  virtual Removal weakest(const Variables& kept) const {
    for (const Removal removal : removals()) {
      if (!std::binary_search(kept.begin(), kept.end(), removal.parent)) return removal;
    }
    return {kNoVariable, kUnbounded};
  }

  // The best offer if just `candidates` are open, or kNoOffer.
  virtual Offer best_of(const Variables& candidates, double least_gain) const {
    return first_of(offers(least_gain, 1, [&](Variable other) {
      return std::find(candidates.begin(), candidates.end(), other) != candidates.end();
    }));
  }
};

// How well each set of parents explains one variable. Several threads may call it at once.
class LocalScore {
 public:
  virtual ~LocalScore() = default;

  // How many independent rows its misfits count.
  virtual std::size_t effective_rows() const = 0;

  // `parents` ascend, hold no sink, and outlive the result. A prior may require ones that are
  // constant or collinear. The same parents must give the same bits, since the search remembers
  // answers. Work that can take long must call the pool's checkpoint().
  virtual std::unique_ptr<FamilyFit> fit(const Variables& parents) const = 0;

  // With fewer candidates than this, its fits' best_of() takes far less time than their offers().
  virtual std::size_t few_candidates() const { return 0; }

  // The same score but for rounding, which is quicker for sets near `parents`. It may be null, may
  // borrow the first score from which it came, and may store a number for each pair of parents and
  // two for each variable.
  virtual std::unique_ptr<LocalScore> anchored_at(const Variables& /*parents*/) const {
    return nullptr;
  }
};

// By variable.
using LocalScores = std::vector<const LocalScore*>;

}  // namespace paralingam::sparse
