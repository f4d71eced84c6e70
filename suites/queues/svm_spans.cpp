// Commands on seeded spans of shared virtual memory, against a model in host memory.
#include <random>

#include "commands.hpp"
#include "inputs.hpp"
#include "svm.hpp"

namespace clq {
namespace {

enum class SpanStep { copy_in, copy_out, copy_between, fill, map };

// An allocation, a second one to copy from, and their models.
class ModelledAllocations {
 public:
  static constexpr size_t bytes = 3 * 4096;

  explicit ModelledAllocations(const Gpu& gpu)
      : gpu_(gpu), own_(gpu, as_words(model_)), other_(gpu, as_words(other_model_)) {}

  // The host's bytes, and those of the other allocation, start at `from`.
  void take_step(SpanStep step, size_t at, size_t from, size_t size, size_t pattern_size) {
    Octets host = varied_bytes(bytes, ++steps_);
    cl_uchar* span = reinterpret_cast<cl_uchar*>(own_.data) + at;
    switch (step) {
      case SpanStep::copy_in:
        copy(span, &host[from], size);
        std::copy_n(&host[from], size, &model_[at]);
        return;
      case SpanStep::copy_out: {
        Octets expected = host;
        std::copy_n(&model_[at], size, &expected[from]);
        copy(&host[from], span, size);
        return expect_values("the host's bytes", host, expected);
      }
      case SpanStep::copy_between:
        copy(span, reinterpret_cast<cl_uchar*>(other_.data) + from, size);
        std::copy_n(&other_model_[from], size, &model_[at]);
        return;
      case SpanStep::fill:
        expect_success("clEnqueueSVMMemFill",
                       clEnqueueSVMMemFill(gpu_.queue(), span, host.data(), pattern_size, size, 0, nullptr, nullptr));
        for (size_t i = 0; i < size; ++i) model_[at + i] = host[i % pattern_size];
        return;
      case SpanStep::map:
        // Only the first half is written, and the rest has to survive.
        expect_success("clEnqueueSVMMap",
                       clEnqueueSVMMap(gpu_.queue(), CL_TRUE, CL_MAP_WRITE, span, size, 0, nullptr, nullptr));
        std::copy_n(host.begin(), size / 2, span);
        expect_success("clEnqueueSVMUnmap", clEnqueueSVMUnmap(gpu_.queue(), span, 0, nullptr, nullptr));
        std::copy_n(host.begin(), size / 2, &model_[at]);
        return;
    }
  }

  void expect_as_modelled() const { expect_values("the allocation's words", own_.read(), as_words(model_)); }

 private:
  static std::vector<cl_uint> as_words(const Octets& contents) {
    std::vector<cl_uint> all(contents.size() / sizeof(cl_uint));
    std::memcpy(all.data(), contents.data(), contents.size());
    return all;
  }

  void copy(void* to, const void* from, size_t size) const {
    expect_success("clEnqueueSVMMemcpy",
                   clEnqueueSVMMemcpy(gpu_.queue(), CL_TRUE, to, from, size, 0, nullptr, nullptr));
  }

  const Gpu& gpu_;
  size_t steps_ = 1;
  Octets model_ = varied_bytes(bytes), other_model_ = varied_bytes(bytes, 1);
  SvmWords own_, other_;
};

}  // namespace

// A driver finds the allocation from the pointer, and has to keep the offset down to the byte.
PROBE({.id = "queues.svm-spans",
       .summary = "Copies, fills and maps of shared virtual memory are right for 40 seeded spans each",
       .spec = api_spec("shared-virtual-memory"),
       .rule = "A pointer may lie anywhere in an allocation. Only that of a fill must be aligned, to its pattern.",
       .uses = {"clEnqueueSVMMemcpy", "clEnqueueSVMMemFill", "clEnqueueSVMMap", "clEnqueueSVMUnmap"},
       .needs = {with_coarse_svm, with_full_profile},
       .builds_on = {"queues.svm-copy", "queues.svm-fill"}},
      Cases<SpanStep>{{"copy-in", SpanStep::copy_in},
                      {"copy-out", SpanStep::copy_out},
                      {"copy-between", SpanStep::copy_between},
                      {"fill", SpanStep::fill},
                      {"map", SpanStep::map}}) {
  cannot_be_recorded("it takes dozens of calls");
  TRIGGER {
    cases.each([&](SpanStep step) {
      constexpr size_t bytes = ModelledAllocations::bytes;
      ModelledAllocations allocations(gpu);
      std::mt19937 random;
      for (int turn = 0; turn < 40; ++turn) {
        const size_t grain = step == SpanStep::fill ? size_t{1} << random() % 8 : 1;
        const size_t longest = std::min(bytes / grain, size_t{2} << random() % 14);
        const size_t size = grain * (1 + random() % longest);
        const size_t at = grain * (random() % ((bytes - size) / grain + 1));
        const size_t from = random() % (bytes - size + 1);
        for_input(text(size, " bytes at ", at, ", in units of ", grain, ", with the other side at ", from), [&] {
          allocations.take_step(step, at, from, size, grain);
          allocations.expect_as_modelled();
        });
      }
    });
  }
}

}  // namespace clq
