from tests.cli.wizard.machine import fresh, machine  # noqa: F401
