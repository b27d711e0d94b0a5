// Which of several emulated cards a process takes.
#include <cuda_runtime.h>

#include "fit/gpu.h"
#include "harness.h"

using namespace paralingam;

namespace {

void start_machine(int cards, std::set<int> busy = {}) {
  shim::settings = {};
  shim::settings.cards = cards;
  shim::settings.busy_cards = std::move(busy);
}

// The card's number, or the cause of having none.
std::string card_for(std::vector<int> allowed, std::size_t worker = 0) {
  Gpu gpu;
  gpu.allow(std::move(allowed));
  gpu.take_turn(worker);
  try {
    const int index = gpu.require().index;
    CHECK(index == shim::settings.current_card);
    return std::to_string(index);
  } catch (const DeviceError& error) {
    return error.cause();
  }
}

}  // namespace

TEST(workers_go_round_the_allowed_cards_that_exist) {
  start_machine(3);
  std::string all, some;
  for (std::size_t worker = 0; worker < 5; ++worker) {
    all += card_for({}, worker);
    some += card_for({2, 7, 0}, worker);
  }
  CHECK(all == "01201");
  CHECK(some == "20202");
  CHECK(card_for({3}) == "unknown_device");
}

TEST(a_busy_card_is_passed_over_only_for_an_allowed_one) {
  start_machine(3, {0, 2});
  CHECK(card_for({}) == "1");
  CHECK(card_for({}, 2) == "1");
  CHECK(card_for({0}) == "device_busy");
  CHECK(card_for({2, 0}) == "device_busy");
}

TEST(a_full_card_is_passed_over_only_for_an_allowed_one) {
  start_machine(3, {1});
  shim::settings.full_cards = {0};
  CHECK(card_for({}) == "2");
  CHECK(card_for({0}) == "device_memory");
}

TEST(a_table_that_its_card_cannot_hold_goes_to_one_that_can) {
  const std::vector<double> values(400000);
  const auto take_table = [&] {
    Monitor silent;
    make_cuda_backend({values.data(), values.size() / 4, 4}, silent);
  };
  start_machine(3);
  shim::settings.largest_blocks = {{0, 1 << 20}, {1, 1 << 20}};
  Gpu gpu;
  CHECK(gpu.require().index == 0);
  gpu.find_room(take_table);
  CHECK(gpu.require().index == 2);

  shim::settings.largest_blocks[2] = 1 << 20;
  CHECK_THROWS(gpu.find_room(take_table), DeviceError);
  CHECK(gpu.require().index == 2 && shim::settings.current_card == 2);
  CHECK(shim::live_allocations == 0);
}

TEST(a_process_keeps_its_card_until_the_choice_changes) {
  start_machine(2, {0});
  Gpu gpu;
  CHECK(gpu.require().index == 1);
  // As if another library had turned to a card that came free.
  start_machine(2);
  gpu.allow({});
  CHECK(gpu.require().index == 1 && shim::settings.current_card == 1);

  gpu.allow({0});
  CHECK(!gpu.is_open());
  shim::settings.shuffle_error = 1e-7;
  CHECK_THROWS(gpu.require(), DeviceError);
  shim::settings.shuffle_error = 0;
  CHECK(gpu.require().index == 0 && shim::settings.current_card == 0);
}
