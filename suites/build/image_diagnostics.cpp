// Misuse of images and samplers that NVIDIA's early compilers answered with a crash or with broken PTX.
#include "founding_threads.hpp"
#include "programs.hpp"

namespace clq {

static std::string paints_image(const std::string& qualifier) {
  return "kernel void paint(" + qualifier +
         " image2d_t to, float grey) { write_imagef(to, (int2)(0), (float4)(grey)); }";
}

static std::string samples_image(const std::string& declaration) {
  return declaration +
         "kernel void k(global float4* out, read_only image2d_t from) { *out = read_imagef(from, nearest, (int2)(0)); "
         "}";
}

static void expect_diagnostic(const Build& built) {
  expect_build_failure(built);
  expect_truthful(!built.log.empty(), "a diagnostic in the log", "an empty log");
}

static bool is_ptx(const std::string& binary) {
  return binary.find("\n.version ") != std::string::npos && binary.find("\n.target ") != std::string::npos;
}

static void expect_ptx_entry(const std::string& ptx, const std::string& name, size_t parameters) {
  const size_t npos = std::string::npos;
  const size_t start = std::min(ptx.find(".entry " + name + "("), ptx.find(".entry " + name + " ("));
  expect_truthful(start != npos, "a PTX entry named " + name, "none", ptx);
  const std::string entry = ptx.substr(start, ptx.find(".entry ", start + 1) - start);
  const size_t list_end = entry.find(')');
  size_t found = 0;
  for (size_t at = entry.find(".param"); at < list_end; at = entry.find(".param", at + 1)) ++found;
  expect_truthful(found == parameters, text(parameters, " parameters in the entry of ", name), text(found), entry);
  const size_t last_instruction = std::min(entry.find("ret;", list_end), entry.find("exit;", list_end));
  expect_truthful(last_instruction != npos && entry.find('{') < last_instruction, "a body in the entry of " + name,
                  "none", entry);
}

// NVIDIA's sm_11 compiler took `__global image2d_t` without a word, and the build ended in CL_INVALID_BINARY.
PROBE({.id = "build.global-image-diagnosed",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "An argument declared __global image2d_t gets a diagnostic",
       .spec = c_spec("restrictions"),
       .rule = "An image takes no address space, but neither a diagnostic nor a failed build is promised.",
       .uses = {"image2d_t"},
       .reports = {empty_entry_thread},
       .needs = {with_images},
       .builds_on = {"build.failure-leaves-log"},
       .workaround = "Declare each image __read_only or __write_only, with no address space."}) {
  const auto source = [](const std::string& qualifier) {
    return "kernel void k(global int* out, " + qualifier + " image2d_t picture) { *out = get_image_width(picture); }";
  };
  TRIGGER { expect_diagnostic(gpu.try_build(source("__global"))); }
  WORKAROUND { cl::Kernel(gpu.build(source("__read_only")), "k"); }
}

// An image with no access qualifier is read-only. NVIDIA's sm_11 compiler answered a write to one with PTX that its
// own assembler could not parse. Today's compilers reject the reported kernel's `__global` first, so the write stands
// alone here.
PROBE({.id = "build.write-to-unqualified-image-diagnosed",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A write to an image with no access qualifier gets a diagnostic, not an invalid binary",
       .spec = c_spec("access-qualifiers"),
       .rule = "Such an image is read-only and the source is invalid, but the form of the refusal is left open.",
       .uses = {"image2d_t", "write_imagef"},
       .reports = {empty_entry_thread},
       .needs = {with_images},
       .builds_on = {"build.failure-leaves-log"},
       .workaround = "Declare the image __write_only."}) {
  TRIGGER { expect_diagnostic(gpu.try_build(paints_image(""))); }
  WORKAROUND { cl::Kernel(gpu.build(paints_image("__write_only")), "paint"); }
}

// CL_PROGRAM_BINARIES showed what the sm_11 compiler had made: an entry with a lone comma for parameters, and no body.
PROBE({.id = "build.ptx-entries-well-formed",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "Where the binary is PTX, each kernel has an entry with its parameters and a body",
       .spec = api_spec("CL_PROGRAM_BINARIES"),
       .rule = "The form of a binary is the driver's own affair.",
       .uses = {"clGetProgramInfo", "CL_PROGRAM_BINARIES"},
       .reports = {empty_entry_thread},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Give every image an access qualifier."}) {
  const bool images = gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT);
  const auto check_valid_program = [&] {
    const std::string scale = "kernel void scale(global float* x, constant float* by, int n) { x[n] *= *by; }";
    const std::string ptx = binary_of(gpu.build(increment_source + scale + (images ? paints_image("write_only") : "")));
    expect_ptx_entry(ptx, "k", 1);
    expect_ptx_entry(ptx, "scale", 3);
    if (images) expect_ptx_entry(ptx, "paint", 2);
  };
  TRIGGER {
    skip_unless(is_ptx(binary_of(gpu.build(increment_source))), "the driver's binaries are not PTX");
    cases.check<"source=valid", Use::valid>(check_valid_program);
    cases.check<"source=write-to-unqualified-image">([&] {
      with_images(gpu);
      const Build built = gpu.try_build(paints_image(""));
      skip_unless(built.code != CL_BUILD_PROGRAM_FAILURE, "refused before any PTX was made");
      expect_ptx_entry(binary_of(built.program), "paint", 2);
    });
  }
  WORKAROUND { check_valid_program(); }
}

// NVIDIA 260.x was said to crash on this, a claim that was later withdrawn.
PROBE({.id = "build.undeclared-sampler-diagnosed",
       .use = Use::invalid,
       .summary = "A sampler that was never declared gives a failed build, not a crash",
       .spec = api_spec("clBuildProgram"),
       .rule = "A build that fails returns CL_BUILD_PROGRAM_FAILURE.",
       .uses = {"sampler_t", "read_imagef"},
       .reports = {image_crash_thread},
       .needs = {with_images},
       .builds_on = {"build.invalid-source-fails"},
       .symptom = Symptom::crash}) {
  TRIGGER { expect_build_failure(gpu.try_build(samples_image(""))); }
}

// NVIDIA 260.x was said to build a sampler whose declaration had no type, as C89 would an int.
PROBE({.id = "build.untyped-sampler-diagnosed",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A sampler declared with no type gets a diagnostic",
       .spec = c_spec("samplers"),
       .rule = "A sampler is declared as sampler_t, but a compiler may go on after warning of a missing type.",
       .uses = {"sampler_t", "read_imagef"},
       .reports = {image_crash_thread},
       .needs = {with_images},
       .builds_on = {"build.failure-leaves-log"}}) {
  TRIGGER {
    const Build built = gpu.try_build(
        samples_image("__constant nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"));
    const bool warned = built.log.find("warning") != std::string::npos;
    expect_truthful(built.code == CL_BUILD_PROGRAM_FAILURE || (built.code == CL_SUCCESS && warned),
                    "an error or a warning", error_name(built.code) + " and no warning", built.log);
  }
}

}  // namespace clq
