"""Demo players, who play only by taps and presses."""
