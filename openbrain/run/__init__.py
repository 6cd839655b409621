"""The nightly run: gather every source, read each in turn, then tidy the wiki."""
