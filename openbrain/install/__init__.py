"""What OpenBrain puts outside its home: agent hosts, `doctor` and `uninstall`."""
