clq_apply_sanitizers()
clq_library(support PUBLIC fmt::fmt-header-only PRIVATE Threads::Threads PkgConfig::libuv nlohmann_json::nlohmann_json)
target_compile_definitions(clq_support PRIVATE CLQUIRKS_VERSION="${PROJECT_VERSION}")
