"""A project's models: when they are trained, which is used, what it queues, and how good it is."""
