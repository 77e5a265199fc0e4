"""Admission: resources in, findings out. No I/O, no Pulumi, no clock."""
