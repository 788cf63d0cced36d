"""The REST API: thin views over the services, one module a workflow."""
