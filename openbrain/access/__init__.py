"""Who may change what and who may see what. Both are decided here and nowhere else."""
