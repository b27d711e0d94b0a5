// The back ends that a test program puts through the conformance suite.
#pragma once

#include <functional>
#include <string>

#include "order/find_order.h"
#include "simulate.h"

namespace paralingam::testing {

struct Subject {
  std::string name;
  // The back end, and whatever it needs, lives for the call to `use`.
  std::function<void(Table table, const std::function<void(Backend&)>& use)> with_backend;
};

std::vector<Subject> subjects();

// The host shim is some thousand times slower than a GPU, and gets only the small cases.
bool runs_large_cases();

inline CausalOrder order_on(const Subject& subject, const Data& data,
                            SearchKind search = SearchKind::kBestFirst, Prior prior = {}) {
  CausalOrder order;
  subject.with_backend(data.table(), [&](Backend& backend) {
    Monitor silent;
    order = find_order(backend, data.rows, search, prior, silent);
  });
  return order;
}

}  // namespace paralingam::testing
