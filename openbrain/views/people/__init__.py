"""People and firms: who they are, and what passes between them and the owner."""
