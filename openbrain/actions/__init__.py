"""One module for each thing that the owner or an agent does."""
