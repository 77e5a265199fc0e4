runtime: python
version: 0.1.0
description: Warns of settings that weaken a cluster, and refuses the worst.
