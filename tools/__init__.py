"""Set-up, generators and measurements. Not part of the wheel."""
