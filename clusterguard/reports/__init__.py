"""Words a verdict. Each format is a module with `render(verdict) -> str`."""

FORMATS = ("text", "json", "sarif", "github", "markdown")
