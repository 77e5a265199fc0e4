"""The doors that run under the Pulumi engine: the program's guard, and the policy packs."""
