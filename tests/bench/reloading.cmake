# The rows of reload_bench.cpp that compare games of different sizes make their plugins from this.
add_dependencies(graft-bench fixture_sketch)
