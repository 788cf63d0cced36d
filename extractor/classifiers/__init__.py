"""One module a classifier. All have the interface of `extractor.parts.Classifier`."""
