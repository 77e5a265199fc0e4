"""Builds Kubernetes clusters with Pulumi, and refuses an invalid or destructive change before anything is touched."""

VERSION = "0.1.0"
