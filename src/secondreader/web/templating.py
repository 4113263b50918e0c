"""What every template can use."""

from __future__ import annotations

from datetime import datetime
from typing import Any

import jinja2
from django.conf import settings
from django.contrib.messages import get_messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils import formats, timezone

from secondreader.reports.pages import number, percent
from secondreader.translation import _, _n, spoken

PAGE_SIZE = 50


def environment(**options: Any) -> jinja2.Environment:
    options |= {"undefined": jinja2.StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    templates = jinja2.Environment(**options)
    templates.globals |= {
        "_": _,
        "_n": _n,
        "spoken": spoken,
        "static": static,
        "url": url,
        "query": query,
        "get_messages": get_messages,
        "languages": settings.LANGUAGES,
        "loopback_only": lambda: settings.LOOPBACK_ONLY,
    }
    templates.filters |= {"when": when, "number": number, "percent": percent}
    return templates


def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def query(request: HttpRequest, **changes: object) -> str:
    """This page's query string, with some values changed."""
    values = request.GET.copy()
    for name, value in changes.items():
        values[name] = str(value)
    return "?" + values.urlencode()


def when(moment: datetime) -> str:
    return formats.date_format(timezone.localtime(moment), _("j M Y, H:i"))


def paginate(request: HttpRequest, items: Any) -> Page[Any]:
    """The page of `items` that the request asks for, to show with the macro `pages`."""
    return Paginator(items, PAGE_SIZE).get_page(request.GET.get("page"))
