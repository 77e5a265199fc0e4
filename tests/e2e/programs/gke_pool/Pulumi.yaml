name: plain
runtime: python
