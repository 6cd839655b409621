"""The model reader: any chat model that can answer in JSON."""
