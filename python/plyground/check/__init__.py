"""Compares a student's version of an assignment with the reference, and shows each broken rule."""

from plyground.check._autograder import build_autograder
from plyground.check._check import check, check_many, rules
from plyground.check._grades import gradescope_results, save_grade_book
from plyground.check._report import Fault, Report, Rule

__all__ = [
    "Fault",
    "Report",
    "Rule",
    "build_autograder",
    "check",
    "check_many",
    "gradescope_results",
    "rules",
    "save_grade_book",
]
