"""Template filters that every page may use."""

from django import template

from core import text
from core.jobs import progress

register = template.Library()
register.filter(text.percent)
register.filter(text.counted)
register.filter(text.markdown_text)
register.filter(progress.activity)
register.filter(progress.funnel)
register.filter("language", text.language_name)
