"""`{% load learn %}`: the course, on other apps' pages."""

from typing import Any

from django import template
from django.template import Context

from trainer.learn import course
from trainer.learn.lessons import LESSONS

register = template.Library()


@register.simple_tag(takes_context=True)
def course_standing(context: Context) -> dict[str, Any]:
    done = course.finished(context["request"])
    return {"done": len(done & LESSONS.keys()), "lessons": len(LESSONS), "next": course.next_lesson(done)}


register.filter("is_new", course.is_new)
