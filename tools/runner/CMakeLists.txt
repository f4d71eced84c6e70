clq_apply_sanitizers()
clq_library(runner PUBLIC clq_fixes clq_os clq_results PRIVATE clq_launch clq_recording clq_report libuv::uv)
