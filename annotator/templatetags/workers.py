from django import template

from annotator.runtime import health

register = template.Library()
register.simple_tag(health.workers_are_missing)
