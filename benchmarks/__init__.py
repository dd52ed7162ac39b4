"""Speed and memory: beside peers (`python -m benchmarks`), of `commands`, their `growth`, and at `scale`."""
