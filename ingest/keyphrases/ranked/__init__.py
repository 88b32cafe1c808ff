"""The default method: weighted RAKE proposes and scores candidates, and a small model orders them."""
