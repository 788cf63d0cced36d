"""The causes within a factor sentence: a span, a direction and a driver. See docs/causes.md."""
