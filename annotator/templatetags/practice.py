"""For the control on a sentence's page."""

from django import template

from annotator.services.labelling import practice_set

register = template.Library()
register.simple_tag(practice_set.entry_for, name="practice_entry")
