from django.urls import reverse

from secondreader.web import demo
from secondreader.web.accounts.models import User
from secondreader.web.courses.models import Course


def test_an_erased_student_comes_back_with_their_drafts(db, client, settings):
    settings.DEMO = True
    demo.fill()
    User.objects.get(username="demo-student").delete()
    page = client.post(reverse("demo"), {"role": "student"}, follow=True).text
    assert "<h1>Draft 2</h1>" in page and 'id="view-advice"' in page
    assert [course.students.count() for course in Course.objects.all()] == [1, 1]
