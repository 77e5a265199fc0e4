- id: clusterguard
  name: clusterguard
  description: Refuses an invalid or destructive change to a cluster, compared with the last commit.
  # It finds the files itself, since pre-commit passes no deleted ones.
  entry: clusterguard check --base HEAD
  language: python
  pass_filenames: false
  always_run: true
