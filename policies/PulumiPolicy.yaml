runtime: python
version: 0.1.0
description: Validation, immutability and hardening, in one process.
