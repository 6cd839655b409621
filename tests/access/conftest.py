from tests.search.conftest import brain

__all__ = ["brain"]
