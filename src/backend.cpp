#include "glue.h"

using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_simd_levels() {
  std::vector<std::string> names;
  for (const paralingam::Kernels* kernels : paralingam::supported_kernels()) {
    names.emplace_back(kernels->name);
  }
  return names;
}

// [[Rcpp::export(rng = false)]]
std::string core_cuda_version() { return paralingam::cuda_version(); }

// [[Rcpp::export(rng = false)]]
void core_allow_cards(const std::vector<int>& cards) { glue::gpu().allow(cards); }

// [[Rcpp::export(rng = false)]]
void core_take_turn(int worker) { glue::gpu().take_turn(worker - 1); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_open_device() {
  return glue::catching_failures([] {
    const paralingam::DeviceInfo& info = glue::gpu().require();
    return Rcpp::List::create(Named("name") = info.name, Named("capability") = info.capability,
                              Named("driver") = info.driver,
                              Named("memory") = static_cast<double>(info.total_bytes),
                              Named("index") = info.index);
  });
}
