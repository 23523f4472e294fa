"""Marked exercises: their kinds, each student's variant, feedback and saved work."""

from dtwidgets.exercises.build_tree import BuildTree, Goal, Greedy
from dtwidgets.exercises.choice import Choice
from dtwidgets.exercises.dice import Dice
from dtwidgets.exercises.function import Function
from dtwidgets.exercises.lesson import Lesson
from dtwidgets.exercises.number import Number

__all__ = ["BuildTree", "Choice", "Dice", "Function", "Goal", "Greedy", "Lesson", "Number"]
