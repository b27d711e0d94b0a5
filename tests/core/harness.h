// A test runner that needs only a compiler, because GPU hosts often have nothing else.
#pragma once

#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string>

namespace paralingam::testing {

bool register_test(const char* name, void (*body)());

template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.precision(17);
  (stream << ... << parts);
  return stream.str();
}

// Names the case that is running, for the report if it fails.
void in_case(std::string description);

struct Failure {
  std::string message;
};

}  // namespace paralingam::testing

#define TEST(name)                                                                     \
  static void name();                                                                  \
  static const bool name##_is_known = paralingam::testing::register_test(#name, name); \
  static void name()

#define FAIL(...)                                                         \
  throw paralingam::testing::Failure {                                    \
    paralingam::testing::text(__FILE__, ":", __LINE__, ": ", __VA_ARGS__) \
  }

#define CHECK(condition)                \
  do {                                  \
    if (!(condition)) FAIL(#condition); \
  } while (false)

#define CHECK_NEAR(actual, expected, tolerance)                                               \
  do {                                                                                        \
    const double actual_value = (actual), expected_value = (expected), allowed = (tolerance); \
    if (!(std::fabs(actual_value - expected_value) <= allowed)) {                             \
      FAIL(#actual " is ", actual_value, ", not within ", allowed, " of ", expected_value);   \
    }                                                                                         \
  } while (false)

#define CHECK_THROWS(statement, Exception)         \
  do {                                             \
    try {                                          \
      statement;                                   \
    } catch (const Exception&) {                   \
      break;                                       \
    }                                              \
    FAIL(#statement " did not throw " #Exception); \
  } while (false)
