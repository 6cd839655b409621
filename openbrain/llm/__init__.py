"""Language models: providers, budgets and tracing."""
