"""What a reader is, the registry, the built-in reader and the model reader."""
