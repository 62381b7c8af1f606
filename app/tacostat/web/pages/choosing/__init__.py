"""The choices that the Generic, Benchmark and Tests pages share."""
