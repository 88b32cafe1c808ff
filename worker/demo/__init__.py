"""The fictional papers that `newsrake demo` serves."""
