// Lets the R tests set up the emulated machine of a new process.
#include <cstdlib>

#include "cuda_runtime.h"

namespace {

void read_card(const char* variable, std::set<int>& cards) {
  if (const char* card = std::getenv(variable)) cards.insert(std::atoi(card));
}

shim::Settings from_environment() {
  shim::Settings settings;
  if (const char* cards = std::getenv("SHIM_CARDS")) settings.cards = std::atoi(cards);
  if (const char* call = std::getenv("SHIM_FAILING_CALL")) settings.failing_call = std::atol(call);
  read_card("SHIM_BUSY_CARD", settings.busy_cards);
  read_card("SHIM_FULL_CARD", settings.full_cards);
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible != nullptr && *visible == '\0') settings.cards = 0;
  return settings;
}

}  // namespace

shim::Settings shim::settings = from_environment();
