from django import template
from django.http import HttpRequest

register = template.Library()

TABS = {  # title -> its page, then the pages below it
    "Overview": ("overview",),
    "Documents": ("documents", "document", "upload"),
    "Generate": ("runs", "run", "run-items"),
    "Items": ("items", "item"),
    "Studies": ("studies", "study"),
    "People": ("people",),
    "Releases": ("releases",),
}


@register.filter
def project_tabs(request: HttpRequest) -> list[tuple[str, str, bool]]:
    here = request.resolver_match and request.resolver_match.url_name
    return [(pages[0], title, here in pages) for title, pages in TABS.items()]
