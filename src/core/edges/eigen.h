// As a system header, Eigen does not fill the installation's log with its warnings.
#pragma once
#pragma GCC system_header

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Householder>
#include <Eigen/Jacobi>
