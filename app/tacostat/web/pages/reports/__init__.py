"""The Generic and Benchmark pages."""
