# The worker writes a trace and the runner prints it, so both link this.
clq_apply_sanitizers()
clq_library(recording PUBLIC clq_launch)
