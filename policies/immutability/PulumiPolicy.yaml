runtime: python
version: 0.1.0
description: Compares with the deployed state, and refuses replacements and changes to frozen fields.
