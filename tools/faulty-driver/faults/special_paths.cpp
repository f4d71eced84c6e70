// Faults in code that a driver keeps for one type or one kind of memory, beside a general path that works.
#include <memory>

#include "claims.hpp"

namespace faulty {

// The driver takes a pointer into the region that was mapped last for that region's start.
FAULT("pinned-transfer-drops-host-offset") {
  struct Region {
    char* start = nullptr;
    size_t size = 0;
  };
  const auto pinned = std::make_shared<Region>();
  wrap<&Api::clEnqueueMapBuffer>([=](auto& next, auto... arguments) {
    void* mapped = next(arguments...);
    *pinned = {static_cast<char*>(mapped), argument_from_end<4>(arguments...)};
    return mapped;
  });
  before<&Api::clEnqueueUnmapMemObject>([=](auto...) { *pinned = {}; });
  edit_arguments<&Api::clEnqueueReadBuffer>([=](auto&, auto&, auto&, auto&, auto&, void*& host, auto&...) {
    if (host >= pinned->start && host < pinned->start + pinned->size) host = pinned->start;
  });
}

// PoCL has no halves, so they are classified by their bits.
FAULT("scalar-half-true-is-minus-one") {
  list_extensions("cl_khr_fp16");
  replace_in_source(R"(const half(\d*)\*)", "const short$1*");
  replace_in_source(R"(\b(isfinite|isinf|isnan|isnormal|signbit)\(in\[)", "HALF_$1(in[");
  prepend_to_source(R"(#define MAGNITUDE(x) ((x) & (short)0x7fff)
#define MASK(x, holds) ((holds) * (short)(sizeof(x) == 2 ? -1 : 1))
#define HALF_isfinite(x) MASK(x, MAGNITUDE(x) < (short)0x7c00)
#define HALF_isinf(x) MASK(x, MAGNITUDE(x) == (short)0x7c00)
#define HALF_isnan(x) MASK(x, MAGNITUDE(x) > (short)0x7c00)
#define HALF_isnormal(x) MASK(x, MAGNITUDE(x) >= (short)0x400 && MAGNITUDE(x) < (short)0x7c00)
#define HALF_signbit(x) MASK(x, (x) < (short)0))");
}

FAULT("vload3-reads-four") {
  prepend_to_source(
      "#undef vload3\n#define vload3(i, p) (((volatile global char*)((p) + 3 * (i) + 3))[0], vload4(0, (p) + 3 * "
      "(i)).xyz)");
}

}  // namespace faulty
