"""The causes in a row: from a list of ours or a tool's spans to `Sentence.causes`."""
