"""Files, state and git in; versions to judge out."""
