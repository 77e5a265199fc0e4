"""The offline door: files in, one verdict out. Nothing here imports Pulumi."""
