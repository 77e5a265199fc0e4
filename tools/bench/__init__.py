"""Times clusterguard and its peers side by side, on seeded inputs."""
