clq_apply_sanitizers()
clq_library(runner PUBLIC clq_protocol clq_support PRIVATE clq_identity PkgConfig::libuv)
