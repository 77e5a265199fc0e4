"""The rig for end-to-end tests: real providers and real servers, in a network namespace with only loopback."""
