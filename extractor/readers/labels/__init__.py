"""The labels in other tools' exports, a module a tool. A label is read only where a person gave it."""
