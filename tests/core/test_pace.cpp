#include "common/table.h"
#include "harness.h"
#include "order/pace.h"

using namespace paralingam;
using namespace paralingam::testing;

TEST(a_pace_asks_for_no_more_tests_than_should_close_the_gap) {
  Pace pace;
  pace.begin_round(1, 8);
  pace.end_round(3);
  CHECK(pace.step(0.5) == 4);
  CHECK(pace.tests_to_gain(0.5, 4) == 2);
  CHECK(pace.tests_to_gain(0, 4) == 1);
  CHECK(pace.tests_to_gain(kUnbounded, 4) == 4);
}

TEST(a_variable_that_nothing_has_harmed_takes_whole_steps) {
  Pace pace;
  pace.begin_round(0, 6);
  pace.end_round(0);
  CHECK(pace.tests_to_gain(0, 3) == 3);
  CHECK(pace.tests_to_gain(kUnbounded, 3) == 3);
}
