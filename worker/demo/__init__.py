"""The fictional news site that `newsrake demo` serves."""
