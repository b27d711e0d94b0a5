// Runs every test, or those whose names contain one of the arguments.
#include "harness.h"

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

namespace paralingam::testing {
namespace {

std::vector<std::pair<std::string, void (*)()>>& tests() {
  static std::vector<std::pair<std::string, void (*)()>> registered;
  return registered;
}

std::string current_case;

std::string failure_of(void (*body)()) {
  current_case.clear();
  try {
    body();
  } catch (const Failure& failure) {
    return failure.message;
  } catch (const std::exception& error) {
    return text("threw: ", error.what());
  }
  return "";
}

}  // namespace

bool register_test(const char* name, void (*body)()) {
  tests().emplace_back(name, body);
  return true;
}

void in_case(std::string description) { current_case = std::move(description); }

}  // namespace paralingam::testing

int main(int count, char** arguments) {
  using namespace paralingam::testing;
  int passed = 0;
  int failed = 0;
  for (const auto& [name, body] : tests()) {
    const auto is_in_name = [&whole = name](const char* part) {
      return whole.find(part) != std::string::npos;
    };
    if (count > 1 && std::none_of(arguments + 1, arguments + count, is_in_name)) continue;
    const std::string failure = failure_of(body);
    ++(failure.empty() ? passed : failed);
    if (failure.empty()) continue;
    std::printf("FAILED %s [%s]\n  %s\n", name.c_str(), current_case.c_str(), failure.c_str());
    std::fflush(stdout);
  }
  std::printf("%s: %d ok, %d not ok\n", arguments[0], passed, failed);
  return failed > 0 || passed == 0;
}
