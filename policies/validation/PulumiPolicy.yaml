runtime: python
version: 0.1.0
description: Refuses what the platform would refuse.
