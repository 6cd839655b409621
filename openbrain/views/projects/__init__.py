"""Projects: finding the owner's matters in their items, and keeping a page for each."""
