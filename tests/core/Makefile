# Builds the core's tests without R: make VARIANT=cpu|asan|tsan|shim|emulated|gpu
# The program is $(BUILD)/$(VARIANT)/tests. The first three need EIGEN, Eigen's include folder.
# `emulated` is the shim without sanitizers, whose emulated_device.o can go into the R package.
# `windows`, `arm` and `clang` are `cpu` with the reference tables, for a CXX of that platform.
VARIANT ?= cpu
CORE ?= ../../src/core
BUILD ?= ../../build
NVCC ?= nvcc
CUDA_ARCH ?= native
DIR := $(BUILD)/$(VARIANT)

vpath %.cpp $(CORE)/cpu $(CORE)/cpu_backend $(CORE)/cuda shim
vpath %.cu $(CORE)/cuda
objects = $(addprefix $(DIR)/,$(addsuffix .o,$(basename $(notdir $(1)))))

# Headers and templates take most of the time, so each of these lists is compiled as one file.
KERNELS := $(wildcard $(CORE)/cpu/kernels_*.cpp $(CORE)/cpu_backend/backend_kernels_*.cpp)
JOINED_order := $(filter-out $(KERNELS), \
  $(wildcard $(patsubst %,$(CORE)/%/*.cpp,order cpu cpu_backend))) \
  $(CORE)/fit/gpu.cpp $(CORE)/fit/order_tables.cpp simulate.cpp
JOINED_suite := harness.cpp reference.cpp cases.cpp test_conformance.cpp
JOINED_host := $(filter-out $(JOINED_order), \
  $(wildcard $(patsubst %,$(CORE)/%/*.cpp,edges fit sparse checks rcd))) \
  subjects_cpu.cpp test_thread_pool.cpp test_fit.cpp test_adaptive_lasso.cpp test_adjustment.cpp \
  test_dependence.cpp test_cubic_tables.cpp test_screen_kernels.cpp test_pace.cpp
JOINED_algebra := $(wildcard $(patsubst %,$(CORE)/%/*.cpp,algebra effects ica)) test_algebra.cpp
JOINED_sparse_tests := test_sparse.cpp test_local_scores.cpp test_order_search.cpp \
  test_own_rows.cpp
JOINED_additive := $(wildcard $(CORE)/additive/*.cpp) test_additive.cpp
JOINED_device_tests := subjects_shim.cpp $(sort $(wildcard test_device_*.cpp))
JOINED := order suite host algebra sparse_tests additive device_tests

ORDER := order $(KERNELS)
HOST := host algebra without_cuda sparse_tests additive
DEVICE := $(wildcard $(CORE)/cuda/*.cu)
SHIM := $(DEVICE) runtime fibers approximations environment

SOURCES_cpu := $(HOST)
SOURCES_asan := $(HOST)
SOURCES_tsan := $(HOST)
SOURCES_shim := $(SHIM) device_tests
SOURCES_gpu := $(DEVICE) subjects_gpu
SOURCES_windows := $(HOST) test_reference_tables
SOURCES_arm := $(SOURCES_windows)
SOURCES_clang := $(SOURCES_windows)

# Variants with the same flags can share their objects, through CXX='ccache g++'.
FLAGS_cpu := -O2
FLAGS_emulated := $(FLAGS_cpu)
FLAGS_gpu := $(FLAGS_cpu)
FLAGS_windows := $(FLAGS_cpu) -Werror
FLAGS_arm := $(FLAGS_windows) -Wno-psabi
FLAGS_clang := $(FLAGS_windows)
FLAGS_asan := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS_shim := $(FLAGS_asan)
FLAGS_tsan := -O1 -g1 -fsanitize=thread
FLAGS = -std=gnu++17 -Wall -Wextra -I$(CORE) $(FLAGS_$(VARIANT))

$(DIR)/host.o: FLAGS += -isystem $(EIGEN) $(if $(filter asan tsan,$(VARIANT)),-Og)
$(DIR)/additive.o: FLAGS += $(if $(filter asan tsan,$(VARIANT)),-Og)
ifneq ($(filter shim emulated,$(VARIANT)),)
$(call objects,$(SHIM) device_tests): FLAGS += -Ishim -Wno-unknown-pragmas
endif
ifeq ($(VARIANT),emulated)
$(call objects,$(SHIM)): FLAGS += -fPIC -fvisibility=hidden
endif

ifeq ($(VARIANT),gpu)
LINK = $(NVCC) -arch=$(CUDA_ARCH) -L$(dir $(shell command -v $(NVCC)))../lib
COMPILE_CUDA = $(NVCC) $(shell cat $(CORE)/cuda/nvcc-flags.txt) -lineinfo -arch=$(CUDA_ARCH) \
  -I$(CORE) -Xptxas -warn-spills,-Werror
else
LINK = $(CXX) $(FLAGS) -pthread
COMPILE_CUDA = $(CXX) $(FLAGS) -x c++
endif

$(DIR)/tests $(DIR)/tests.exe: $(call objects,$(SOURCES_$(VARIANT)) $(ORDER) suite)
	$(LINK) -o $@ $^ $(LDLIBS)

$(DIR)/benchmark: $(call objects,$(ORDER) $(if $(filter gpu,$(VARIANT)),$(DEVICE),$(SHIM)) \
  gpu_benchmark)
	$(LINK) -o $@ $^

$(DIR)/emulated_device.o: $(call objects,$(SHIM))
	$(LD) -r -o $@ $^

$(DIR)/cpu_benchmark $(DIR)/cpu_benchmark.exe: $(call objects,$(ORDER) without_cuda cpu_benchmark)
	$(LINK) -o $@ $^ $(LDLIBS)

$(DIR)/fibers.o: FLAGS += -fno-sanitize=all -O2 -fcf-protection=none

.SECONDEXPANSION:
$(call objects,$(JOINED)): $(DIR)/%.o: $$(JOINED_$$*) | $(DIR)
	$(CXX) $(FLAGS) -MMD -MP $(addprefix -include ,$(JOINED_$*)) -c joined.cpp -o $@

$(DIR)/%.o: %.cpp | $(DIR)
	$(CXX) $(FLAGS) -MMD -MP -c $< -o $@

$(DIR)/%.o: %.cu $(CORE)/cuda/nvcc-flags.txt | $(DIR)
	$(COMPILE_CUDA) -MMD -MP -c $< -o $@

$(DIR):
	mkdir -p $@

-include $(wildcard $(DIR)/*.d)
