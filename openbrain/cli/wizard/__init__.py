"""Setting up a brain: from flags alone, or by asking."""
