"""A fake of the GKE, Compute, IAM and Resource Manager APIs, for the real Google provider to talk to."""

from tools.e2e.fake_google.server import FAILURE, FakeGoogle
from tools.e2e.fake_google.store import Request

__all__ = ["FAILURE", "FakeGoogle", "Request"]
