"""Fixtures for the web application. With DATABASE_URL set, the tests run on PostgreSQL."""

import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import django
import pytest

os.environ["DJANGO_SETTINGS_MODULE"] = "secondreader.web.settings"
DATA = tempfile.TemporaryDirectory(prefix="secondreader-tests-")
os.environ["SECONDREADER_DATA"] = DATA.name
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running
django.setup()

from axe_playwright_python.sync_playwright import Axe  # noqa: E402
from django.conf import settings  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402
from django.urls import URLResolver, get_resolver, resolve, reverse  # noqa: E402
from playwright.sync_api import sync_playwright  # noqa: E402

from secondreader.web.accounts.models import Role, User  # noqa: E402
from secondreader.web.courses.models import Course  # noqa: E402
from secondreader.web.drafts.models import Draft  # noqa: E402

settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # quick
connection.settings_dict["CONN_MAX_AGE"] = 0  # or the live server holds the test database open
if connection.vendor == "sqlite":  # a file, so that the live server's threads connect as in earnest
    connection.settings_dict["TEST"]["NAME"] = f"{DATA.name}/test.sqlite3"

EXAMPLES = Path(__file__).parents[2] / "examples" / "en"
PEOPLE = {
    "administrator": ("Ada Adminsson", Role.ADMINISTRATOR),
    "teacher": ("Tove Lärkstad", Role.TEACHER),
    "other_teacher": ("Otto Annanskola", Role.TEACHER),
    "student": ("Sara Skrivmark", Role.STUDENT),
    "classmate": ("Kim Bänkgranne", Role.STUDENT),
    "outsider": ("Ulf Utanför", Role.STUDENT),
}


def pytest_terminal_summary(terminalreporter):
    hint = " Set DATABASE_URL to run them on PostgreSQL." if connection.vendor == "sqlite" else ""
    terminalreporter.line(f"The web tests used {connection.display_name}.{hint}")


@pytest.fixture
def school(db):
    """A course with an assignment, and another course for `other_teacher` and `outsider`."""
    school = SimpleNamespace(password="three plain words")
    for username, (name, role) in PEOPLE.items():
        user = User(username=username, name=name, role=role)
        user.set_password(school.password)
        user.save()
        setattr(school, username, user)
    school.course = Course.objects.create(name="English 6")
    school.course.teachers.add(school.teacher)
    school.course.students.add(school.student, school.classmate)
    school.other_course = Course.objects.create(name="History 1")
    school.other_course.teachers.add(school.other_teacher)
    school.other_course.students.add(school.outsider)
    school.assignment = school.course.assignments.create(
        title="Phones in school", language="en", scale="F-A", word_limit=600
    )
    school.task = school.assignment.tasks.create(text="Should schools ban mobile phones?")
    return school


@pytest.fixture
def client_of():
    def client_of(user, **options):
        client = Client(**options)
        if user:
            client.force_login(user)
        return client

    return client_of


@pytest.fixture
def essay():
    return (EXAMPLES / "essay.txt").read_text(encoding="utf-8").strip()


@pytest.fixture
def weak_essay():
    return (EXAMPLES / "earlier-draft.txt").read_text(encoding="utf-8").strip()


@pytest.fixture
def write(school, client_of):
    """Send a text from the student's editor, and return its draft."""

    def write(text, **more):
        work = school.student.works.filter(assignment=school.assignment).first()
        form = {"text": text, "revision": work.revision if work else 0} | more
        answer = client_of(school.student).post(reverse("write", args=[school.assignment.pk]), form)
        return Draft.objects.get(pk=resolve(answer.url).kwargs["draft_id"])

    return write


def route_names(patterns, namespace=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(pattern.url_patterns, pattern.namespace or namespace)
        else:
            yield namespace, pattern.name


def visit(client, method, address):
    """The response and what it wrote to the database, which is then undone."""
    cookies = client.cookies.output(header="", sep=";")
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(address)
        writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
    return response, [write for write in writes if "accounts_attempt" not in write]  # rate limits


def is_refusal(response):
    to_login = response.status_code == 302 and response.url.startswith(reverse("login") + "?")
    return to_login or response.status_code in (403, 404)


@pytest.fixture
def walk_routes(school, client_of):
    """Try every route of a namespace as every role. A route that the table lacks is a failure.

    The table maps a route's name to its arguments and the roles that may use it. A name may be
    followed by a space and a remark, to try one route on several objects.
    """

    def walk_routes(namespace, table, **more_roles):
        names = {n for space, n in route_names(get_resolver().url_patterns) if space == namespace}
        assert {name.split()[0] for name in table} == names
        roles = {"anonymous": None} | {name: getattr(school, name) for name in PEOPLE} | more_roles
        clients = {role: client_of(user) for role, user in roles.items()}
        faults = []
        for name, (arguments, allowed) in table.items():
            assert set(allowed.split()) <= roles.keys()
            address = reverse(f"{namespace}:{name.split()[0]}".lstrip(":"), args=arguments)
            for role, client in clients.items():
                visits = [visit(client, method, address) for method in ("get", "post")]
                answers = [response for response, _writes in visits if response.status_code != 405]
                if role in allowed.split():
                    is_right = answers and not any(map(is_refusal, answers))
                else:
                    is_right = all(map(is_refusal, answers)) and not any(w for _r, w in visits)
                if not is_right:
                    faults.append(f"{name} as {role}: {[r.status_code for r, _w in visits]}")
        assert faults == []

    return walk_routes


@pytest.fixture(scope="session")
def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    return path


@pytest.fixture
def page(chromium_path, live_server):
    """A browser on the live server. A script error, or a request to anywhere else, fails."""
    faults = []

    def watch_console(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def watch_request(request):
        if not request.url.startswith(live_server.url):
            faults.append(request.url)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        page = browser.new_context(base_url=live_server.url, locale="en-GB").new_page()
        page.set_default_timeout(60_000)
        page.on("console", watch_console)
        page.on("pageerror", faults.append)
        page.on("request", watch_request)
        yield page
        browser.close()
        connection.close()  # under Playwright's event loop, Django has opened a second one
    assert faults == []


@pytest.fixture
def log_in(page, live_server, client_of):
    def log_in(user):
        session = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies(
            [{"name": session.key, "value": session.value, "url": live_server.url}]
        )

    return log_in


@pytest.fixture
def accessible(page):
    """Check the page that is open against WCAG 2.2 AA, at its own width and a small phone's."""
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

    def accessible():
        page.wait_for_load_state()
        for size in ({"width": 320, "height": 640}, page.viewport_size):
            page.set_viewport_size(size)
            results = Axe().run(page, options={"runOnly": tags, "resultTypes": ["violations"]})
            assert results.violations_count == 0, f"{page.url} {size} {results.generate_report()}"
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.url

    return accessible
