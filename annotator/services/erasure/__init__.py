"""Erasing an import or a company, and deleting a project."""
