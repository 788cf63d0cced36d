"""The pages: thin views over the services, one module a workflow."""
