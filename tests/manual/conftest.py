"""What the manual tells a user to do, on the real Pulumi engine."""

from tests.engine.conftest import _short_lived_engines, project  # noqa: F401
